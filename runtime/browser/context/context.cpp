#include "runtime/browser/context/context.hpp"

#include <fmt/format.h>

namespace hag::browser {

Context::Context(std::shared_ptr<Instance> instance, protocol::ContextPtr state, PageOptions options)
    : clipboard(*instance),
      instance_(std::move(instance)),
      state_(std::move(state)),
      options_(std::move(options)) {}

Context::~Context() {
  driver().close_context(*state_);
}

Result<void> Context::require(bool has, std::string_view step, std::string_view feature) const {
  if (has) return {};
  return usage_error(fmt::format("`{}` needs {}, which {} does not have", step, feature, capabilities().name),
                     {"run this script with --engine chromium"});
}

Result<TabPtr> Context::tab() {
  TabPtr current = driver().locked([&]() -> TabPtr {
    std::erase_if(chosen_, [](const TabPtr& tab) { return tab->is_closed; });
    if (chosen_.empty() && !state_->tabs.empty()) chosen_.push_back(state_->tabs.front());
    return chosen_.empty() ? nullptr : chosen_.back();
  });
  if (current) return current;
  // A browser that shuts down closes its tabs first, and that is no failure of the script.
  const Result<void> pulse = check_pulse(Deadline(std::chrono::seconds(1), {}));
  if (!pulse && pulse.error().kind == ErrorKind::unavailable) return tl::unexpected(pulse.error());
  return failure("every tab has been closed", {"try: new tab"});
}

Result<void> Context::check_pulse(const Deadline& deadline) {
  const Result<protocol::Version> answer = driver().version(deadline);
  if (answer || answer.error().code == ErrorCode::refused) return {};
  return tl::unexpected(answer.error());
}

void Context::choose(const TabPtr& tab) {
  std::ignore = this->tab();  // So that the first tab counts as the one before.
  std::erase(chosen_, tab);
  chosen_.push_back(tab);
}

Result<protocol::Frame> Context::state_of(const FrameRef& frame) {
  return driver().locked([&]() -> Result<protocol::Frame> {
    if (frame.tab->is_crashed) return protocol::tab_crashed();
    const auto found = frame.tab->frames.find(frame.id);
    if (frame.tab->is_closed || found == frame.tab->frames.end()) {
      return failure(ErrorCode::gone, "the tab or frame closed during the step");
    }
    return found->second;
  });
}

Result<void> Context::apply(Setting setting) {
  ++disturbances;
  const Deadline limit = deadline(options_.load_timeout);
  const protocol::Applying sent = driver().apply(*state_, setting);
  for (const protocol::Call& call : sent.of_pages) {
    const Result<Value> reply = driver().await(call, limit);
    if (reply || reply.error().code == ErrorCode::gone) continue;
    if (reply.error().code == ErrorCode::refused) return usage_error(reply.error().message);
    return tl::unexpected(reply.error());
  }
  // A worker that is busy for longer takes the setting before it takes its next message.
  const Deadline for_workers = limit.at_most(std::chrono::seconds(3));
  for (const protocol::Call& call : sent.of_workers) std::ignore = driver().await(call, for_workers);
  return {};
}

Result<void> Context::change(Setting setting, const std::function<void(protocol::BrowserContext&)>& edit) {
  driver().locked([&] { edit(*state_); });
  return apply(setting);
}

Result<void> Context::check_patches(bool keeps) {
  const auto reason =
      driver().locked([&] { return keeps ? state_->failed_patch : std::exchange(state_->failed_patch, {}); });
  if (reason) return failure(*reason);
  return {};
}

Deadline Context::deadline(std::optional<Duration> within) const {
  return {within.value_or(options_.timeout), options_.cancellation};
}

void Context::emit(std::optional<StepFinished> event) {
  const auto notes = driver().locked([&] { return std::exchange(state_->notes, {}); });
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
