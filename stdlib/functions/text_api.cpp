// The functions of <hag/text.hpp>.
#include <fmt/format.h>
#include <re2/re2.h>
#include <utf8proc.h>

#include <array>
#include <hag/text.hpp>

#include "runtime/core/numbers.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag {

Result<double> number(std::string_view text) {
  if (const std::optional<double> found = number_in(trim(text))) return *found;
  return failure("cannot read a number from " + quote(text));
}

Result<std::string> capture(std::string_view text, const Pattern& pattern) {
  const auto expression = HAG_TRY(compile(pattern));
  std::array<re2::StringPiece, 2> groups;
  const size_t wanted = expression->NumberOfCapturingGroups() > 0 ? 1 : 0;
  if (!expression->Match({text.data(), text.size()}, 0, text.size(), RE2::UNANCHORED, groups.data(),
                         static_cast<int>(wanted) + 1))
    return failure(fmt::format("{} does not match /{}/", quote(text), pattern.source));
  return std::string(groups.at(wanted).begin(), groups.at(wanted).end());
}

Result<std::string> replace(std::string_view text, const Text& old, std::string_view replacement) {
  std::string result;
  const auto add_replacement = [&](std::string_view before, Groups groups) {
    result.append(before).append(with_groups(replacement, groups));
    return check_text_size(result.size());
  };
  const std::string_view rest = HAG_TRY(for_each_match(text, old, add_replacement));
  return std::move(result.append(rest));
}

std::string trim(std::string_view text) {
  return std::string(trimmed(text));
}

std::string lower(std::string_view text) {
  static const RE2 final_sigma(R"((\pL)Σ(\PL|$))");
  std::string written(text);
  RE2::GlobalReplace(&written, final_sigma, R"(\1ς\2)");
  std::string result;
  for (const std::string_view character : code_points(written)) {
    utf8proc_int32_t code = 0;
    std::array<utf8proc_uint8_t, 4> bytes{};
    std::ranges::copy(character.substr(0, bytes.size()), bytes.begin());
    if (utf8proc_iterate(bytes.data(), bytes.size(), &code) < 0) code = 0xfffd;
    result.append(bytes.begin(), bytes.begin() + utf8proc_encode_char(utf8proc_tolower(code), bytes.data()));
  }
  return result;
}

std::string url_encode(std::string_view text) {
  return net::percent_encode(text);
}

}  // namespace hag
