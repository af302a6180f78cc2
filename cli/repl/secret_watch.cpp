#include "cli/repl/secret_watch.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/session/passwords.hpp"

namespace hag::cli::repl {

// With no name, none of them is offered to a model.
SecretWatch::SecretWatch(interpreter::Redactor& redactor, const interpreter::Inputs& inputs)
    : redactor_(redactor) {
  for (const auto& secret : inputs.secrets) learn(secret.second);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (assignment.starts_with("HAG_SECRET_"))
      learn(std::string(assignment.substr(assignment.find('=') + 1)));
  }
}

void SecretWatch::before_step(Page& page, const Step& step, browser::HealRequests& /*recalls*/) {
  look_at(page, step);
}

// The field may have come only while the step waited. The focus, though, may have moved on by now.
void SecretWatch::after_step(Page& page, const Step& step, const browser::HealRequests& /*recalls*/) {
  if (std::ranges::any_of(step.operands, [](const Value& one) { return one.is(Value::Type::locator); }))
    look_at(page, step);
}

void SecretWatch::look_at(Page& page, const Step& step) {
  const std::string password = shell::password_entered_by(page, step);
  if (password.size() >= shell::shortest_masked_password) {
    learn(password);
    entered_.push_back({step.place.line, step.place.column, password});
  } else if (!password.empty()) {
    has_seen_keystrokes_ = true;
  }
}

void SecretWatch::learn(const std::string& secret) {
  redactor_.declared("", secret);
  learnt_.insert(secret);
}

}  // namespace hag::cli::repl
