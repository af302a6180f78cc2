#include "runtime/core/patterns.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <array>
#include <unordered_map>

#include "runtime/core/pattern_syntax.hpp"
#include "runtime/core/text.hpp"

namespace hag {
namespace {

// RE2 works on bytes, so \B would also match inside a character.
bool find_match(const RE2& expression, std::string_view text, size_t from,
                std::span<re2::StringPiece> groups) {
  while (expression.Match({text.data(), text.size()}, from, text.size(), RE2::UNANCHORED, groups.data(),
                          static_cast<int>(groups.size()))) {
    from = static_cast<size_t>(groups[0].data() - text.data());
    if (from == text.size() || (static_cast<unsigned char>(text[from++]) & 0xc0U) != 0x80) return true;
  }
  return false;
}

bool is_matched(const RE2& expression, std::string_view text) {
  if (expression.pattern().find("\\B") == std::string::npos)
    return RE2::PartialMatch({text.data(), text.size()}, expression);
  std::array<re2::StringPiece, 1> whole;
  return find_match(expression, text, 0, whole);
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
  std::shared_ptr<const RE2>& expression = remembered[pattern.flags + "/" + pattern.source];
  if (!expression) expression = std::make_shared<const RE2>(HAG_TRY(translate(pattern)).re2, RE2::Quiet);
  if (expression->ok()) return expression;
  // In the terms of the pattern as it was written, where that has the mistake too.
  const RE2 written(pattern.source, RE2::Quiet);
  return usage_error(
      "this pattern cannot be used: " + (written.ok() ? *expression : written).error(),
      {"patterns have the syntax that RE2 and JavaScript share: no lookaround or backreferences"});
}

Result<bool> has_match(std::string_view text, const Pattern& pattern) {
  const auto expression = HAG_TRY(compile(pattern));
  return is_matched(*expression, text);
}

bool includes(std::string_view haystack, const Text& wanted) {
  const auto* pattern = std::get_if<Pattern>(&wanted);
  if (pattern == nullptr) return haystack.find(std::get<std::string>(wanted)) != std::string_view::npos;
  // Not by `compile`: a static Browser handles its last events after the thread's memory of patterns is gone.
  return is_matched(RE2(re2_source(*pattern), RE2::Quiet), haystack);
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
      if (!find_match(*pattern, text, from, pieces)) break;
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
