#include "interpreter/warnings.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "interpreter/warnings/rules.hpp"

namespace hag::interpreter {
namespace {

// Lines, each with the name of a warning that a comment allows there.
std::set<std::pair<int, std::string>> allowed_warnings(const grammar::Script& script) {
  static const RE2 opening(R"(#\s*allow:)");
  static const RE2 listed(R"(\s*([a-z-]+),?)");
  const grammar::Source& source = *script.source;
  std::set<std::pair<int, std::string>> allowed;
  for (const grammar::Span comment : script.comments) {
    re2::StringPiece rest(source.slice(comment).data(), comment.end - comment.begin);
    if (!RE2::Consume(&rest, opening)) continue;
    const int line = source.position(comment.begin).line;
    const bool stands_alone =
        source.text().find_first_not_of(" \t", source.line(line).begin) == comment.begin;
    for (std::string name; RE2::Consume(&rest, listed, &name);)
      allowed.emplace(stands_alone ? line + 1 : line, name);
  }
  return allowed;
}

}  // namespace

std::vector<Warning> find_warnings(const Module& module) {
  Findings findings{module};
  warn_of_passwords(findings);
  const bool has_password = !findings.warnings.empty();
  warn_of_flakiness(findings);
  warn_of_names(findings);

  std::vector<Warning> warnings = std::move(findings.warnings);
  const auto allowed = allowed_warnings(module.script);
  std::erase_if(warnings, [&](const Warning& warning) {
    return !allowed.empty() &&
           allowed.contains({module.source().position(warning.span.begin).line, std::string(warning.name)});
  });
  // Any line may repeat the password.
  for (Warning& warning : warnings) warning.shows_line = !has_password;
  std::ranges::stable_sort(warnings, {}, [](const Warning& warning) { return warning.span.begin; });
  return warnings;
}

}  // namespace hag::interpreter
