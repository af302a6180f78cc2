// A browser with no Chromium: a list of elements behind protocol::Driver, for testing policy in milliseconds.
#pragma once

#include <functional>
#include <hag/browser.hpp>
#include <memory>
#include <mutex>

#include "runtime/protocol/driver.hpp"

namespace hag::test {

struct FakeElement {
  Locator locator;  // It matches this one alone, and its reference: e1 for the first in the list.
  std::string text;
  std::string value;
  // Two are the same control if these are equal. If null, it is made from the locator.
  Value fingerprint;
  bool is_password = false;
  std::function<void()> on_click;  // It may change the site.
};

// What all pages of a FakeBrowser show, and what was done to them. Change it between steps, or in a callback.
struct FakeSite {
  std::vector<FakeElement> elements;
  // Such as `open https://shop.test/`, `click button "Pay"` and `enter "Ada" into label "Name"`.
  std::vector<std::string> log;
  int contexts_opened = 0;

  // Comes before each call of the page script, with the name of its operation in runtime/injected/main.ts. An
  // error is what the call ends with.
  std::function<Result<void>(const std::string& operation)> on_call;
  // Likewise for Driver::apply.
  std::function<Result<void>(protocol::Setting setting)> on_apply;
  protocol::Capabilities capabilities;

  FakeElement& at(const Locator& locator);
  void remove(const Locator& locator);

  std::recursive_mutex mutex;  // Held by the fake while it uses the rest.
};

// It can open, click, fill, type, press, read, take a snapshot and heal. Anything else is a usage error.
class FakeBrowser {
 public:
  FakeSite& site() { return *site_; }
  Browser start() const;
  // In a browser of its own. Steps have 100 ms unless `options` is given.
  Page new_page(PageOptions options = {.timeout = Duration(100)}) const;

 private:
  std::shared_ptr<FakeSite> site_ = std::make_shared<FakeSite>();
};

}  // namespace hag::test
