#include "interpreter/lock/page_guard.hpp"

#include <tuple>

#include "runtime/browser/context/guard.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::interpreter {

PageGuard::~PageGuard() {
  disarm();
}

// Watching each load has a cost, so it is done only where the policy could refuse one that the browser
// allows.
Result<void> PageGuard::arm(bool watches_typing) {
  Page& page = *evaluator_.page_in_use();
  if (!policy_) {
    const Host& host = evaluator_.host();
    const std::string url = HAG_TRY(page.url());
    policy_ = agent::Policy{host.secrets(), host.allowed_hosts, evaluator_.named_hosts()};
    policy_->start_on(url);
  }
  const agent::Policy& policy = *policy_;
  if (!has_secrets(policy.secrets) && policy.allowed_hosts.empty() && policy.local_folder.empty()) return {};
  // The first runs on another thread, so it has a copy of its own.
  browser::Guard guard{[policy](const std::string& url) { return policy.may_load(url).has_value(); }};
  if (watches_typing) {
    guard.may_enter = [this](const std::string& origin, const std::string& text) {
      // A local file gives the same origin as a sandboxed frame from anywhere.
      return policy_->may_enter(origin == "null" && aims_at_top_ ? "file://" : origin, text);
    };
  }
  is_armed_ = true;
  return browser::set_guard(page, std::move(guard));
}

void PageGuard::disarm() {
  // Setting an empty guard cannot fail.
  if (std::exchange(is_armed_, false)) std::ignore = browser::set_guard(*evaluator_.page_in_use(), {});
}

}  // namespace hag::interpreter
