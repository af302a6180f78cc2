#include "runtime/browser/logbook.hpp"

namespace hag::browser {

Logbook::Logbook(Page& page, bool wants_dom)
    : instance_(page.context().instance().shared_from_this()), state_(page.context().shared_state()) {
  keep_logs(page, {.console = true, .network = true});
  if (!wants_dom || instance_->options().stealth || !instance_->capabilities().has_layout) return;
  recorder_ = instance_->driver().record_dom(*state_);
  // So that the images of a document can still be had after it has gone.
  if (recorder_ && !std::exchange(page.context().keeps_bodies, true))
    instance_->driver().apply(*state_, Setting::lasting_bodies);
}

std::string Logbook::end_step(Page& page, size_t step) {
  return ask_for_snapshot(page, step, std::nullopt);
}

std::string Logbook::take_last_snapshot(Page& page, size_t step) {
  const Duration limit = page.context().is_hung ? Duration(100) : Duration(3000);
  return ask_for_snapshot(page, step, Deadline(limit, page.options().cancellation));
}

std::string Logbook::ask_for_snapshot(Page& page, size_t step, const std::optional<Deadline>& wait) {
  protocol::Driver& driver = instance_->driver();
  if (!recorder_ || driver.locked([&] { return state_->tabs.empty(); })) return "";
  const TabPtr tab = page.context().tab().value_or(nullptr);
  if (!tab) return "";
  const Calls calls = driver.locked([&] { return recorder_->end_step(*tab, step, wait.has_value()); });
  if (!wait) return tab->id;
  for (const protocol::Call& call : calls) std::ignore = driver.await(call, *wait);
  return tab->id;
}

void Logbook::fetch_resources(const Deadline& deadline) {
  if (!recorder_) return;
  protocol::Driver& driver = instance_->driver();
  for (const protocol::Call& call : driver.locked([&] { return recorder_->fetch_resources(); }))
    std::ignore = driver.await(call, deadline);
}

Logbook::Contents Logbook::take() {
  return instance_->driver().locked([&] {
    const protocol::Logs& logs = *state_->logs;
    Contents contents{.console = {logs.console.begin(), logs.console.end()}};
    for (const protocol::Logs::Entry& entry : logs.network) contents.network.push_back(*entry);
    if (recorder_) contents.dom = std::exchange(recorder_->log, {});
    return contents;
  });
}

}  // namespace hag::browser
