#include "runtime/core/text.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <cstring>

namespace hag {
namespace {

bool continues_code_point(unsigned char byte) {
  return (byte & 0xc0) == 0x80;
}

// Swapping two neighbours counts as one edit.
size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::vector<size_t>> cost(a.size() + 1, std::vector<size_t>(b.size() + 1));
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        cost[i][j] = i + j;
        continue;
      }
      cost[i][j] = std::min(
          {cost[i - 1][j] + 1, cost[i][j - 1] + 1, cost[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        cost[i][j] = std::min(cost[i][j], cost[i - 2][j - 2] + 1);
      }
    }
  }
  return cost[a.size()][b.size()];
}

}  // namespace

std::string quote(std::string_view text) {
  std::string literal = "\"";
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') {
      literal += "\\n";
    } else if (c == '\t') {
      literal += "\\t";
    } else if (static_cast<unsigned char>(c) < 0x20 || c == 0x7f) {
      literal += fmt::format("\\u{{{:x}}}", static_cast<int>(c));
    } else {
      if (c == '"' || c == '\\' || text.substr(at, 2) == "${") literal += '\\';
      literal += c;
    }
  }
  return literal + '"';
}

std::string format_number(double number) {
  if (std::trunc(number) == number && std::abs(number) < 0x1p63)
    return std::to_string(static_cast<std::int64_t>(number));
  if (std::trunc(number) == number && std::abs(number) < 1e21) return fmt::format("{:.0f}", number);
  return fmt::format("{}", number);
}

std::string counted(size_t count, std::string_view noun, std::string_view plural) {
  if (count != 1 && !plural.empty()) return fmt::format("{} {}", count, plural);
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string_view trimmed(std::string_view text) {
  const auto is_visible_ascii = [](char c) { return c > ' ' && c <= '~'; };
  if (text.empty() || (is_visible_ascii(text.front()) && is_visible_ascii(text.back()))) return text;
  static const RE2 leading(R"([\pZ\t-\r\x85\x{feff}]*)");
  re2::StringPiece rest(text.data(), text.size());
  RE2::Consume(&rest, leading);
  text.remove_prefix(text.size() - rest.size());
  // Anchored at the end, so RE2 reads backwards and stops at the first other character.
  static const RE2 trailing(R"([\pZ\t-\r\x85\x{feff}]+$)");
  if (re2::StringPiece end; trailing.Match(rest, 0, rest.size(), RE2::UNANCHORED, &end, 1))
    text.remove_suffix(end.size());
  return text;
}

std::string lower_ascii(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return lower;
}

size_t end_of_code_point(std::string_view text, size_t start) {
  size_t end = start + 1;
  while (end < text.size() && continues_code_point(text[end])) ++end;
  return end;
}

size_t count_code_points(std::string_view text) {
  size_t count = text.size();
  // Eight bytes at a time: those that continue a code point start with the bits 10.
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    constexpr std::uint64_t ones = 0x0101010101010101U;
    count -= ((word >> 7U) & ~(word >> 6U) & ones) * ones >> 56U;  // The product adds up the bytes.
  }
  return count - static_cast<size_t>(std::ranges::count_if(text, continues_code_point));
}

std::string_view after_code_points(std::string_view text, size_t count) {
  // A code point has a byte at least, so `count` bytes never go too far.
  while (count > 0 && !text.empty()) {
    const size_t bytes = std::min(end_of_code_point(text, count - 1), text.size());
    count -= count_code_points(text.substr(0, bytes));
    text.remove_prefix(bytes);
  }
  return text;
}

std::vector<std::string_view> code_points(std::string_view text) {
  std::vector<std::string_view> points;
  for (size_t start = 0; start < text.size(); start += points.back().size())
    points.push_back(text.substr(start, end_of_code_point(text, start) - start));
  return points;
}

Result<void> check_text_size(size_t bytes) {
  constexpr size_t most_mebibytes = 256;
  if (bytes <= most_mebibytes << 20) return {};
  return usage_error(fmt::format("this text would be over {} MiB", most_mebibytes));
}

std::optional<std::string> nearest(std::string_view word, const std::vector<std::string>& candidates) {
  constexpr size_t longest_word = 100;
  if (word.size() > longest_word) return std::nullopt;
  const std::string lower = lower_ascii(word);
  size_t best_distance = std::max<size_t>(1, word.size() / 3) + 1;
  std::optional<std::string> best;
  for (const std::string& candidate : candidates) {
    if (candidate.size() > word.size() + best_distance) continue;
    const size_t distance = edit_distance(lower, lower_ascii(candidate));
    if (distance < best_distance && distance < std::max(word.size(), candidate.size())) {
      best_distance = distance;
      best = candidate;
    }
  }
  return best;
}

std::vector<std::string> did_you_mean(std::string_view word, const std::vector<std::string>& candidates) {
  if (const auto best = nearest(word, candidates)) return {fmt::format("did you mean `{}`?", *best)};
  return {};
}

std::string to_base64(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::string from_base64(std::string_view text) {
  std::string bytes(text.size() / 4 * 3 + 3, '\0');
  const int count =
      EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()),
                      reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
  const auto padding = static_cast<int>(text.size() - (text.find_last_not_of('=') + 1));
  bytes.resize(static_cast<size_t>(std::max(0, count - padding)));
  return bytes;
}

}  // namespace hag
