// The evaluator's `try`, `clean up` and `after …` blocks.
#include "interpreter/eval/clean_up.hpp"

#include <fmt/format.h>

#include "interpreter/eval/contexts.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "interpreter/eval/time_limit.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/users.hpp"
#include "runtime/browser/steps/storage_state.hpp"

namespace hag::interpreter {

Result<void> with_clean_up(Result<void> outcome, Result<void> clean_up) {
  if (outcome || (!clean_up && is_skip(outcome.error()))) return clean_up;
  if (clean_up || is_skip(clean_up.error())) return outcome;
  Error& first = outcome.error();
  const Error& second = clean_up.error();
  std::string place;
  if (const ErrorOrigin& origin = origin_of(second); origin.module != nullptr) {
    const grammar::Source& source = origin.module->source();
    place = fmt::format(", at {}:{}", source.name(), source.position(origin.span.begin).line);
  }
  first.hints.push_back(fmt::format("the clean-up failed too{}: {}", place, second.message));
  // What `try` may not catch must not be caught along with the first.
  if (is_failure(first) && second.kind != ErrorKind::failure) first.kind = second.kind;
  return outcome;
}

Error clean_up_in_session() {
  return {ErrorKind::usage,
          "a `clean up` cannot stand in a `session`, which outlasts its test",
          {"make what has to be cleaned up before the `session`"}};
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Try& attempt, Span /*span*/) {
  Result<Flow> flow = attempt.catches ? execute_catching(attempt) : execute(attempt.block);
  if (!attempt.finally) return flow;
  const bool is_final = !flow && (!is_failure(flow.error()) || (!may_be_caught_ && watch_ == nullptr));
  if (is_final && host_.clean_up && host_.clean_up->on_failure) host_.clean_up->on_failure(flow.error());
  const Override keeps_result(returned_, Value());
  Result<void> cleaned = with_own_time([&] { return run_block(*attempt.finally); });
  HAG_TRY(with_clean_up(flow.map([](Flow /*how*/) {}), std::move(cleaned)));
  return flow;
}

Result<Evaluator::Flow> Evaluator::execute_catching(const grammar::Try& attempt) {
  Result<Flow> flow = [&] {
    const Override catching(may_be_caught_, true);
    return execute(attempt.block);
  }();
  if (flow || !is_failure(flow.error())) return flow;
  const Locals::Block scope(locals_);
  locals_.declare(attempt.error, Value::Object{{"message", host_.masked(flow.error()).message}});
  return execute(attempt.handler);
}

Result<void> Evaluator::run_block(const grammar::Block& block) {
  return execute(block).map([](Flow /*how*/) {});
}

// Neither the limits of the work before it nor an interruption stop it at once.
Result<void> Evaluator::with_own_time(const std::function<Result<void>()>& work) {
  const Override unlimited(limit_, std::nullopt);
  if (!host_.clean_up) return work();
  const CleanUpTerms& terms = *host_.clean_up;
  const auto use = [&](const Cancellation& cancellation) {
    terms.use(cancellation);
    pass_on_cancellation();
  };
  const Cancellation before = host_.page_options.cancellation;
  const TimeLimit own(terms.limit, terms.overtime);
  use(own.cancellation());
  Result<void> done = work();
  use(before);
  if (done || done.error().kind != ErrorKind::interrupted || !own.is_up()) return done;
  return tl::unexpected(Error{.message = own.complaint("clean-up"), .origin = done.error().origin});
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::CleanUp& clean_up, Span span) {
  const Span head{span.begin, clean_up.block.span.begin};
  if (in_session_) return fault(head, clean_up_in_session());
  if (is_at_prompt_) {
    host_.emit(Note{"at the prompt, `clean up` does not run"});
    return Flow::next;
  }
  note_action();
  note_step();
  clean_ups_.push_back({&clean_up.block,
                        head,
                        {frame_.module, locals_.visible(frame_.floor)},
                        context_,
                        page_ ? page_->context().sessions : browser::SignedIn()});
  return Flow::next;
}

Result<void> Evaluator::run_last_clean_up() {
  const DueCleanUp due = std::move(clean_ups_.back());
  clean_ups_.pop_back();
  const Override frame(frame_, {due.scene.module, locals_.size()});
  const Locals::Block scope(locals_);
  for (const auto& [name, value] : due.scene.locals) locals_.declare(grammar::number_of_name(name), value);
  return in_group(GroupStarted::Kind::block, "clean up", due.head, [&] {
    const auto work = [&]() -> Result<void> {
      if (!due.sessions.empty())
        HAG_TRY(at(due.head, return_to_sessions(*HAG_TRY(page(due.head)), due.sessions)));
      return run_block(*due.block);
    };
    return due.context.empty() ? work() : in_context(due.context, due.head, work);
  });
}

Result<void> Evaluator::clean_up_one() {
  return as_part_of(test_, [&] { return run_last_clean_up(); });
}

Result<void> Evaluator::clean_up_all(Result<void> outcome) {
  while (has_clean_up())
    outcome = with_clean_up(std::move(outcome), with_own_time([&] { return run_last_clean_up(); }));
  return outcome;
}

Result<void> Evaluator::run_hook(const grammar::Statement& statement) {
  const grammar::Hook& hook = *statement.as<grammar::Hook>();
  const auto work = [&] { return run_block(hook.block); };
  return as_part_of(test_, [&] {
    if (hook.when != grammar::Hook::When::after_all) return work();
    return in_group(GroupStarted::Kind::block, "after all", statement.span, work);
  });
}

Result<Leftovers> Evaluator::leave_over() {
  Leftovers left;
  const auto keep = [&](const std::string& name, Page* open) -> Result<void> {
    if (open == nullptr) return {};
    browser::Context& context = open->context();
    // The next page begins with the sessions that are in force now.
    for (DueCleanUp& due : clean_ups_) {
      if (due.context == name) due.sessions = browser::replaced_among(context, std::move(due.sessions));
    }
    left.sessions[name] =
        HAG_TRY(browser::capture_session(context, context.deadline(context.options().load_timeout)));
    return {};
  };
  HAG_TRY(keep(context_, page_.get()));
  for (const auto& [name, other] : other_contexts_) HAG_TRY(keep(name, other.page.get()));
  left.clean_ups = std::exchange(clean_ups_, {});
  return left;
}

void Evaluator::take_over(const Leftovers& left) {
  clean_ups_ = left.clean_ups;
  left_sessions_ = left.sessions;
}

}  // namespace hag::interpreter
