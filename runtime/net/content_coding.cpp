#include "runtime/net/content_coding.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <memory>
#include <vector>

#include "runtime/core/text.hpp"
#include "runtime/net/http.hpp"

namespace hag::net {
namespace {

Result<std::string> inflated(const std::string& body) {
  constexpr int gzip_or_zlib = MAX_WBITS + 32;
  std::vector<Bytef> packed(body.begin(), body.end());
  z_stream stream{.next_in = packed.data(), .avail_in = static_cast<uInt>(packed.size())};
  if (inflateInit2(&stream, gzip_or_zlib) != Z_OK)
    return failure("there is no memory to decompress the answer");
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> closing(&stream, inflateEnd);
  std::vector<Bytef> piece(size_t{1} << 16);
  std::string plain;
  while (true) {
    stream.next_out = piece.data();
    stream.avail_out = static_cast<uInt>(piece.size());
    const int state = inflate(&stream, Z_NO_FLUSH);
    if (state != Z_OK && state != Z_STREAM_END) return failure("the server's compressed answer is damaged");
    plain.append(piece.data(), stream.next_out);
    if (plain.size() > max_body_bytes)
      return failure(fmt::format("the server's answer is over {} MiB", max_body_bytes >> 20));
    if (state != Z_STREAM_END) continue;
    if (stream.avail_in == 0) return plain;
    // A gzip file may have several members.
    inflateReset(&stream);
  }
}

}  // namespace

Result<std::string> decoded_body(std::string body, const std::string& coding) {
  const std::string name = lower_ascii(coding);
  if (body.empty() || name.empty() || name == "identity") return body;
  if (name == "gzip" || name == "x-gzip" || name == "deflate") return inflated(body);
  return failure(fmt::format("the server's answer has the Content-Encoding {}", quote(coding)),
                 {"only gzip and deflate can be read"});
}

}  // namespace hag::net
