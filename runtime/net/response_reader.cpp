#include "runtime/net/response_reader.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>

#include "runtime/net/beast_parser.hpp"

namespace hag::net {
namespace {

constexpr uint32_t max_header_bytes = 256 << 10;

}  // namespace

class ResponseReader::Parser final : public BeastParser<false> {
 public:
  explicit Parser(Body wanted) {
    header_limit(max_header_bytes);
    body_limit(std::numeric_limits<uint64_t>::max());  // A stream of events has no end; callers set limits.
    eager(true);
    skip(wanted == Body::none);
  }

  HttpResponse head;
  std::string body;  // What has not been taken yet.

 private:
  size_t keep(Piece piece) {
    body.append(piece.data(), piece.size());
    return piece.size();
  }

  // NOLINTBEGIN(readability-named-parameter)
  void on_response_impl(int status, Piece, int, Code&) override { head.status = status; }
  void on_field_impl(boost::beast::http::field, Piece name, Piece value, Code&) override {
    head.headers.emplace_back(std::string(name), std::string(value));
  }
  size_t on_body_impl(Piece piece, Code&) override { return keep(piece); }
  size_t on_chunk_body_impl(uint64_t, Piece piece, Code&) override { return keep(piece); }

  void on_request_impl(boost::beast::http::verb, Piece, Piece, int, Code&) override {}
  void on_header_impl(Code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Code&) override {}
  void on_chunk_header_impl(uint64_t, Piece, Code&) override {}
  void on_finish_impl(Code&) override {}
  // NOLINTEND(readability-named-parameter)
};

ResponseReader::ResponseReader(Socket& socket, Body body)
    : socket_(socket), body_(body), parser_(std::make_unique<Parser>(body)) {}

ResponseReader::~ResponseReader() = default;

Result<HttpResponse> ResponseReader::read_head(const Deadline& deadline) {
  for (;;) {
    while (!parser_->is_header_done()) HAG_TRY(advance(deadline));
    if (parser_->head.status / 100 != 1) return parser_->head;
    parser_ = std::make_unique<Parser>(body_);
  }
}

Result<std::string> ResponseReader::read_body(const Deadline& deadline) {
  while (parser_->body.empty() && !parser_->is_done()) HAG_TRY(advance(deadline));
  return std::exchange(parser_->body, {});
}

bool ResponseReader::is_reusable() const {
  return parser_->is_done() && parser_->keep_alive() && unparsed_.empty();
}

Result<void> ResponseReader::advance(const Deadline& deadline) {
  boost::beast::error_code code;
  if (wants_bytes_ || unparsed_.empty()) {
    std::array<char, size_t{32} << 10> buffer;
    const size_t count = HAG_TRY(socket_.read(buffer, deadline));
    if (count == 0) {
      if (!parser_->got_some()) return failure("the connection was closed with no answer");
      parser_->put_eof(code);
      if (code || !parser_->is_header_done())
        return failure("the connection was closed in the middle of the answer");
      return {};
    }
    unparsed_.append(buffer.data(), count);
  }
  unparsed_.erase(0, parser_->put(boost::asio::const_buffer(unparsed_.data(), unparsed_.size()), code));
  wants_bytes_ = code == boost::beast::http::error::need_more;
  if (code == boost::beast::http::error::header_limit)
    return unavailable(fmt::format("the answer's headers are over {} KiB", max_header_bytes >> 10));
  if (code && !wants_bytes_) return unavailable("the answer is not HTTP (" + code.message() + ")");
  if (unparsed_.size() > max_header_bytes) return unavailable("the answer is not HTTP (a line never ends)");
  return {};
}

}  // namespace hag::net
