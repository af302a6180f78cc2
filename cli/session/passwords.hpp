// Notices what steps type into password fields, so that it can be hidden like any other secret.
#pragma once

#include "runtime/browser/context/heal_request.hpp"

namespace hag::cli::shell {

// A shorter one is in other texts by chance.
inline constexpr size_t shortest_masked_password = 4;

// What the step puts into a password field, unless that is marked as a secret already. Else "".
std::string password_entered_by(Page& page, Step step);

class Passwords {
 public:
  // Both give the step with its text marked as a secret, if it goes into such a field.
  Step before_step(Page& page, const Step& step);
  Step after_step(const Step& step, const browser::HealRequests& heals);

  // Comes when the typing is over: a password may come key by key, and one key must not become a secret.
  void hide_all(const Secrets& secrets);

 private:
  Step marked(Step step) const;

  bool is_entering_ = false;    // Of the step that is under way.
  std::optional<Value> field_;  // The target of the last step, if more of its password may follow.
  std::vector<std::string> typed_;
};

}  // namespace hag::cli::shell
