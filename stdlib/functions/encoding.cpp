#include "stdlib/functions/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/characters.hpp"
#include "grammar/source.hpp"
#include "runtime/core/encoding.hpp"
#include "runtime/core/files.hpp"

namespace hag::stdlib {

Result<Value> as_decoded_text(std::string bytes, std::string_view function) {
  for (std::string_view rest = bytes; !rest.empty();) {
    const grammar::Character next = grammar::first_character(rest);
    if (!next.is_valid) return failure(fmt::format("what `{}` decodes is not UTF-8 text", function));
    rest.remove_prefix(next.size);
  }
  return bytes;
}

Result<std::string> read_text_file(const std::filesystem::path& path, const std::string& encoding) {
  std::string text = HAG_TRY(to_utf8(HAG_TRY(read_file(path)), encoding));
  if (text.starts_with(grammar::byte_order_mark)) text.erase(0, grammar::byte_order_mark.size());
  for (std::string_view rest = text; !rest.empty();) {
    const grammar::Character next = grammar::first_character(rest);
    if (!next.is_valid || next.code == 0) {
      const auto line = std::count(std::as_const(text).data(), rest.data(), '\n') + 1;
      if (!encoding.empty()) return failure(fmt::format("{} is not {} text", path.string(), encoding));
      return failure(fmt::format("{} is not UTF-8 text (see line {})", path.string(), line),
                     {"save it as UTF-8"});
    }
    rest.remove_prefix(next.size);
  }
  return text;
}

}  // namespace hag::stdlib
