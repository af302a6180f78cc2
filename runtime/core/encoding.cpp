#include "runtime/core/encoding.hpp"

#include <iconv.h>

#include "runtime/core/text.hpp"

namespace hag {

Result<std::string> to_utf8(std::string bytes, std::string encoding) {
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) encoding = "UTF-16";
  if (encoding.empty() || bytes.starts_with("\xEF\xBB\xBF")) return bytes;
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
  return converted ? text : bytes;
}

}  // namespace hag
