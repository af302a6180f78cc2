#include "runtime/browser/context/context.hpp"

namespace hag::browser {

Context::Context(std::shared_ptr<Instance> instance, std::shared_ptr<cdp::BrowserContext> profile,
                 PageOptions options)
    : instance_(std::move(instance)), profile_(std::move(profile)), options_(std::move(options)) {}

Context::~Context() {
  // Chromium may exit before it has written its cookies, but writes them all when asked to delete some.
  if (const auto last = instance_->options().user_data_dir.empty() ? nullptr : tab().value_or(nullptr)) {
    std::ignore = connection().call(last->session, "Storage.clearDataForOrigin",
                                    {{"origin", "https://hag.invalid"}, {"storageTypes", "cookies"}},
                                    Deadline(std::chrono::seconds(5), {}));
  }
  connection().locked([&] { instance_->targets().close_profile(*profile_); });
}

Result<TabPtr> Context::tab() {
  TabPtr current = connection().locked([&]() -> TabPtr {
    std::erase_if(chosen_, [](const TabPtr& tab) { return tab->is_closed; });
    if (chosen_.empty() && !profile_->tabs.empty()) chosen_.push_back(profile_->tabs.front());
    return chosen_.empty() ? nullptr : chosen_.back();
  });
  if (current) return current;
  // A browser that shuts down closes its tabs first, and that is no failure of the script.
  const Attempt<void> pulse = check_pulse(Deadline(std::chrono::seconds(1), {}));
  if (!pulse && pulse.error().kind == ErrorKind::unavailable) return tl::unexpected<Error>(pulse.error());
  return failure("every tab has been closed", {"try: new tab"});
}

Attempt<void> Context::check_pulse(const Deadline& deadline) {
  const Attempt<Value> answer = connection().call("", "Browser.getVersion", {}, deadline);
  if (answer || answer.error().cause == Cause::refused) return {};
  return tl::unexpected(answer.error());
}

void Context::choose(const TabPtr& tab) {
  std::ignore = this->tab();  // So that the first tab counts as the one before.
  std::erase(chosen_, tab);
  chosen_.push_back(tab);
}

Attempt<cdp::Frame> Context::state_of(const FrameRef& frame) {
  return connection().locked([&]() -> Attempt<cdp::Frame> {
    if (frame.tab->is_crashed) return cdp::tab_crashed();
    const auto found = frame.tab->frames.find(frame.id);
    if (frame.tab->is_closed || found == frame.tab->frames.end()) {
      return cdp::fault(Cause::gone, "the tab or frame closed during the step");
    }
    return found->second;
  });
}

Deadline Context::deadline(std::optional<Duration> within) const {
  return {within.value_or(options_.timeout), options_.cancellation};
}

void Context::emit(std::optional<StepFinished> event) {
  const auto notes = connection().locked([&] { return std::exchange(profile_->notes, {}); });
  if (!options_.listener) return;
  for (const std::string& note : notes) options_.listener(Note{options_.secrets.mask(note)});
  if (!event) return;
  event->description = options_.secrets.mask(event->description);
  options_.listener(std::move(*event));
}

Error Context::masked(Error error) const {
  error.message = options_.secrets.mask(error.message);
  for (std::string& hint : error.hints) hint = options_.secrets.mask(hint);
  return error;
}

}  // namespace hag::browser
