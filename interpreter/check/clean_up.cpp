// Checks contexts and clean-up. A `clean up` runs long after it is reached, so it may use only what stays.
#include <fmt/format.h>

#include "interpreter/check/script_checker.hpp"

namespace hag::interpreter::checking {

void Checker::check_form(const Try& attempt) {
  check_block(attempt.block);
  {
    const Scopes<size_t>::Block scope(names_);
    if (!attempt.error.text.empty()) declare(attempt.error.text);
    check_block(attempt.handler);
  }
  if (!attempt.finally) return;
  // A jump out of it would drop the failure that is on its way.
  const Override setting(setting_, {.in_function = setting_.in_function, .in_finally = true});
  check_block(*attempt.finally);
}

void Checker::check_form(const Context& context) {
  check(context.name);
  if (const auto* name = context.name->as<TextLiteral>(); name != nullptr && name->value.empty())
    report(context.name->span, "a `context` needs a name that is not empty");
  if (in_session_) {
    report({span_.begin, context.name->span.end}, "a `context` cannot run inside a `session`",
           {"put the `session` inside the `context`"});
  }
  check_block(context.block);
}

void Checker::check_form(const CleanUp& clean_up) {
  if (in_session_) {
    report({span_.begin, clean_up.block.span.begin + 1},
           "a `clean up` cannot stand in a `session`, which outlasts its test",
           {"make what has to be cleaned up before the `session`"});
  }
  const Override setting(setting_, {.in_function = setting_.in_function});
  const Override floor(clean_up_floor_, names_.size());
  check_block(clean_up.block);
}

void Checker::note_use(std::string_view name, size_t rank, Span span) {
  if (rank >= clean_up_floor_ || uses_[rank].in_clean_up) return;
  uses_[rank].in_clean_up = span;
  if (uses_[rank].is_changed) report_change(name, span);
}

void Checker::note_change(const Name& name) {
  const size_t* rank = names_.find(name.text);
  if (rank == nullptr || std::exchange(uses_[*rank].is_changed, true)) return;
  if (const std::optional<Span> use = uses_[*rank].in_clean_up) report_change(name.text, *use);
}

void Checker::report_change(std::string_view name, Span use) {
  report(use, fmt::format("a `clean up` cannot use `{}`, whose value changes", name),
         {"give the value that is meant a name of its own, with `let` before the `clean up`"});
}

}  // namespace hag::interpreter::checking
