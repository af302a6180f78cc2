#include "cli/lsp/words.hpp"

#include <algorithm>
#include <cctype>

#include "grammar/characters.hpp"

namespace hag::cli::lsp {

std::uint32_t line_begin(std::string_view text, size_t offset) {
  return static_cast<std::uint32_t>(text.substr(0, offset).find_last_of("\r\n") + 1);
}

std::uint32_t line_end(std::string_view text, size_t offset) {
  return static_cast<std::uint32_t>(std::min(text.find_first_of("\r\n", offset), text.size()));
}

std::uint32_t end_of_code(std::string_view text, size_t offset) {
  return static_cast<std::uint32_t>(text.substr(0, offset).find_last_not_of(" \t\r\n") + 1);
}

grammar::Span word_at(std::string_view text, std::uint32_t offset) {
  const auto may_be_in_word = [](unsigned char byte) {
    return byte >= 0x80 || byte == '_' || std::isalnum(byte) != 0;
  };
  std::uint32_t at = offset;
  while (at > 0 && may_be_in_word(static_cast<unsigned char>(text[at - 1]))) --at;
  while (at <= offset && at < text.size()) {
    const auto size = static_cast<std::uint32_t>(grammar::leading_word(text.substr(at)).size());
    if (size > 0 && at + size >= offset) return {at, at + size};
    at += size > 0 ? size : static_cast<std::uint32_t>(grammar::first_character(text.substr(at)).size);
  }
  return {offset, offset};
}

grammar::Span word_before(std::string_view text, std::uint32_t offset) {
  const std::string_view before = text.substr(0, offset);
  const size_t end = before.ends_with('.') ? offset - 1 : before.find_last_not_of(" \t") + 1;
  return end < offset ? word_at(text, static_cast<std::uint32_t>(end)) : grammar::Span();
}

grammar::Span word_after(std::string_view text, std::uint32_t offset) {
  const size_t begin =
      text.substr(offset).starts_with('.') ? offset + 1 : text.find_first_not_of(" \t", offset);
  return offset < begin && begin < text.size() ? word_at(text, static_cast<std::uint32_t>(begin))
                                               : grammar::Span();
}

}  // namespace hag::cli::lsp
