// Follows secrets through a run, and shows values without them.
//
// A value made from a secret carries a mark. Its text is also masked wherever it turns up unmarked, as it
// does when a page echoes it.
#pragma once

#include <atomic>
#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <mutex>
#include <string>
#include <unordered_map>

namespace hag::interpreter {

// May be used from several threads.
class Redactor {
 public:
  explicit Redactor(Secrets secrets) : secrets_(std::move(secrets)) {}

  const Secrets& secrets() const { return secrets_; }
  bool has_secrets() const { return has_secrets_; }

  // Each of these three gives a marked value.
  Value declared(const std::string& name, const std::string& text);
  Value computed(Value value);
  Value joined(std::string text, std::string shown);

  // Data from outside, with a mark on each text that has a secret in it.
  Value noticed(Value value);
  // The same for what a page gives, where a password that a step has typed counts too. An ordinary one may
  // be there by chance, and a mark would spread to all that is computed from it, so it is only watched for.
  Value noticed_on_page(Value value);

  // As `print` shows it.
  std::string shown(const Value& value) const;
  // As `output` shows it.
  Value masked(const Value& value) const;
  // Whether it has an ordinary password that a step has typed, once a page has given one back.
  bool may_hold_echo(const Value& value) const;

  // Whether it has a secret anywhere, marked or not, and be it in the name of a field.
  bool would_leak(const Value& value);

 private:
  bool holds_password(const Value& value) const;
  Value with_marks(Value value, std::string (*mask)(const Secrets&, std::string_view));

  Secrets secrets_;
  std::atomic<bool> has_secrets_ = false;
  std::atomic<bool> has_read_password_ = false;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, std::string> partly_shown_;  // "Bearer abc" shows as "Bearer ***".
};

}  // namespace hag::interpreter
