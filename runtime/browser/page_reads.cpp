// Page's reads, and the checks that repeat them.
#include <fmt/format.h>

#include <hag/page.hpp>

#include "runtime/browser/context/remote.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/browser/locate/read_ahead.hpp"
#include "runtime/browser/locate/reads.hpp"
#include "runtime/browser/observe.hpp"

namespace hag {

struct browser::Watch {
  Deadline deadline;
  std::vector<std::string> findings;  // What the last look read, for the error.
  std::optional<Locator> missed;      // What the latest read did not find.
};

namespace {

// A look that starts just before the time is up still gets long enough to give a real answer.
constexpr Duration shortest_watching_look{250};

std::optional<std::string> text_if_any(const Value& value) {
  return value.is_null() ? std::nullopt : std::optional(value.text_or_empty());
}

Result<void> look_until_true(Page& page, browser::Watch& watch, const std::string& what,
                             const Page::Condition& condition) {
  std::optional<Error> last;
  const size_t steps_before = page.context().steps_begun;
  while (true) {
    watch.findings.clear();
    const Result<bool> holds = condition();
    if (holds && *holds) return {};
    // What the page does not have yet, such as an attribute, it may have later.
    if (!holds && holds.error().kind != ErrorKind::failure && holds.error().code != ErrorCode::null_value)
      return tl::unexpected(holds.error());
    // A look that the deadline cut short says less than the one before it.
    if (!last || !watch.deadline.is_over()) {
      last = Error{ErrorKind::failure, "expected " + what, holds ? watch.findings : holds.error().hints};
      if (!holds) last->hints.insert(last->hints.begin(), holds.error().message);
    }
    if (page.context().steps_begun != steps_before) {
      last->hints.emplace_back("it was not tried again, since it takes a step");
      return tl::unexpected(std::move(*last));
    }
    Result<void> waited = browser::wait_for_change(page, watch.deadline);
    if (!waited && waited.error().kind != ErrorKind::failure) return waited;
    if (watch.deadline.is_cancelled()) return interrupted();
    if (!watch.deadline.is_over()) continue;
    if (watch.missed) browser::explain_miss(page, *watch.missed, *last);
    return tl::unexpected(std::move(*last));
  }
}

}  // namespace

std::optional<Duration> browser::time_left_in_check(Page& page) {
  const Watch* watch = page.context().watch;
  return watch != nullptr ? std::optional(watch->deadline.remaining()) : std::nullopt;
}

Result<Value> Page::read(const Query& query) {
  browser::Watch* watch = context_->watch;
  Query asked = query;
  if (watch != nullptr) {
    if (asked.if_missing == Query::IfMissing::wait) asked.if_missing = Query::IfMissing::fail;
    if (asked.moment == Query::Moment::after_effects) asked.moment = Query::Moment::in_check;
    asked.within = watch->deadline.at_least(shortest_watching_look).limit();
  }
  const std::shared_ptr<browser::ReadAhead> ahead = context_->read_ahead.lock();
  Result<Value> value = ahead ? ahead->answer(*context_, asked) : browser::answer(*context_, asked);
  // A check looks again after a failure, and must not get past this one.
  if (const Result<void> patched = context_->check_patches(asked.moment == Query::Moment::in_check); !patched)
    value = tl::unexpected(patched.error());
  if (!value) value = tl::unexpected(context_->masked(blame_connection(*context_, std::move(value.error()))));
  context_->emit();
  if (value && context_->observer && asked.kind == Query::Kind::script &&
      asked.if_missing == Query::IfMissing::wait)
    context_->observer->after_script(asked);
  if (watch != nullptr) watch->missed = browser::missed_by(query, value);
  if (watch != nullptr && value) {
    const std::string subject = query.target ? to_string(*query.target) : "the page";
    watch->findings.push_back(fmt::format("{} gave {}", subject, to_string(*value)));
  }
  return value;
}

Result<std::string> Page::text_of(Locator target) {
  return HAG_TRY(read({Query::Kind::text, std::move(target)})).text_or_empty();
}

Result<std::string> Page::value_of(Locator target) {
  return HAG_TRY(read({Query::Kind::value, std::move(target)})).text_or_empty();
}

Result<std::string> Page::html_of(Locator target) {
  return HAG_TRY(read({Query::Kind::html, std::move(target)})).text_or_empty();
}

Result<std::optional<std::string>> Page::attribute_of(std::string name, Locator target) {
  return read({Query::Kind::attribute, std::move(target), std::move(name)}).map(text_if_any);
}

Result<Value> Page::box_of(Locator target) {
  return read({Query::Kind::box, std::move(target)});
}

Result<std::optional<std::string>> Page::style_of(Locator target, std::string name) {
  return read({Query::Kind::style, std::move(target), std::move(name)}).map(text_if_any);
}

Result<Value> Page::property_of(Locator target, std::string name) {
  return read({Query::Kind::property, std::move(target), std::move(name)});
}

Result<bool> Page::is_enabled(Locator target) {
  return HAG_TRY(read({Query::Kind::enabled, std::move(target)})).is_true();
}

Result<bool> Page::is_checked(Locator target) {
  return HAG_TRY(read({Query::Kind::checked, std::move(target)})).is_true();
}

Result<bool> Page::is_focused(Locator target) {
  return HAG_TRY(read({Query::Kind::focused, std::move(target)})).is_true();
}

Result<bool> Page::is_selected(Locator target) {
  return HAG_TRY(read({Query::Kind::selected, std::move(target)})).is_true();
}

Result<bool> Page::is_expanded(Locator target) {
  return HAG_TRY(read({Query::Kind::expanded, std::move(target)})).is_true();
}

Result<bool> Page::is_pressed(Locator target) {
  return HAG_TRY(read({Query::Kind::pressed, std::move(target)})).is_true();
}

Result<bool> Page::is_in_viewport(Locator target) {
  return HAG_TRY(read({Query::Kind::in_viewport, std::move(target)})).is_true();
}

Result<bool> Page::is_visible(Locator target) {
  const Query query{Query::Kind::visible, std::move(target), {}, {}, Query::IfMissing::fail};
  return HAG_TRY(read(query)).is_true();
}

Result<int> Page::count_of(Locator target) {
  return static_cast<int>(HAG_TRY(read({Query::Kind::count, std::move(target)})).number_or(0));
}

Result<std::vector<Locator>> Page::all(Locator target) {
  const Value found = HAG_TRY(read({Query::Kind::all, std::move(target)}));
  std::vector<Locator> matches;
  for (const Value& match : found.list_or_empty()) matches.push_back(match.as_locator());
  return matches;
}

Result<std::string> Page::url() {
  return HAG_TRY(read({Query::Kind::url})).text_or_empty();
}

Result<std::string> Page::title() {
  return HAG_TRY(read({Query::Kind::title})).text_or_empty();
}

Result<std::optional<std::string>> Page::last_dialog() {
  return read({Query::Kind::dialog}).map(text_if_any);
}

Result<std::vector<Tab>> Page::tabs() {
  return browser::list_tabs(*this, context_->deadline({}));
}

Result<Value> Page::js(std::string code, Value::Object bindings) {
  return read({Query::Kind::script, std::nullopt, std::move(code), std::move(bindings)});
}

Result<void> Page::expect(const std::string& what, const Condition& condition,
                          std::optional<Duration> within) {
  HAG_TRY(options().cancellation.wait_while_paused());
  const auto start = Clock::now();
  browser::Watch watch{context_->deadline(within)};
  // The condition is the caller's code, and may throw.
  auto restore = [outer = std::exchange(context_->watch, &watch)](browser::Context* context) {
    context->watch = outer;
  };
  const std::unique_ptr<browser::Context, decltype(restore)> watching(context_.get(), restore);
  Result<void> held = look_until_true(*this, watch, what, condition).map_error([&](Error error) {
    return context_->masked(blame_connection(*context_, std::move(error)));
  });
  context_->emit(StepFinished{
      "expect " + what, {}, elapsed_since(start), held ? std::nullopt : std::optional(held.error())});
  return held;
}

Result<void> Page::expect_visible(const Locator& target, std::optional<Duration> within) {
  return expect(
      to_string(target) + " is visible", [&] { return is_visible(target); }, within);
}

Result<void> Page::expect_text(const Locator& target, const Text& text, std::optional<Duration> within) {
  const Value wanted = std::visit([](const auto& form) { return Value(form); }, text);
  const std::string what =
      fmt::format("text of {} {} {}", to_string(target),
                  wanted.is(Value::Type::text) ? "contains" : "matches", to_string(wanted));
  return expect(
      what, [&]() -> Result<bool> { return includes(HAG_TRY(text_of(target)), text); }, within);
}

}  // namespace hag
