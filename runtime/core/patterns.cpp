#include "runtime/core/patterns.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <unordered_map>

#include "runtime/core/text.hpp"

namespace hag {
namespace {

std::string source_with_flags(const Pattern& pattern) {
  return (pattern.flags.empty() ? "" : "(?" + pattern.flags + ")") + pattern.source;
}

}  // namespace

Result<std::shared_ptr<const RE2>> compile(const Pattern& pattern) {
  if (pattern.flags.find_first_not_of("ims") != std::string::npos) {
    return usage_error(fmt::format("a pattern cannot have the flags `{}`", pattern.flags),
                       {"the flags are i, m and s; `replace` and `split` use every match without a g"});
  }
  // A script can make a pattern for each row of a table.
  constexpr size_t most_remembered = 1000;
  thread_local std::unordered_map<std::string, std::shared_ptr<const RE2>> remembered;
  if (remembered.size() >= most_remembered) remembered.clear();
  const std::string source = source_with_flags(pattern);
  std::shared_ptr<const RE2>& expression = remembered[source];
  if (!expression) expression = std::make_shared<const RE2>(source, RE2::Quiet);
  if (expression->ok()) return expression;
  return usage_error(
      "this pattern cannot be used: " + expression->error(),
      {"patterns have the syntax that RE2 and JavaScript share: no lookaround or backreferences"});
}

Result<bool> has_match(std::string_view text, const Pattern& pattern) {
  const auto expression = HAG_TRY(compile(pattern));
  return RE2::PartialMatch({text.data(), text.size()}, *expression);
}

bool includes(std::string_view haystack, const Text& wanted) {
  const auto* pattern = std::get_if<Pattern>(&wanted);
  if (pattern == nullptr) return haystack.find(std::get<std::string>(wanted)) != std::string_view::npos;
  // Not by `compile`: a static Browser handles its last events after the thread's memory of patterns is gone.
  return RE2::PartialMatch({haystack.data(), haystack.size()}, RE2(source_with_flags(*pattern), RE2::Quiet));
}

Result<std::string_view> for_each_match(std::string_view text, const Text& wanted,
                                        const std::function<Result<void>(std::string_view, Groups)>& visit) {
  const auto* plain = std::get_if<std::string>(&wanted);
  std::shared_ptr<const RE2> pattern;
  if (plain == nullptr) pattern = HAG_TRY(compile(std::get<Pattern>(wanted)));
  std::vector<re2::StringPiece> pieces(pattern ? static_cast<size_t>(pattern->NumberOfCapturingGroups()) + 1
                                               : 1);
  std::vector<std::string_view> groups(pieces.size());
  size_t done = 0;
  for (size_t from = 0; from <= text.size();) {
    if (plain != nullptr) {
      const size_t found = text.find(*plain, from);
      if (found == std::string_view::npos) break;
      groups[0] = text.substr(found, plain->size());
    } else {
      if (!pattern->Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, pieces.data(),
                          static_cast<int>(pieces.size()))) {
        break;
      }
      for (size_t at = 0; at < pieces.size(); ++at) groups[at] = {pieces[at].data(), pieces[at].size()};
    }
    const auto begin = static_cast<size_t>(groups[0].data() - text.data());
    HAG_TRY(visit(text.substr(done, begin - done), groups));
    done = begin + groups[0].size();
    from = groups[0].empty() ? end_of_code_point(text, done) : done;
  }
  return text.substr(done);
}

std::string with_groups(std::string_view replacement, Groups groups) {
  std::string result;
  for (size_t at = 0; at < replacement.size(); ++at) {
    const auto group = static_cast<size_t>(at + 1 < replacement.size() ? replacement[at + 1] - '0' : 0);
    if (replacement[at] == '$' && group >= 1 && group <= 9 && group < groups.size()) {
      result += groups[group];
      ++at;
    } else {
      result += replacement[at];
    }
  }
  return result;
}

}  // namespace hag
