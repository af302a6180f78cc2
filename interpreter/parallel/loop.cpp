#include "interpreter/parallel/loop.hpp"

#include <fmt/format.h>

#include "interpreter/parallel/outputs.hpp"
#include "interpreter/parallel/schedule.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/steps/storage_state.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

constexpr size_t lead_for_each_worker = 16;
constexpr size_t most_failures_named = 10;

// Only such an error may be passed over.
bool is_item_failure(const Error& error) {
  return error.kind == ErrorKind::failure && error.code != ErrorCode::ends_run;
}

// The parent's observer cannot follow the steps of several pages, but must learn of each password.
class PasswordRelay final : public browser::StepObserver {
 public:
  PasswordRelay(const std::shared_ptr<browser::StepObserver>& target, std::mutex& mutex)
      : target_(target), mutex_(mutex) {}

  void before_step(Page& page, const Step& step, browser::HealRequests& /*heals*/) override {
    page_ = &page;
    step_ = &step;
  }

  void on_password(const Step& step, const PasswordEntry& entry) override {
    const std::lock_guard lock(mutex_);
    if (!target_) return;
    browser::HealRequests unused;
    target_->before_step(*page_, *step_, unused);
    target_->on_password(step, entry);
  }

 private:
  const std::shared_ptr<browser::StepObserver>& target_;
  std::mutex& mutex_;
  Page* page_ = nullptr;
  const Step* step_ = nullptr;
};

class LoopRun {
 public:
  explicit LoopRun(const ParallelLoop& loop)
      : loop_(loop), options_(loop.options), outputs_(options_, loop.items) {
    if (options_.rate > 0) pacer_.emplace(options_.rate);
    progress_.total = loop.items.size();
  }

  Result<Value::List> run(std::shared_ptr<Page>& failed_page) {
    for (size_t index = 0; index < loop_.items.size(); ++index)
      HAG_TRY(check_item(loop_.items[index]).map_error([&](Error error) {
        return about(index, std::move(error));
      }));
    HAG_TRY(resume());
    const Result<void> ran = todo_.empty() ? Result<void>() : run_workers();
    if (loop_.show_progress) loop_.show_progress({});
    HAG_TRY(ran);
    if (!error_ || is_item_failure(*error_)) HAG_TRY(check_outputs());
    if (error_) {
      failed_page = std::move(failed_page_);
      if (failed_page) hand_over(failed_page->context());
      return tl::unexpected(summed_up(std::move(*error_)));
    }
    Value::List values;
    for (auto& entry : results_) values.push_back(std::move(entry.second));
    return values;
  }

 private:
  void note(const std::string& text) const {
    const PageOptions& parent = loop_.page_options;
    if (parent.listener) parent.listener(Note{parent.secrets.mask(text)});
  }

  Result<void> check_outputs() const {
    return has_unwritten_rows_ ? Result<void>() : outputs_.check_at_end();
  }

  Error about(size_t index, Error error) const {
    const Value& item = loop_.items[index];
    error.hints.push_back(fmt::format("in item {} of {}: {}", index + 1, loop_.items.size(),
                                      loop_.holds_secret(item) ? "***" : describe(item)));
    return error;
  }

  Result<void> check_item(const Value& item) const {
    HAG_TRY(check_depth(item));
    if (holds_element(item)) {
      return usage_error("an element belongs to its page, so a worker cannot be given one",
                         {R"(read what is needed first, as in: all css "a" map attr "href" of it)"});
    }
    if (options_.checkpoint.empty() || !loop_.holds_secret(item)) return {};
    return usage_error("a checkpoint cannot keep an item that has a secret",
                       {"add the secret inside the block"});
  }

  Result<ItemResult> checked(ItemResult result) const {
    if (!result) return result;
    HAG_TRY(check_depth(*result));
    if (holds_element(*result))
      return usage_error("an item cannot return an element, which is gone with its page", {"read it first"});
    if (options_.checkpoint.empty()) return result;
    if (loop_.holds_secret(*result))
      return usage_error("a checkpoint cannot keep a result that has a secret");
    if (parse_value(dump_value(*result)).value_or(Value()) == *result) return result;
    return usage_error(fmt::format("a checkpoint cannot keep {}, which is not JSON", describe(*result)),
                       {"return text in place of a duration, a pattern or a locator"});
  }

  Result<void> resume() {
    const std::string& path = options_.checkpoint;
    if (loop_.holds_secret(path)) return usage_error("the name of a checkpoint cannot have a secret");
    if (!path.empty())
      checkpoint_.emplace(HAG_TRY(Checkpoint::open(path, loop_.basis, options_.allows_changes)));
    for (size_t index = 0; index < loop_.items.size(); ++index) {
      std::optional<DoneItem> done = checkpoint_ ? checkpoint_->take_done(loop_.items[index]) : std::nullopt;
      if (done) {
        // Only those still to do can lose anything by a clash.
        for (const auto& file : done->replaced) std::ignore = outputs_.claim(index, file, Writing::replaces);
        count_done(index, std::move(done->result));
      } else {
        todo_.push_back(index);
      }
    }
    progress_.done_before = progress_.done;
    if (!checkpoint_) return {};
    outputs_.resume(checkpoint_->listed(), progress_.done > 0);
    note_resumption();
    return {};
  }

  void note_resumption() const {
    const std::string& path = options_.checkpoint;
    for (const std::string& file : checkpoint_->completed_files())
      note(fmt::format("{} lacked its last rows, which have been added from {}", file, path));
    if (progress_.done == 0) {
      if (checkpoint_->has_items_left() && !todo_.empty())
        note(fmt::format(
            "none of the items is among those that {} has as done; an item is known by its whole value",
            path));
      return;
    }
    note(fmt::format(
        "{} has {} of {} as done{}", path, progress_.done, counted(progress_.total, "item"),
        todo_.empty() ? "; to start again, delete it and the files that the loop appends to" : ""));
  }

  void count_done(size_t index, ItemResult result) {
    ++progress_.done;
    if (result) results_.emplace(index, std::move(*result));
  }

  Result<void> run_workers() {
    const size_t workers = std::min(static_cast<size_t>(options_.workers), todo_.size());
    schedule_.emplace(todo_.size(), workers * lead_for_each_worker, loop_.runs_first_alone,
                      [this](size_t turn, ItemOutcome outcome) { commit(todo_[turn], std::move(outcome)); });
    if (loop_.show_progress) loop_.show_progress(progress_);
    return loop_.run_on_threads(static_cast<int>(workers), [this](int /*number*/) { work(); });
  }

  void work() {
    Worker worker(
        loop_.page_options, [this] { return parent_profile(); },
        std::make_shared<PasswordRelay>(observer_, parent_mutex_), pacer_ ? &*pacer_ : nullptr);
    std::unique_lock lock(parent_mutex_);
    const ParallelLoop::Body body = loop_.new_body(worker);
    lock.unlock();
    while (const std::optional<size_t> turn = schedule_->take()) {
      FileSet replaced;
      write_guard() = [&](const std::filesystem::path& file, Writing how) {
        if (how == Writing::replaces) replaced.insert(file);
        return outputs_.claim(todo_[*turn], file, how);
      };
      ItemOutcome outcome = worker.run([&]() -> Result<ItemResult> {
        HAG_TRY(loop_.page_options.cancellation.wait_while_paused());
        return checked(HAG_TRY(body(loop_.items[todo_[*turn]])));
      });
      outcome.replaced = std::exchange(replaced, {});
      if (!outcome.result && ends_loop(outcome.result.error())) schedule_->stop();
      schedule_->finish(*turn, std::move(outcome));
    }
  }

  bool ends_loop(const Error& error) {
    const std::lock_guard lock(parent_mutex_);
    return !is_item_failure(error) || ++failures_ >= options_.max_failures ||
           (loop_.has_time_left && !loop_.has_time_left());
  }

  Result<browser::Profile> parent_profile() {
    const std::lock_guard lock(parent_mutex_);
    if (profile_) return *profile_;
    profile_ = loop_.parent_page().and_then([&](Page* page) {
      observer_ = page->context().observer;
      if (observer_) observer_->on_unseen_steps("a `parallel for`");
      return browser::profile_of(*page);
    });
    if (const auto loss = *profile_ ? browser::loss_in((*profile_)->session) : std::nullopt)
      note("the workers may not be signed in, as " + *loss);
    return *profile_;
  }

  void commit(size_t index, ItemOutcome outcome) {
    const std::lock_guard lock(parent_mutex_);
    Result<void> kept = say(outcome.said);
    if (kept && outcome.result) kept = write(index, outcome);
    if (!kept) schedule_->stop();
    if (!outcome.result || !kept) {
      count_failed(index, outcome.result ? kept.error() : outcome.result.error(), std::move(outcome.page));
    }
    if (loop_.show_progress) loop_.show_progress(progress_);
  }

  static Result<void> say(const std::vector<Utterance>& said) {
    Result<void> outcome;
    for (const Utterance& utterance : said) {
      if (Result<void> one = utterance(); outcome) outcome = std::move(one);
    }
    return outcome;
  }

  Result<void> write(size_t index, ItemOutcome& outcome) {
    // The checkpoint may have promised the end of a file to rows that could not be written.
    if (has_unwritten_rows_) return {};
    DoneItem done{std::move(*outcome.result), std::move(outcome.replaced)};
    const auto announce = [&](std::span<const stdlib::Addition> additions) -> Result<void> {
      has_unwritten_rows_ = true;
      for (const stdlib::Addition& next : additions) HAG_TRY(outputs_.check_before(next));
      if (checkpoint_) HAG_TRY(checkpoint_->note_done(loop_.items[index], done, additions));
      for (const stdlib::Addition& next : additions) outputs_.note(next);
      return {};
    };
    HAG_TRY(stdlib::append_rows(outcome.rows, announce));
    has_unwritten_rows_ = false;
    count_done(index, std::move(done.result));
    return {};
  }

  // The first stands, unless a later one is of a kind that `try` must not hide.
  void count_failed(size_t index, const Error& error, std::shared_ptr<Page> page) {
    if (is_item_failure(error)) {
      if (++progress_.failed <= most_failures_named) failed_.push_back(index + 1);
      if (error_ || options_.max_failures > 1)
        note(fmt::format("item {} failed: {}", index + 1, error.message));
    }
    if (error_ && (is_item_failure(error) || !is_item_failure(*error_))) return;
    error_ = about(index, error);
    failed_page_ = std::move(page);
  }

  Error summed_up(Error error) const {
    if (progress_.failed > 1) {
      error.hints.push_back(fmt::format("{} items failed: {}{}", progress_.failed, fmt::join(failed_, ", "),
                                        progress_.failed > failed_.size() ? ", …" : ""));
    }
    if (checkpoint_) {
      note(fmt::format("{} has {} of {} as done; another run does the rest", options_.checkpoint,
                       progress_.done, counted(progress_.total, "item")));
    }
    return error;
  }

  // Its worker is gone.
  void hand_over(browser::Context& context) const {
    context.options() = loop_.page_options;
    context.observer = nullptr;
  }

  const ParallelLoop& loop_;
  const LoopOptions& options_;
  LoopOutputs outputs_;
  std::optional<net::Pacer> pacer_;
  std::vector<size_t> todo_;  // The index of each turn's item.
  std::optional<Schedule<ItemOutcome>> schedule_;

  std::mutex parent_mutex_;  // For what follows, and for all that belongs to the thread which waits.
  std::shared_ptr<browser::StepObserver> observer_;  // Of the parent's page.
  std::optional<Result<browser::Profile>> profile_;
  std::optional<Checkpoint> checkpoint_;
  bool has_unwritten_rows_ = false;
  std::map<size_t, Value> results_;
  LoopProgress progress_;
  int failures_ = 0;  // Counted as they happen, and not in turn.
  std::vector<size_t> failed_;
  std::optional<Error> error_;
  std::shared_ptr<Page> failed_page_;
};

}  // namespace

Result<Value::List> run_loop(const ParallelLoop& loop, std::shared_ptr<Page>& failed_page) {
  if (Worker::of_thread() != nullptr) return usage_error("a `parallel for` cannot run inside another");
  return LoopRun(loop).run(failed_page);
}

Result<void> check_unfinished(const std::string& checkpoint, const std::vector<std::string>& finished) {
  if (std::ranges::count(finished, checkpoint) == 0) return {};
  return usage_error("this run has already finished a loop with the checkpoint " + checkpoint,
                     {"collect all of the items for one loop, or give each round a checkpoint of its own"});
}

bool holds_element(const Value& value) {
  if (value.is(Value::Type::locator)) return has_part(value.as_locator(), Locator::Kind::element);
  if (value.is(Value::Type::object))
    return std::ranges::any_of(value.as_object(), holds_element, &Value::Object::value_type::second);
  return std::ranges::any_of(value.list_or_empty(), holds_element);
}

}  // namespace hag::interpreter
