#include "interpreter/check/warnings/warnings.hpp"

#include <algorithm>

#include "interpreter/check/warnings/allowances.hpp"
#include "interpreter/check/warnings/rules.hpp"

namespace hag::interpreter {

std::vector<Warning> find_warnings(const Module& module, bool is_imported) {
  Findings findings{module, is_imported};
  warn_of_passwords(findings);
  const bool has_password = !findings.warnings.empty();
  warn_of_flakiness(findings);
  warn_of_names(findings);
  warn_of_changes(findings);

  std::vector<Warning> warnings = std::move(findings.warnings);
  const Allowances allowances(module.script);
  std::erase_if(warnings, [&](const Warning& warning) { return allowances.covers(warning); });
  // Any line may repeat the password.
  for (Warning& warning : warnings) warning.shows_line = !has_password;
  std::ranges::stable_sort(warnings, {}, [](const Warning& warning) { return warning.span.begin; });
  return warnings;
}

}  // namespace hag::interpreter
