#include <hag/page.hpp>

#include "runtime/browser/reads.hpp"
#include "runtime/browser/step_run.hpp"
#include "runtime/browser/verbs.hpp"

namespace hag {
namespace {

Result<void> run_step(browser::Context& context, const Step& step, browser::Recalls& recalls) {
  const browser::Verb* verb = HAG_TRY(browser::validate(step));
  if (context.options().cancellation.is_cancelled()) return interrupted();
  browser::StepRun run(context, step, recalls, verb->loads_page);
  Result<void> done = verb->perform(run);
  const auto refused =
      context.connection().locked([&] { return std::exchange(context.profile().refused_url, {}); });
  if (refused && (done || done.error().kind == ErrorKind::failure))
    return failure(*refused + " is not allowed");
  return done;
}

}  // namespace

Page::Page(std::unique_ptr<browser::Context> context) : context_(std::move(context)) {}
Page::Page(Page&& other) noexcept = default;
Page& Page::operator=(Page&& other) noexcept = default;
Page::~Page() = default;

Result<void> browser::perform(Page& page, const Step& step, Recalls& recalls) {
  Context& context = page.context();
  const auto start = Clock::now();
  Result<void> done = run_step(context, step, recalls).map_error([&](Error error) {
    return context.masked(std::move(error));
  });
  context.emit(StepFinished{to_string(step), step.place, elapsed_since(start),
                            done ? std::nullopt : std::optional(done.error())});
  return done;
}

Result<void> Page::perform(const Step& step) {
  browser::Recalls none;
  return browser::perform(*this, step, none);
}

Result<Value> Page::read(const Query& query) {
  Result<Value> value = browser::answer(*context_, query).map_error([&](Error error) {
    return context_->masked(std::move(error));
  });
  context_->emit();
  return value;
}

const PageOptions& Page::options() const {
  return context_->options();
}

Result<void> Page::open(std::string url, StepOptions options) {
  return perform({"open", {std::move(url)}, std::move(options)});
}

Result<void> Page::click(Locator target, StepOptions options) {
  return perform({"click", {std::move(target)}, std::move(options)});
}

Result<void> Page::hover(Locator target, StepOptions options) {
  return perform({"hover", {std::move(target)}, std::move(options)});
}

Result<void> Page::fill(Locator target, std::string text, StepOptions options) {
  return perform({"fill", {std::move(target), std::move(text)}, std::move(options)});
}

Result<void> Page::type(std::string text, Locator target, StepOptions options) {
  return perform({"type", {std::move(text), std::move(target)}, std::move(options)});
}

Result<void> Page::press(std::string key, StepOptions options) {
  return perform({"press", {std::move(key)}, std::move(options)});
}

Result<void> Page::press(std::string key, Locator target, StepOptions options) {
  return perform({"press", {std::move(key), std::move(target)}, std::move(options)});
}

Result<void> Page::select(Value choice, Locator target, StepOptions options) {
  return perform({"select", {std::move(choice), std::move(target)}, std::move(options)});
}

Result<void> Page::check(Locator target, StepOptions options) {
  return perform({"check", {std::move(target)}, std::move(options)});
}

Result<void> Page::uncheck(Locator target, StepOptions options) {
  return perform({"uncheck", {std::move(target)}, std::move(options)});
}

Result<void> Page::scroll_to(Locator target, StepOptions options) {
  return perform({"scroll to", {std::move(target)}, std::move(options)});
}

Result<void> Page::reload(StepOptions options) {
  return perform({"reload", {}, std::move(options)});
}

Result<void> Page::wait(Duration duration) {
  return perform({"wait", {duration}});
}

Result<std::string> Page::text_of(Locator target) {
  return HAG_TRY(read({Query::Kind::text, std::move(target)})).as_text();
}

Result<std::string> Page::url() {
  return HAG_TRY(read({Query::Kind::url})).as_text();
}

}  // namespace hag
