#include "grammar/characters.hpp"

#include <utf8proc.h>

#include <array>

namespace hag::grammar {

Character first_character(std::string_view text) {
  if (!text.empty() && static_cast<unsigned char>(text[0]) < 0x80) return {static_cast<char32_t>(text[0]), 1};
  utf8proc_int32_t code = 0;
  const auto size = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                     static_cast<utf8proc_ssize_t>(text.size()), &code);
  if (size < 0) return {0xfffd, 1, false};
  return {static_cast<char32_t>(code), static_cast<size_t>(size)};
}

std::string encode_character(char32_t code) {
  const auto point = static_cast<utf8proc_int32_t>(code);
  if (!utf8proc_codepoint_valid(point)) return "";
  std::array<utf8proc_uint8_t, 4> bytes{};
  return {bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data())};
}

std::string_view leading_word(std::string_view text) {
  size_t size = 0;
  while (size < text.size()) {
    const char c = text[size];
    if ((c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || (size > 0 && c >= '0' && c <= '9')) {
      ++size;
      continue;
    }
    if (static_cast<unsigned char>(c) < 0x80) break;
    const Character next = first_character(text.substr(size));
    const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(next.code));
    const utf8proc_category_t last_allowed = size == 0 ? UTF8PROC_CATEGORY_LO : UTF8PROC_CATEGORY_ND;
    if (category < UTF8PROC_CATEGORY_LU || category > last_allowed) break;
    size += next.size;
  }
  return text.substr(0, size);
}

}  // namespace hag::grammar
