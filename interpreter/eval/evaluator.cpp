// The evaluator's entry points, and what all of its parts use: errors, time, variables and the page.
#include "interpreter/eval/evaluator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "interpreter/parallel/worker.hpp"
#include "runtime/net/url.hpp"
#include "stdlib/functions/ledger.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {

Evaluator::Evaluator(const Program& program, const Host& host, Globals globals)
    : program_(program),
      host_(host),
      globals_(std::move(globals)),
      frame_{&program.main()},
      named_hosts_(host.named_hosts),
      lock_policy_(host.new_lock_policy(*this)) {}

Evaluator::~Evaluator() = default;

Result<void> Evaluator::run_top_level() {
  // One thread may serve many runs, each of which begins outside a test.
  stdlib::RunOutput::of_thread() = {};
  const Override top_level(is_top_level_, true);
  return as_part_of(nullptr, [&]() -> Result<void> {
    for (const grammar::Statement& statement : program_.main().script.statements) HAG_TRY(execute(statement));
    return {};
  });
}

Result<void> Evaluator::run_test(const grammar::Test& test, const Value& row) {
  return as_part_of(&test, [&]() -> Result<void> {
    for (const grammar::Statement& statement : program_.main().script.statements) {
      const auto* hook = statement.as<grammar::Hook>();
      if (hook != nullptr && hook->when == grammar::Hook::When::before_each) HAG_TRY(execute(hook->block));
    }
    const Locals::Block scope(locals_);
    if (test.rows) locals_.declare(test.row, row);
    HAG_TRY(execute(test.block));
    return {};
  });
}

Result<Value> Evaluator::evaluate_for_row(const grammar::Test& test, const Value& row,
                                          const Expression& part) {
  const Locals::Block scope(locals_);
  if (test.rows) locals_.declare(test.row, row);
  return evaluate(part);
}

Result<std::optional<Value>> Evaluator::run_entry(const Module& entry) {
  const Override frame(frame_, {&entry, locals_.size()});
  const Override top_level(is_top_level_, true);
  const Override prompt(is_at_prompt_, true);
  stdlib::RunOutput::of_thread() = {};
  std::optional<Value> last;
  HAG_TRY(as_part_of(nullptr, [&]() -> Result<void> {
    for (const grammar::Statement& statement : entry.script.statements) {
      last.reset();
      if (const auto* alone = statement.as<grammar::ExpressionStatement>()) {
        const Override limit(limit_, HAG_TRY(limit_from(statement.within)));
        last = HAG_TRY(evaluate(*alone->expression));
        HAG_TRY(at(statement.span, check_depth(*last)));
      } else {
        HAG_TRY(execute(statement));
      }
    }
    return {};
  }));
  return last;
}

// What has been learnt is kept even if the work fails.
Result<void> Evaluator::as_part_of(const grammar::Test* test, const std::function<Result<void>()>& work) {
  test_ = test;
  finished_checkpoints_.clear();
  lock_policy_->begin(test);
  Result<void> done = work();
  const std::vector<Error> failures = std::exchange(soft_failures_, {});
  if (!failures.empty() && (done || is_skip(done.error()))) {
    done = tl::unexpected(failures.front());
    if (failures.size() > 1)
      done.error().hints.push_back(fmt::format("{} soft checks failed in all", failures.size()));
  } else if (!done) {
    constexpr size_t most_named = 10;
    for (const Error& failure : std::span(failures).first(std::min(failures.size(), most_named)))
      done.error().hints.push_back("a soft check failed before that: " + failure.message);
  }
  const Result<void> ended = lock_policy_->end();
  return done ? ended : done;
}

Result<Value> Evaluator::evaluate_in(const Module& module, const Expression& expression) {
  const Override frame(frame_, {&module, locals_.size()});
  return evaluate(expression);
}

Result<Value> Evaluator::in_sandbox(Sandbox& sandbox, const Value::Object& variables,
                                    const std::optional<Locator>& scope, const Work& work) {
  const Override frame(frame_, {frame_.module, locals_.size(), scope, &sandbox});
  const Locals::Block block(locals_);
  const Override nested(is_top_level_, false);
  for (const auto& [name, value] : variables) locals_.declare(grammar::number_of_name(name), value);
  if (scope) locals_.declare_it(*scope);
  return work();
}

Result<Value> Evaluator::in_module(const Module& module, const Work& work) {
  const Override running(frame_.module, &module);
  return work();
}

tl::unexpected<Error> Evaluator::fault(Span span, Error error) const {
  return error_at(*frame_.module, span, std::move(error));
}

// The innermost statement that the user wrote counts, and not one of a lock or a standard module.
void Evaluator::keep_scene(Error& error) const {
  name_context(error);
  if (!host_.keeps_scenes || origin_of(error).scene || standard_call_ || frame_.sandbox != nullptr) return;
  edit_origin(error).scene =
      std::make_shared<const Scene>(Scene{frame_.module, locals_.visible(frame_.floor)});
}

Place Evaluator::place_of(Span span) const {
  if (frame_.sandbox != nullptr) return frame_.sandbox->place();
  if (standard_call_) return *standard_call_;
  const auto [line, column] = frame_.module->source().position(span.begin);
  return {frame_.module->source().name(), line, column};
}

std::string Evaluator::excerpt(Span span) const {
  std::string_view rest = frame_.module->source().slice(span);
  std::string line;
  for (size_t end = 0; (end = rest.find_first_of("\r\n")) != std::string_view::npos;) {
    line.append(rest.substr(0, end)).push_back(' ');
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r\n", end)));
  }
  return host_.redactor.secrets().mask(line.append(rest));
}

std::string Evaluator::excerpt(Span span, const Findings& values) const {
  std::string line;
  for (const auto& [part, value] : values) {
    if (part.begin < span.begin || part.end > span.end) continue;
    // It is masked before it is quoted or cut short, after which a secret would not be known.
    const bool is_text = value.is(Value::Type::text);
    line += excerpt({span.begin, part.begin}) +
            (is_text ? describe(host_.redactor.shown(value)) : host_.redactor.shown(value));
    span.begin = part.end;
  }
  return host_.redactor.secrets().mask(line + excerpt(span));
}

Result<void> Evaluator::in_group(GroupStarted::Kind kind, const std::string& name, Span span,
                                 const std::function<Result<void>()>& work) {
  const GroupStarted group{kind, name, place_of(span)};
  const auto start = now();
  host_.emit(group);
  const Override catching(may_be_caught_, may_be_caught_ || kind == GroupStarted::Kind::ai);
  Result<void> done = work();
  host_.emit(GroupFinished{
      group, std::chrono::round<Duration>(now() - start),
      done || is_skip(done.error()) ? std::nullopt : std::optional(host_.masked(done.error()))});
  return done;
}

Duration Evaluator::time_until(Clock::time_point end) const {
  return std::max(Duration::zero(), std::chrono::ceil<Duration>(end - now()));
}

// The limit that is in force under `within`, which cannot outlast one around it.
Result<std::optional<Evaluator::Limit>> Evaluator::limit_from(const grammar::Child& within) {
  if (!within) return limit_;
  const Duration total = HAG_TRY(evaluate_as(*within, "`within`", {Value::Type::duration})).as_duration();
  if (total < Duration::zero())
    return fault(within->span, {ErrorKind::usage, "a time limit cannot be negative"});
  if (limit_ && limit_->end < now() + total) return Limit{limit_->end, limit_->total};
  return Limit{now() + total, total};
}

std::optional<Duration> Evaluator::time_allowed(Duration by_default) const {
  if (!limit_) return std::nullopt;
  const Duration left = time_until(limit_->end);
  return limit_->replaces_defaults ? left : std::min(left, by_default);
}

Result<Value> Evaluator::with_usual_limits(const Work& work) {
  if (!limit_) return work();
  const Override limit(limit_, Limit{limit_->end, limit_->total, false});
  return work();
}

Result<Value> Evaluator::in_half_the_time(const Work& work) {
  if (!limit_) return work();
  const Duration half = time_until(limit_->end) / 2;
  const Override limit(limit_, Limit{now() + half, half, false});
  return work();
}

Result<void> Evaluator::check_limits(Span span) const {
  if (!host_.page_options.cancellation.wait_while_paused()) return fault(span, interrupted().value());
  if (Sandbox* confined = sandbox()) HAG_TRY(at(span, confined->spend()));
  if (limit_ && now() > limit_->end) {
    return fault(span,
                 {.message = fmt::format("the time limit of {} is up", to_string(Value(limit_->total)))});
  }
  return {};
}

// Code that could look into a secret could branch on it, and so spell it out.
Result<void> Evaluator::refuse_secret(const Value& value, Span span) const {
  if (frame_.sandbox == nullptr || !value.is_secret()) return {};
  return fault(span, {.message = "a lock can enter a secret or compare it whole, but cannot look into it"});
}

const Value* Evaluator::variable(std::string_view name) {
  const NameNumber number = grammar::number_of_name(name);
  const Slot* slot = frame_.sandbox != nullptr ? locals_.find(number, frame_.floor) : find_variable(number);
  return slot != nullptr ? &slot->value : nullptr;
}

// The checker knows every name, so this is a top-level variable whose `let` has not run.
tl::unexpected<Error> Evaluator::unset_variable(std::string_view name, Span span) const {
  const char* hint = frame_.module == &program_.main()
                         ? "this function was called before the `let` ran"
                         : "an import runs no statements; use a param, or a function that returns the value";
  auto error = fault(span, {ErrorKind::usage, fmt::format("`{}` has no value yet", name), {hint}});
  edit_origin(error.value()).is_unset = true;
  return error;
}

Result<Page*> Evaluator::page(Span span) {
  ++contacts_;
  if (!page_ && worker_ != nullptr) borrow_page(*HAG_TRY(at(span, worker_->page())));
  if (!page_) {
    const auto start = Clock::now();
    HAG_TRY(open_page(span));
    launch_time_ += Clock::now() - start;
  }
  return page_.get();
}

void Evaluator::borrow_page(Page& page) {
  use_page(std::shared_ptr<Page>(&page, [](Page* /*lent*/) {}));
}

void Evaluator::use_page(std::shared_ptr<Page> page) {
  page_ = std::move(page);
  for (const auto& module : program_.modules) {
    for (const auto prepare : module->preparations) prepare(*page_);
  }
}

void Evaluator::name_host(std::string_view address) {
  const std::optional<net::Url> url = address.starts_with('/') ? std::nullopt : net::parse_typed_url(address);
  if (!url || url->host.empty() || std::ranges::find(named_hosts_, url->host) != named_hosts_.end()) return;
  named_hosts_.push_back(url->host);
}

const std::vector<std::string>& Evaluator::named_hosts() {
  name_host(host_.page_options.base_url);
  return named_hosts_;
}

void Evaluator::note_action() {
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) watch->has_acted = true;
}

void Evaluator::note_step() {
  read_afresh();
  for (Watch* watch = watch_; watch != nullptr; watch = watch->outer) watch->has_stepped = true;
}

Result<void> Evaluator::note_file(const std::filesystem::path& folder, const Value& paths, FileUses::Use use,
                                  Span span) const {
  for (const Value& path : paths.list_or_empty()) HAG_TRY(note_file(folder, path, use, span));
  if (host_.files == nullptr || !paths.is(Value::Type::text)) return {};
  return at(span, host_.files->note(folder, paths.as_text(), use));
}

}  // namespace hag::interpreter
