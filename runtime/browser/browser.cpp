// The public Browser.
#include <hag/browser.hpp>

#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/setup/setup.hpp"

namespace hag {

Browser::Browser(std::shared_ptr<browser::Instance> instance) : instance_(std::move(instance)) {}

Result<Browser> Browser::start(const BrowserOptions& options) {
  return Browser(HAG_TRY(browser::Instance::start(options)));
}

Result<Page> Browser::new_page(PageOptions options) const {
  std::shared_ptr<browser::Instance> instance = instance_;
  if (!instance->admit_page()) instance = HAG_TRY(browser::Instance::start(instance_->options()));
  if (!instance->capabilities().has_tabs) instance = HAG_TRY(browser::Instance::connect(instance_->host()));
  protocol::ContextPtr state = HAG_TRY(instance->take_context());
  Page page(std::make_unique<browser::Context>(instance, std::move(state), std::move(options)));
  HAG_TRY(browser::set_up(page.context()));
  return page;
}

void Browser::prepare_page() const {
  instance_->prepare_context();
}

bool Browser::is_connected() const {
  return instance_->driver().is_open();
}

}  // namespace hag
