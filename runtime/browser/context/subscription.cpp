#include "runtime/browser/context/subscription.hpp"

namespace hag::browser {

Subscription::Subscription(Context& context, cdp::Observer observer)
    : instance_(context.instance().shared_from_this()),
      profile_(context.shared_profile()),
      observer_(std::make_shared<cdp::Observer>(std::move(observer))) {
  instance_->connection().locked([&] { instance_->targets().observe(*profile_, observer_); });
}

Subscription::~Subscription() {
  instance_->connection().locked([&] { std::erase(profile_->observers, observer_); });
}

}  // namespace hag::browser
