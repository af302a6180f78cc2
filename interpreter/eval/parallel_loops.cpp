// The evaluator's `parallel for`. Each worker has an evaluator of its own, with a copy of the variables.
#include <hag/builtins.hpp>

#include "interpreter/check/loop_reach.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "interpreter/eval/stack.hpp"
#include "interpreter/parallel/loop.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

// All that it would tell the parent's host waits for its item's turn.
Host host_of_worker(const Host& parent, Worker& worker) {
  Host host = parent;
  host.page_options = worker.page_options();
  host.sessions = nullptr;
  host.write_line = [&](std::string_view line) {
    worker.hold([&parent, line = std::string(line)] {
      Result<void> written = parent.write_line(line);
      if (!written) written.error().code = ErrorCode::ends_run;
      return written;
    });
    return Result<void>();
  };
  if (!parent.keep_result) return host;
  host.keep_result = [&](std::string_view verb, const Value& value) {
    worker.hold([&parent, verb, value] {
      parent.keep_result(verb, value);
      return Result<void>();
    });
  };
  return host;
}

}  // namespace

class Evaluator::ItemRunner {
 public:
  ItemRunner(Evaluator& parent, const grammar::ParallelFor& loop, Worker& worker)
      : parent_(parent),
        loop_(loop),
        host_(host_of_worker(parent.host_, worker)),
        own_(parent.program_, host_, parent.globals_) {
    own_.worker_ = &worker;
    if (host_.clean_up) {
      host_.clean_up->use = [this](const Cancellation& own) { host_.page_options.cancellation = own; };
      host_.clean_up->on_failure = nullptr;
    }
    own_.frame_.module = parent.frame_.module;
    for (auto& [name, value] : parent.locals_.visible(parent.frame_.floor))
      own_.locals_.declare(grammar::number_of_name(name), std::move(value));
    own_.named_hosts_ = parent.named_hosts_;
    own_.lock_policy_->begin(parent.test_);
    // A limit for the whole loop must not become the time that one missing element is waited for.
    if (parent.limit_) own_.limit_ = Limit{parent.limit_->end, parent.limit_->total, false};
    own_.launch_time_ = parent.launch_time_;
  }

  Result<ItemResult> run(const Value& item) {
    own_.page_.reset();
    own_.figures_ = {};
    const Locals::Block scope(own_.locals_);
    own_.locals_.declare(loop_.name, item);
    const Result<Flow> flow =
        own_.check_time(loop_.items->span).and_then([&] { return own_.execute(loop_.block); });
    Result<ItemResult> result = flow.map(
        [&](Flow how) { return how == Flow::leave ? ItemResult(own_.take_returned()) : std::nullopt; });
    const Result<void> cleaned = own_.clean_up_all(flow.map([](Flow /*how*/) {}));
    for (Error& failure : std::exchange(own_.soft_failures_, {})) {
      own_.worker_->hold([&parent = parent_, failure = std::move(failure)] {
        parent.soft_failures_.push_back(failure);
        return Result<void>();
      });
    }
    HAG_TRY(cleaned);
    return result;
  }

 private:
  Evaluator& parent_;
  const grammar::ParallelFor& loop_;
  Host host_;
  Evaluator own_;
};

Result<Value::List> Evaluator::items_of(const grammar::ParallelFor& loop) {
  const Value given = HAG_TRY(evaluate(*loop.items));
  if (!given.is(Value::Type::list)) {
    Error error = wrong_type("`parallel for`", "a list", given).value();
    if (given.is(Value::Type::locator))
      error.hints = {R"(read what is needed first, as in: all css "a" map attr "href" of it)"};
    return fault(loop.items->span, std::move(error));
  }
  return detail::items_in(given);
}

LoopBasis Evaluator::basis_of(const LoopReach& reach) {
  std::map<std::string_view, Values> values;
  const auto add = [&](std::string_view name, const Slot* slot) {
    if (slot != nullptr) values[name].push_back(host_.redactor.masked(slot->value));
  };
  for (const std::string_view name : reach.outer_names)
    add(name, find_variable(grammar::number_of_name(name)));
  // In an order that is the same in each run, which that of pointers is not.
  for (const auto& module : program_.modules) {
    for (const auto& [file, name] : reach.globals) {
      if (file == module.get()) add(name, globals_.find(file, grammar::number_of_name(name)));
    }
  }
  // What one project has done, another has not.
  if (!host_.project.empty()) values["--project"].emplace_back(host_.project);
  return {host_.secrets().mask(reach.code), host_.secrets().mask(host_.page_options.base_url),
          Value::Object(values.begin(), values.end())};
}

Result<Value> Evaluator::evaluate_form(const grammar::ParallelFor& loop, const Expression& whole) {
  const Span head{whole.span.begin, loop.items->span.end};
  ParallelLoop run{.items = HAG_TRY(items_of(loop))};
  if (loop.options)
    run.options = HAG_TRY(at(loop.options->span, loop_options_from(HAG_TRY(evaluate(*loop.options)))));
  const LoopReach reach = reach_of(loop, module(), host_.library);
  // At a prompt, a function may have been entered again since the loop was checked.
  if (!reach.problems.empty())
    return fault(head, {ErrorKind::usage, reach.problems[0].message, reach.problems[0].hints});
  const std::string& checkpoint = run.options.checkpoint;
  HAG_TRY(at(head, check_unfinished(checkpoint, finished_checkpoints_)));
  if (!checkpoint.empty()) run.basis = basis_of(reach);
  run.page_options = host_.page_options;
  run.runs_first_alone = reach.has_ai_step && !host_.locks.frozen;
  run.run_on_threads = run_on_threads;
  run.new_body = [&](Worker& worker) -> ParallelLoop::Body {
    return std::bind_front(&ItemRunner::run, std::make_shared<ItemRunner>(*this, loop, worker));
  };
  run.holds_secret = [&redactor = host_.redactor](const Value& value) {
    return redactor.would_leak(value) || redactor.may_hold_echo(value);
  };
  run.parent_page = [&] { return page(head); };
  run.has_time_left = [&] { return !limit_ || now() <= limit_->end; };
  run.show_progress = host_.show_progress;

  note_action();
  note_step();
  std::shared_ptr<Page> failed_page;
  Result<Values> results = run_loop(run, failed_page);
  if (results && !checkpoint.empty()) finished_checkpoints_.push_back(checkpoint);
  if (results) return std::move(*results);
  Error& error = results.error();
  if (origin_of(error).module == nullptr) return fault(head, std::move(error));
  edit_origin(error).page = std::move(failed_page);
  return tl::unexpected(std::move(error));
}

}  // namespace hag::interpreter
