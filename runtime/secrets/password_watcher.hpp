// Puts together what steps enter into password fields, however many steps that takes.
#pragma once

#include <hag/secrets.hpp>
#include <optional>
#include <string>

namespace hag {

// What one step did to a password field.
struct PasswordEntry {
  std::string piece;     // The characters that it entered.
  std::string whole;     // With those of the steps that it goes on from.
  bool goes_on = false;  // From the step before, in the same field.
};

// One for each page. The driver tells it of every step.
class PasswordWatcher {
 public:
  // From now on each password becomes one of these secrets, for when no script declares them.
  void hide_in(Secrets secrets) { secrets_ = std::move(secrets); }

  PasswordEntry replace(std::string text);
  PasswordEntry append(std::string text, bool is_same_field);
  // For a Backspace. Nothing if no password is being typed there.
  std::optional<PasswordEntry> erase_last(bool is_same_field);
  // The typing is over. Until then a short password is not hidden, since one key must not become a secret.
  void finish();

 private:
  std::optional<Secrets> secrets_;
  std::string typed_;
};

}  // namespace hag
