#include "stdlib/encoding.hpp"

#include <fmt/format.h>
#include <iconv.h>

#include <algorithm>

#include "grammar/characters.hpp"
#include "grammar/source.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::stdlib {
namespace {

Result<std::string> decoded(std::string bytes, const std::string& encoding) {
  iconv_t converter = iconv_open("UTF-8", encoding.c_str());
  // NOLINTNEXTLINE(performance-no-int-to-ptr): that is how iconv fails.
  if (converter == reinterpret_cast<iconv_t>(-1))
    return usage_error("there is no encoding " + quote(encoding));
  std::string text(bytes.size() * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  size_t in_left = bytes.size();
  size_t out_left = text.size();
  const bool converted = iconv(converter, &in, &in_left, &out, &out_left) == 0;
  iconv_close(converter);
  text.resize(text.size() - out_left);
  // The caller's check for UTF-8 then says where the trouble is.
  return converted ? text : bytes;
}

}  // namespace

Result<std::string> read_text_file(const std::filesystem::path& path, const std::string& encoding) {
  std::string text = HAG_TRY(read_file(path));
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = HAG_TRY(decoded(std::move(text), "UTF-16"));
  } else if (!encoding.empty() && !text.starts_with(grammar::byte_order_mark)) {
    text = HAG_TRY(decoded(std::move(text), encoding));
  }
  if (text.starts_with(grammar::byte_order_mark)) text.erase(0, grammar::byte_order_mark.size());
  for (std::string_view rest = text; !rest.empty();) {
    const grammar::Character next = grammar::first_character(rest);
    if (!next.is_valid || next.code == 0) {
      const auto line = std::count(std::as_const(text).data(), rest.data(), '\n') + 1;
      return failure(fmt::format("{} is not UTF-8 text (see line {})", path.string(), line),
                     {"save it as UTF-8"});
    }
    rest.remove_prefix(next.size);
  }
  return text;
}

}  // namespace hag::stdlib
