// Lets the rest of the tree link until the driver replaces this file.
#include <hag/browser.hpp>

#include "runtime/browser/guard.hpp"
#include "runtime/browser/observe.hpp"

namespace hag {
namespace browser {
class Context {};
static auto missing() {
  return unavailable("this build has no browser driver");
}
Result<void> wait_for_change(Page&, const Deadline&) {
  return missing();
}
Result<void> wait_until_settled(Page&, const Deadline&) {
  return missing();
}
Result<std::string> page_version(Page&, const Deadline&) {
  return missing();
}
Result<Value> observe(Page&, const std::optional<Locator>&, std::string_view, const Value&, const Deadline&) {
  return missing();
}
Result<Value> observe_frame(Page&, const Locator&, std::string_view, const Value&, const Deadline&) {
  return missing();
}
Result<std::string> capture_viewport(Page&, const Deadline&) {
  return missing();
}
Result<std::vector<TabSummary>> list_tabs(Page&, const Deadline&) {
  return missing();
}
Result<void> set_guard(Page&, Guard) {
  return missing();
}
}  // namespace browser
Result<Browser> Browser::start(const BrowserOptions&) {
  return browser::missing();
}
Result<Page> Browser::new_page(PageOptions) const {
  return browser::missing();
}
void Browser::prepare_page() const {}
bool Browser::is_connected() const {
  return false;
}
Page::Page(Page&&) noexcept = default;
Page& Page::operator=(Page&&) noexcept = default;
Page::~Page() = default;
Result<void> Page::perform(const Step&) {
  return browser::missing();
}
Result<Value> Page::read(const Query&) {
  return browser::missing();
}
Result<Value> Page::download(const Action&, std::optional<Duration>) {
  return browser::missing();
}
Result<Value> Page::response(const Text&, const Action&, std::optional<Duration>) {
  return browser::missing();
}
const PageOptions& Page::options() const {
  static PageOptions none;
  return none;
}
}  // namespace hag
