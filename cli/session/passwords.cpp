#include "cli/session/passwords.hpp"

#include <algorithm>

#include "runtime/browser/observe.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

// The operands of fill, type and press.
struct Entered {
  size_t text_at = 0;
  std::string text;  // Empty if the step enters none.
  Value target;      // Null for whatever has the focus.
};

Entered entered_by(const Step& step) {
  const bool fills = step.verb == "fill";
  if (!fills && step.verb != "type" && step.verb != "press") return {};
  const auto operand = [&](size_t at) { return at < step.operands.size() ? step.operands[at] : Value(); };
  Entered entered{fills ? 1U : 0U, operand(fills ? 1 : 0).text_or_empty(), operand(fills ? 0 : 1)};
  if (step.verb == "press" && !includes(entered.text, Pattern{R"(^(Shift\+)?(.|Space|Key[A-Z]|Digit\d)$)"}))
    return {};
  return entered;
}

// It does not wait: a field that comes later is known by its fingerprint.
bool is_password_field(Page& page, const Value& target) {
  const Deadline now(Duration(100), page.options().cancellation);
  Result<Value> seen = browser::observe(
      page, target.is_null() ? std::nullopt : std::optional(target.as_locator()), "takesPassword", {}, now);
  while (seen && seen->is(Value::Type::text))
    seen = browser::observe_frame(page, referenced(seen->as_text()), "takesPassword", {}, now);
  return seen && seen->is_true();
}

}  // namespace

std::string password_entered_by(Page& page, Step step) {
  if (std::ranges::any_of(step.operands, &Value::is_secret)) return "";
  for (Value& operand : step.operands) {
    if (operand.is(Value::Type::number)) operand = format_number(operand.as_number());
  }
  const Entered entered = entered_by(step);
  if (entered.text.empty() || !is_password_field(page, entered.target)) return "";
  // A key's name, such as Digit1, stands for one character.
  return step.verb == "press" ? entered.text.substr(entered.text.size() - 1) : entered.text;
}

Step Passwords::before_step(Page& page, const Step& step) {
  const Entered entered = entered_by(step);
  is_entering_ = !entered.text.empty() && is_password_field(page, entered.target);
  return marked(step);
}

Step Passwords::after_step(const Step& step, const browser::HealRequests& heals) {
  const Entered entered = entered_by(step);
  for (const auto& [at, heal] : heals)
    is_entering_ |=
        !entered.text.empty() && heal.descriptor && heal.descriptor->fingerprint["role"] == "password";
  const std::optional<Value> before = std::exchange(field_, std::nullopt);
  if (!is_entering_) return step;
  const bool goes_on =
      step.verb != "fill" && before && (entered.target.is_null() || entered.target == *before);
  if (!goes_on) typed_.emplace_back();
  typed_.back() += entered.text;
  if (step.verb != "fill") field_ = goes_on ? *before : entered.target;
  return marked(step);
}

void Passwords::hide_all(const Secrets& secrets) {
  for (std::string& password : std::exchange(typed_, {})) secrets.add("", std::move(password));
  field_.reset();
}

Step Passwords::marked(Step step) const {
  if (is_entering_) step.operands[entered_by(step).text_at].mark_secret();
  return step;
}

}  // namespace hag::cli::shell
