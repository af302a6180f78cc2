#include "cli/repl/secret_watch.hpp"

#include <algorithm>
#include "runtime/core/environment.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::cli::repl {

// With no name, none of them is offered to a model.
SecretWatch::SecretWatch(interpreter::Redactor& redactor, const interpreter::Inputs& inputs)
    : redactor_(redactor) {
  for (const auto& secret : inputs.secrets) learn(secret.second);
  for (const std::string& entry : current_environment()) {
    const std::string_view assignment = entry;
    if (assignment.starts_with("HAG_SECRET_"))
      learn(std::string(assignment.substr(assignment.find('=') + 1)));
  }
}

void SecretWatch::before_step(Page& /*page*/, const Step& step, browser::HealRequests& /*heals*/) {
  is_declared_ = std::ranges::any_of(step.operands, &Value::is_secret);
}

void SecretWatch::on_password(const Step& step, const PasswordEntry& entry) {
  if (is_declared_) return;
  if (entry.piece.size() >= shortest_secret) {
    learn(entry.piece);
    entered_.push_back({step.place.line, step.place.column, entry.piece});
  } else {
    has_seen_keystrokes_ = true;
  }
}

void SecretWatch::learn(const std::string& secret) {
  redactor_.declared("", secret);
  learnt_.insert(secret);
}

}  // namespace hag::cli::repl
