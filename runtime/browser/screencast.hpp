// Films one tab of a context at a time.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Once the destructor has returned, `on_picture` is not running and will not run. It may outlive the page.
class Screencast {
 public:
  // `on_picture` runs on the driver's thread, and must not wait.
  Screencast(Context& context, std::function<void(std::string jpeg)> on_picture);
  Screencast(const Screencast&) = delete;
  Screencast& operator=(const Screencast&) = delete;
  ~Screencast();

  // Null for none.
  void film(const TabPtr& tab);

 private:
  std::shared_ptr<Instance> instance_;
  protocol::ContextPtr state_;
  TabPtr filmed_;
};

}  // namespace hag::browser
