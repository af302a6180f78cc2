// The evaluator's `session` statement, and the store behind it.
#include "interpreter/eval/sessions.hpp"

#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/context/users.hpp"
#include "runtime/browser/steps/storage_state.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

void tell_of_session(Page& page, browser::SessionStage stage, const std::string& name) {
  if (const auto& observer = page.context().observer) observer->on_session(stage, name);
}

}  // namespace

Result<std::optional<Value>> Sessions::await(const std::string& name, const Cancellation& cancellation) {
  std::unique_lock lock(mutex_);
  while (!cancellation.is_cancelled()) {
    const auto [entry, is_new] = sessions_.try_emplace(name);
    if (is_new) return std::optional<Value>();
    if (!entry->second.is_null()) return std::optional(entry->second);
    settled_.wait_for(lock, Duration(25));
  }
  return interrupted();
}

void Sessions::settle(const std::string& name, Value session) {
  const std::lock_guard lock(mutex_);
  if (session.is_null()) {
    sessions_.erase(name);
  } else {
    sessions_[name] = std::move(session);
  }
  settled_.notify_all();
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Session& session, Span span) {
  const Span head{span.begin, session.name->span.end};
  const Value name = HAG_TRY(evaluate_as(*session.name, "`session`", {Value::Type::text}));
  // Two threads could otherwise each wait for the one that the other is making.
  if (in_session_) return fault(head, {ErrorKind::usage, "a `session` cannot run inside another"});
  if (host_.sessions == nullptr)
    return fault(head, {ErrorKind::usage, "a `session` needs a page of its own, and this run has only one"});
  const PageOptions& options = host_.page_options;
  std::optional<Value> state = HAG_TRY(at(head, host_.sessions->await(name.as_text(), options.cancellation)));
  if (!state) {
    Result<Value> made = sign_in(session, name.as_text(), head);
    host_.sessions->settle(name.as_text(), made.value_or(Value()));
    state = HAG_TRY(std::move(made));
  }
  Page* current = HAG_TRY(page(head));
  HAG_TRY(at(head, browser::make_way_for_session(current->context(), name.as_text(), *state)));
  if (const auto loss = browser::loss_in(*state)) {
    host_.emit(Note{"signing in again, as " + *loss});
    const Override inside(in_session_, true);
    return execute(session.block).map([](Flow) { return Flow::next; });
  }
  note_action();
  note_step();
  const auto start = Clock::now();
  HAG_TRY(at(head, browser::restore_session(current->context(), *state,
                                            {options.load_timeout, options.cancellation})));
  tell_of_session(*current, browser::SessionStage::restored, name.as_text());
  host_.emit(
      StepFinished{"session " + quote(host_.redactor.shown(name)), place_of(span), elapsed_since(start)});
  return Flow::next;
}

// In a context of its own, so that the test which happens to sign in goes on as any other does. After a
// failure, that context lasts as long as the error does, for the screenshot.
Result<Value> Evaluator::sign_in(const grammar::Session& session, const std::string& name, Span span) {
  const Override inside(in_session_, true);
  if (page_) next_ref_ = page_->context().next_ref;
  const Override apart(page_, nullptr);
  using enum browser::SessionStage;
  Page* used = HAG_TRY(page(span));
  tell_of_session(*used, signing_in, name);
  const auto capture = [&]() -> Result<Value> {
    HAG_TRY(execute(session.block));
    const PageOptions& options = host_.page_options;
    return at(span, browser::capture_session(used->context(), {options.load_timeout, options.cancellation}));
  };
  Result<Value> state = capture();
  tell_of_session(*used, state ? signed_in : failed, name);
  if (!state) edit_origin(state.error()).page = page_;
  return state;
}

}  // namespace hag::interpreter
