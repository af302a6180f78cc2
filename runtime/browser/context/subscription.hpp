// Keeps an observer on a context, from its construction to its destruction.
#pragma once

#include "runtime/browser/context/context.hpp"
#include "runtime/protocol/cdp/observer.hpp"

namespace hag::browser {

// Once the destructor has returned, no handler is running or will run. It may outlive the page.
class Subscription {
 public:
  Subscription(Context& context, cdp::Observer observer);
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;
  ~Subscription();

 private:
  std::shared_ptr<Instance> instance_;
  std::shared_ptr<cdp::BrowserContext> profile_;
  std::shared_ptr<cdp::Observer> observer_;
};

}  // namespace hag::browser
