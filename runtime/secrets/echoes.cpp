#include "runtime/secrets/echoes.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cstring>
#include <optional>
#include <set>
#include <tuple>
#include "runtime/secrets/lengths.hpp"

namespace hag {
namespace {

constexpr int max_escape_layers = 3;

// The start of some text, spelled another way.
struct Respelling {
  size_t length = 0;
  std::string bytes;
};

using Speller = std::optional<Respelling> (*)(std::string_view rest);

// A text made from the original, with the part of the original that each byte came from.
struct Reading {
  std::string text;
  std::vector<std::pair<size_t, size_t>> sources;  // Empty for the original itself.

  std::pair<size_t, size_t> source_of(size_t begin, size_t end) const {
    return sources.empty() ? std::pair(begin, end) : std::pair(sources[begin].first, sources[end - 1].second);
  }
};

std::string encode_point(int point) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data())};
}

std::optional<int> digits_at(std::string_view text, size_t at, size_t count, int base = 16) {
  if (at + count > text.size()) return std::nullopt;
  const std::string_view digits = text.substr(at, count);
  unsigned number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error != std::errc() || end != digits.end() || number > 0x10ffff) return std::nullopt;
  return static_cast<int>(number);
}

std::optional<Respelling> percent_escape(std::string_view rest) {
  // JavaScript's `escape` writes these.
  if (const auto unit = rest.starts_with("%u") ? digits_at(rest, 2, 4) : std::nullopt)
    return Respelling{6, encode_point(*unit)};
  const auto byte = rest[0] == '%' ? digits_at(rest, 1, 2) : std::nullopt;
  if (!byte) return std::nullopt;
  return Respelling{3, std::string(1, static_cast<char>(*byte))};
}

// A number of up to eight digits that starts at `at` and is ended by `closer`.
std::optional<Respelling> numbered_point(std::string_view rest, size_t at, char closer, int base) {
  const size_t count = rest.substr(at, 9).find(closer);
  const auto point = count != std::string_view::npos ? digits_at(rest, at, count, base) : std::nullopt;
  if (!point) return std::nullopt;
  return Respelling{at + count + 1, encode_point(*point)};
}

std::optional<Respelling> backslash_escape(std::string_view rest) {
  if (rest[0] != '\\' || rest.size() < 2) return std::nullopt;
  constexpr std::string_view written = "\"'\\/$bfnrt";
  constexpr std::string_view meant = "\"'\\/$\b\f\n\r\t";
  if (const size_t at = written.find(rest[1]); at != std::string_view::npos) {
    return Respelling{2, std::string(1, meant[at])};
  }
  if (rest.starts_with("\\u{")) return numbered_point(rest, 3, '}', 16);
  const size_t count = rest[1] == 'u' ? 4 : 2;
  const auto unit = rest[1] == 'u' || rest[1] == 'x' ? digits_at(rest, 2, count) : std::nullopt;
  if (!unit) return std::nullopt;
  const bool starts_pair = *unit >> 10 == 0x36 && rest.substr(6).starts_with("\\u");
  if (const auto low = starts_pair ? digits_at(rest, 8, 4) : std::nullopt) {
    return Respelling{12, encode_point(0x10000 + ((*unit & 0x3ff) << 10) + (*low & 0x3ff))};
  }
  return Respelling{2 + count, encode_point(*unit)};
}

// The names that servers write: those of HTML's own syntax, and of the Latin-1 letters from U+00E0.
constexpr std::array<std::pair<std::string_view, int>, 12> html_signs = {{{"amp", '&'},
                                                                          {"lt", '<'},
                                                                          {"gt", '>'},
                                                                          {"quot", '"'},
                                                                          {"apos", '\''},
                                                                          {"nbsp", 0xa0},
                                                                          {"pound", 0xa3},
                                                                          {"yen", 0xa5},
                                                                          {"sect", 0xa7},
                                                                          {"deg", 0xb0},
                                                                          {"szlig", 0xdf},
                                                                          {"euro", 0x20ac}}};
constexpr std::array<std::string_view, 32> html_letters = {
    "agrave", "aacute", "acirc",  "atilde", "auml",   "aring",  "aelig", "ccedil",
    "egrave", "eacute", "ecirc",  "euml",   "igrave", "iacute", "icirc", "iuml",
    "eth",    "ntilde", "ograve", "oacute", "ocirc",  "otilde", "ouml",  "divide",
    "oslash", "ugrave", "uacute", "ucirc",  "uuml",   "yacute", "thorn", "yuml"};

std::optional<Respelling> html_escape(std::string_view rest) {
  if (rest[0] != '&') return std::nullopt;
  if (rest.starts_with("&#x") || rest.starts_with("&#X")) return numbered_point(rest, 3, ';', 16);
  if (rest.starts_with("&#")) return numbered_point(rest, 2, ';', 10);
  const size_t end = rest.substr(0, 8).find(';');
  if (end == std::string_view::npos || end < 3) return std::nullopt;
  std::string name(rest.substr(1, end - 1));
  const bool is_capital = (name[0] & ' ') == 0;
  for (char& letter : name) letter |= ' ';
  for (const auto& [sign, point] : html_signs) {
    if (sign == name) return Respelling{end + 1, encode_point(point)};
  }
  const auto* const letter = std::ranges::find(html_letters, name);
  if (letter == html_letters.end()) return std::nullopt;
  return Respelling{
      end + 1, encode_point((is_capital ? 0xc0 : 0xe0) + static_cast<int>(letter - html_letters.begin()))};
}

// The length of a tag such as <b> or </mark> at the start, with which a page may split a word; or 0.
size_t inline_tag_length(std::string_view rest) {
  constexpr std::array<std::string_view, 12> names = {"b",    "i",     "u",   "em",  "strong", "mark",
                                                      "span", "small", "sup", "sub", "code",   "wbr"};
  const size_t end = rest.substr(0, sizeof "</strong").find('>');
  if (end == std::string_view::npos) return 0;
  const size_t start = rest[1] == '/' ? 2 : 1;
  return std::ranges::count(names, rest.substr(start, end - start)) > 0 ? end + 1 : 0;
}

// Drops case, accents, spacing and such tags. A plus sign is how a form writes a space, and CSV doubles
// quotes.
std::optional<Respelling> folded_point(std::string_view rest) {
  if (const size_t length = rest[0] == '<' ? inline_tag_length(rest) : 0; length > 0)
    return Respelling{length, ""};
  if (const auto byte = static_cast<unsigned char>(rest[0]); byte < 0x80) {
    if (byte <= ' ' || byte == '+' || byte == '"') return Respelling{1, ""};
    return Respelling{1, std::string(1, static_cast<char>(byte >= 'A' && byte <= 'Z' ? byte | ' ' : byte))};
  }
  utf8proc_int32_t point = 0;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(rest.data()),
                                       static_cast<utf8proc_ssize_t>(rest.size()), &point);
  if (length < 0) return std::nullopt;
  constexpr auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_CASEFOLD | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_IGNORE | UTF8PROC_STRIPMARK);
  std::array<utf8proc_int32_t, 20> points{};
  const auto count = utf8proc_decompose_char(point, points.data(), points.size(), options, nullptr);
  Respelling folded{static_cast<size_t>(length), ""};
  for (const int part : std::span(points).first(static_cast<size_t>(std::max<utf8proc_ssize_t>(count, 0)))) {
    if (part != ' ') folded.bytes += encode_point(part);
  }
  return folded;
}

Reading respell(const Reading& reading, Speller speller) {
  const std::string_view text = reading.text;
  Reading next;
  next.sources.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const Respelling piece = speller(text.substr(at)).value_or(Respelling{1, std::string(1, text[at])});
    next.text += piece.bytes;
    next.sources.resize(next.text.size(), reading.source_of(at, at + piece.length));
    at += piece.length;
  }
  return next;
}

using Stretches = std::vector<std::pair<size_t, size_t>>;

// Knuth, Morris and Pratt's search, which stays linear where matches overlap.
Stretches matches_in(std::string_view text, std::string_view word) {
  if (word.empty() || ::memmem(text.data(), text.size(), word.data(), word.size()) == nullptr) return {};
  std::vector<size_t> border(word.size() + 1);
  const auto advance = [&](size_t matched, char next) {
    while (matched > 0 && (matched == word.size() || word[matched] != next)) matched = border[matched];
    return word[matched] == next ? matched + 1 : 0;
  };
  for (size_t at = 1; at < word.size(); ++at) border[at + 1] = advance(border[at], word[at]);
  Stretches found;
  size_t matched = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    matched = advance(matched, text[at]);
    if (matched == word.size()) found.emplace_back(at + 1 - matched, at + 1);
  }
  return found;
}

// The character at each end, and the padding, also hold some bits of the secret.
Stretches with_base64_edges(std::string_view text, Stretches found) {
  const auto is_digit = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '+' || c == '/' || c == '-' || c == '_';
  };
  for (auto& [begin, end] : found) {
    if (begin > 0 && is_digit(text[begin - 1])) --begin;
    if (end < text.size() && is_digit(text[end])) ++end;
    for (int padding = 0; padding < 2 && end < text.size() && text[end] == '='; ++padding) ++end;
  }
  return found;
}

void add_echoes(const Reading& reading, std::span<const Sought> sought, std::vector<Echo>& echoes) {
  const Reading folded = respell(reading, folded_point);
  const std::string& text = reading.text;
  for (size_t index = 0; index < sought.size(); ++index) {
    const auto add = [&](const Reading& searched, const Stretches& found, bool is_whole) {
      for (const auto& stretch : found) {
        const auto [begin, end] = searched.source_of(stretch.first, stretch.second);
        echoes.push_back({begin, end, index, is_whole});
      }
    };
    const Sought& one = sought[index];
    add(reading,
        one.extent() == Extent::anywhere ? matches_in(text, one.text())
                                         : copies_of_word(text, one.text(), one.extent()),
        true);
    add(folded, matches_in(folded.text, one.folded()), true);
    for (const std::string& form : one.folded_misencodings())
      add(folded, matches_in(folded.text, form), false);
    add(folded, one.folded_parts().find_in(folded.text), false);
    for (const std::string& form : one.encodings())
      add(reading, with_base64_edges(text, matches_in(text, form)), false);
    add(folded, one.encoded_parts().find_in(folded.text), false);  // Base64 may be broken into lines.
  }
}

std::string folded_text(const std::string& text) {
  return respell({text, {}}, folded_point).text;
}

}  // namespace

Sought::Sought(std::string text, Extent extent)
    : text_(std::move(text)), extent_(extent), folded_(folded_text(text_)) {
  if (folded_.size() < shortest_secret || extent != Extent::anywhere) folded_.clear();
  if (!folded_.empty())
    std::ranges::transform(misencodings(text_), std::back_inserter(folded_misencodings_), folded_text);
  if (text_.size() >= shortest_encoded_secret) encodings_ = base64_forms(text_);
  if (text_.size() <= shortest_part || text_.size() > longest_secret_with_parts) return;

  std::vector<std::string> folded_pieces;
  std::vector<std::string> encoded_pieces;
  for (const std::string& piece : private_pieces(text_)) {
    folded_pieces.push_back(folded_text(piece));
    std::ranges::transform(base64_forms(piece), std::back_inserter(encoded_pieces), folded_text);
  }
  const size_t length = std::clamp((text_.size() * 3 + 3) / 4, shortest_part, sufficient_part);
  folded_parts_ = Parts(folded_pieces, length);
  // Of that many bytes, at least so many characters are theirs alone.
  encoded_parts_ = Parts(encoded_pieces, length * 4 / 3 - 1);
}

std::vector<Echo> find_echoes(std::string_view text, std::span<const Sought> sought) {
  constexpr std::array<std::pair<char, Speller>, 3> escapes = {
      {{'%', percent_escape}, {'\\', backslash_escape}, {'&', html_escape}}};
  std::vector<Echo> echoes;
  if (sought.empty()) return echoes;

  // Each order of undoing the escapes is a reading of its own, since a secret may itself look like one.
  std::set<std::string> seen = {std::string(text)};
  std::vector<Reading> layer = {{std::string(text), {}}};
  for (int depth = 0; !layer.empty(); ++depth) {
    std::vector<Reading> below;
    for (const Reading& reading : layer) {
      add_echoes(reading, sought, echoes);
      for (const auto& [lead, speller] : escapes) {
        if (depth == max_escape_layers || reading.text.find(lead) == std::string::npos) continue;
        Reading decoded = respell(reading, speller);
        if (seen.insert(decoded.text).second) below.push_back(std::move(decoded));
      }
    }
    layer = std::move(below);
  }
  std::ranges::sort(echoes, [](const Echo& a, const Echo& b) {
    return std::tie(a.begin, b.end, b.is_whole, a.index) < std::tie(b.begin, a.end, a.is_whole, b.index);
  });
  return echoes;
}

}  // namespace hag
