// Puts together what steps enter into password fields, however many steps that takes.
#pragma once

#include <optional>
#include <string>

namespace hag {

// What one step did to a password field.
struct PasswordEntry {
  std::string piece;     // The characters that it entered. None for a Backspace.
  std::string whole;     // With those of the steps that it goes on from.
  bool goes_on = false;  // From the step before, in the same field.
};

// One for each page. The driver tells it of every step.
class PasswordWatcher {
 public:
  PasswordEntry replace(std::string text);
  PasswordEntry append(std::string text, bool is_same_field);
  // For a Backspace. Nothing if no password is being typed there.
  std::optional<PasswordEntry> erase_last(bool is_same_field);
  // The typing is over, so that what comes next is another password.
  void finish() { typed_.clear(); }

 private:
  std::string typed_;
};

}  // namespace hag
