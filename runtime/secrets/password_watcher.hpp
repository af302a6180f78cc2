// Puts together what steps enter into password fields, however many steps that takes.
#pragma once

#include <optional>
#include <set>
#include <string>

namespace hag {

// What one step did to a password field.
struct PasswordEntry {
  std::string piece;     // The characters that it entered. None for a Backspace.
  std::string whole;     // With those of the steps that it goes on from.
  bool goes_on = false;  // From the step before, in the same field.
  // The password as far as it is known, and as it was before this step. Unlike `whole`, these go on through
  // boxes that are each filled with one character.
  std::string so_far;
  std::string before;
};

// One for each page. The driver tells it of every step.
class PasswordWatcher {
 public:
  enum class Aim {
    same_field,
    other_field,
    moved_focus,  // Another field, to which the page took the keys, as from one box of a PIN to the next.
  };

  PasswordEntry replace(std::string text);
  PasswordEntry append(std::string text, Aim aim);
  // For a Backspace. Nothing if no password is being typed there.
  std::optional<PasswordEntry> erase_last(Aim aim);
  // The typing is over, so that what comes next is another password.
  void finish();

  // Every password so far, with the one that is being typed as it stands.
  std::set<std::string> entered() const;
  // Whether the text is one of those, or a part of one.
  bool has_entered(const std::string& text) const;

 private:
  void follow(Aim aim);

  std::set<std::string> finished_;
  std::string typed_;
  std::string boxes_;
  bool was_filled_ = false;  // It was put into one field as a whole, and so cannot spread to another.
};

}  // namespace hag
