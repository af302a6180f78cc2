// The evaluator's `context` statement, and the pages of its contexts.
#include "interpreter/eval/contexts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/reading_loop.hpp>

#include "interpreter/eval/evaluator.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/context/users.hpp"
#include "runtime/browser/steps/storage_state.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {

Result<void> check_context(const std::string& name, size_t others, bool is_in_session) {
  if (name.empty()) return usage_error("a `context` needs a name that is not empty");
  if (is_in_session)
    return usage_error("a `context` cannot run inside a `session`",
                       {"put the `session` inside the `context`"});
  if (others < max_named_contexts) return {};
  return usage_error(fmt::format("a test can have {} named contexts at most", max_named_contexts));
}

void pass_between_contexts(int next_ref, Page& to) {
  browser::Context& context = to.context();
  if (next_ref > context.next_ref)
    context.ref_owners[std::exchange(context.next_ref, next_ref)] = browser::another_context;
  // What another user did may have changed what a loop has read ahead.
  ReadingLoop::read_afresh(to);
}

Result<void> return_to_sessions(Page& page, const browser::SignedIn& earlier) {
  browser::Context& context = page.context();
  for (const auto& [name, session] : browser::replaced_among(context, earlier)) {
    HAG_TRY(browser::make_way_for_session(context, name, session));
    HAG_TRY(browser::restore_session(context, session, context.deadline(context.options().load_timeout)));
  }
  return {};
}

void add_context_hint(Error& error, const std::string& name) {
  // The innermost counts.
  constexpr std::string_view lead = "in the context ";
  if (std::ranges::none_of(error.hints, [&](const std::string& hint) { return hint.starts_with(lead); }))
    error.hints.push_back(std::string(lead) + quote(name));
}

Result<Evaluator::Flow> Evaluator::execute_form(const grammar::Context& context, Span span) {
  const Span head{span.begin, context.name->span.end};
  const Value name = HAG_TRY(evaluate_as(*context.name, "`context`", {Value::Type::text}));
  if (host_.redactor.would_leak(name))
    return fault(context.name->span, {ErrorKind::usage, "a `context` cannot be named by a secret"});
  if (!host_.new_page || worker_ != nullptr)
    return fault(head, {ErrorKind::usage, "a `context` needs a page of its own, and this run has only one"});
  const bool is_known = name.as_text() == context_ || other_contexts_.contains(name.as_text());
  HAG_TRY(at(head, check_context(name.as_text(), is_known ? 0 : other_contexts_.size(), in_session_)));
  Flow flow = Flow::next;
  HAG_TRY(in_context(name.as_text(), head, [&]() -> Result<void> {
    flow = HAG_TRY(execute(context.block));
    return {};
  }));
  return flow;
}

Result<void> Evaluator::in_context(const std::string& name, Span span,
                                   const std::function<Result<void>()>& work) {
  const std::string outer = context_;
  switch_context(name);
  // A check that looks again would fill the log with headings.
  Result<void> done =
      watch_ != nullptr && !watch_->is_body
          ? work()
          : in_group(GroupStarted::Kind::block, "context " + quote(host_.secrets().mask(name)), span, work);
  switch_context(outer);
  return done;
}

void Evaluator::switch_context(const std::string& name) {
  if (page_) next_ref_ = page_->context().next_ref;
  other_contexts_[context_] = {std::move(page_), std::move(figures_)};
  OtherContext next = std::move(other_contexts_[name]);
  other_contexts_.erase(name);
  context_ = name;
  page_ = std::move(next.page);
  figures_ = std::move(next.figures);
  if (page_) enter_page();
}

void Evaluator::enter_page() {
  pass_between_contexts(next_ref_, *page_);
  pass_on_cancellation();
  if (const auto& observer = page_->context().observer) observer->on_context(context_);
}

// A page of the clean-up after a file's tests begins as the top level left it.
Result<void> Evaluator::open_page(Span span) {
  use_page(std::make_shared<Page>(HAG_TRY(at(span, host_.new_page()))));
  enter_page();
  const auto left = left_sessions_.find(context_);
  if (left == left_sessions_.end() || in_session_) return {};
  browser::Context& context = page_->context();
  return at(span, browser::restore_session(context, left->second,
                                           context.deadline(context.options().load_timeout)));
}

void Evaluator::pass_on_cancellation() {
  const auto give = [&](Page* open) {
    if (open != nullptr) open->context().options().cancellation = host_.page_options.cancellation;
  };
  give(page_.get());
  for (const auto& [name, other] : other_contexts_) give(other.page.get());
}

Page* Evaluator::any_page() {
  for (auto other = other_contexts_.begin(); !page_ && other != other_contexts_.end(); ++other) {
    if (other->second.page) return other->second.page.get();
  }
  return page_.get();
}

void Evaluator::at_page_of(const Error& error, const std::function<void()>& work) {
  const std::shared_ptr<Page>& failed = origin_of(error).page;
  if (!failed) return work();
  const std::string outer = context_;
  switch_context(origin_of(error).context);
  {
    const Override there(page_, failed);
    pass_on_cancellation();
    work();
  }
  switch_context(outer);
}

void Evaluator::name_context(Error& error) const {
  if (context_.empty() || !page_ || !origin_of(error).context.empty()) return;
  ErrorOrigin& origin = edit_origin(error);
  origin.context = context_;
  if (!origin.page) origin.page = page_;
  add_context_hint(error, host_.secrets().mask(context_));
}

}  // namespace hag::interpreter
