#include "interpreter/patterns.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <unordered_map>

namespace hag::interpreter {

Result<const RE2*> compile(const Pattern& pattern) {
  if (pattern.flags.find_first_not_of("ims") != std::string::npos) {
    return usage_error(fmt::format("a pattern cannot have the flags `{}`", pattern.flags),
                       {"the flags are i, m and s; `replace` and `split` use every match without a g"});
  }
  // Patterns are only ever literals, so the scripts bound this cache.
  thread_local std::unordered_map<std::string, RE2> compiled;
  const std::string source = (pattern.flags.empty() ? "" : "(?" + pattern.flags + ")") + pattern.source;
  const RE2& expression = compiled.try_emplace(source, source, RE2::Quiet).first->second;
  if (expression.ok()) return &expression;
  return usage_error(
      "this pattern cannot be used: " + expression.error(),
      {"patterns have the syntax that RE2 and JavaScript share: no lookaround or backreferences"});
}

Result<bool> has_match(std::string_view text, const Pattern& pattern) {
  const RE2* expression = HAG_TRY(compile(pattern));
  return RE2::PartialMatch({text.data(), text.size()}, *expression);
}

}  // namespace hag::interpreter
