#include "cli/repl/secret_watch.hpp"

#include <unistd.h>

#include <algorithm>

#include "cli/shell/passwords.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::repl {
namespace {

constexpr size_t shortest_masked_password = 4;

}  // namespace

// With no name, none of them is offered to a model.
SecretWatch::SecretWatch(interpreter::Redactor& redactor, const interpreter::Inputs& inputs)
    : redactor_(redactor) {
  for (const auto& secret : inputs.secrets) redactor.declared("", secret.second);
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view assignment = *entry;
    if (assignment.starts_with("HAG_SECRET_"))
      redactor.declared("", std::string(assignment.substr(assignment.find('=') + 1)));
  }
}

void SecretWatch::before_step(Page& page, const Step& step, browser::Recalls& /*recalls*/) {
  look_at(page, step);
}

// The field may have come only while the step waited. The focus, though, may have moved on by now.
void SecretWatch::after_step(Page& page, const Step& step, const browser::Recalls& /*recalls*/) {
  if (std::ranges::any_of(step.operands, [](const Value& one) { return one.is(Value::Type::locator); }))
    look_at(page, step);
}

void SecretWatch::look_at(Page& page, Step step) {
  if (std::ranges::any_of(step.operands, &Value::is_secret)) return;
  for (Value& operand : step.operands) {
    if (operand.is(Value::Type::number)) operand = format_number(operand.as_number());
  }
  step = shell::Passwords().before_step(page, step);
  const auto password = std::ranges::find_if(step.operands, &Value::is_secret);
  if (password == step.operands.end()) return;
  if (step.verb == "press" || password->as_text().size() < shortest_masked_password) {
    has_seen_keystrokes_ = true;
  } else {
    redactor_.declared("", password->as_text());
  }
}

}  // namespace hag::cli::repl
