// Learns the secrets that no entry has declared, so that they are hidden like those that one has.
#pragma once

#include <set>

#include "cli/repl/source_redactor.hpp"
#include "interpreter/runner/inputs.hpp"
#include "runtime/browser/context/step_observer.hpp"

namespace hag::cli::repl {

// They are those that the user has given to hag, and whatever a step puts into a password field.
class SecretWatch final : public browser::StepObserver {
 public:
  SecretWatch(interpreter::Redactor& redactor, const interpreter::Inputs& inputs);

  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override;
  void on_password(const Step& step, const PasswordEntry& entry) override;

  // Whether a password field got text too short to be masked, such as one key.
  bool has_seen_keystrokes() const { return has_seen_keystrokes_; }
  bool take_keystrokes() { return std::exchange(has_seen_keystrokes_, false); }

  // The longer texts that password fields got.
  const std::vector<EnteredPassword>& entered() const { return entered_; }
  std::vector<EnteredPassword> take_entered() { return std::exchange(entered_, {}); }
  const std::set<std::string>& learnt() const { return learnt_; }

 private:
  void learn(const std::string& secret);

  interpreter::Redactor& redactor_;
  std::set<std::string> learnt_;
  std::vector<EnteredPassword> entered_;
  bool is_declared_ = false;  // The step that is under way has a secret that the script knows of.
  bool has_seen_keystrokes_ = false;
};

}  // namespace hag::cli::repl
