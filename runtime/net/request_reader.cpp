#include "runtime/net/request_reader.hpp"

#include <fmt/format.h>

#include <boost/beast/http/status.hpp>

#include "runtime/net/beast_parser.hpp"

namespace hag::net {

class RequestReader::Parser final : public BeastParser<true> {
 public:
  HttpRequest request;

 private:
  size_t keep(Piece piece) {
    request.body.append(piece.data(), piece.size());
    return piece.size();
  }

  // NOLINTBEGIN(readability-named-parameter)
  void on_request_impl(boost::beast::http::verb, Piece method, Piece target, int, Code&) override {
    request.method = std::string(method);
    request.url = std::string(target);
  }
  // Trailers are dropped: they come after the head has been screened.
  void on_field_impl(boost::beast::http::field, Piece name, Piece value, Code&) override {
    if (!is_past_head_) request.headers.emplace_back(std::string(name), std::string(value));
  }
  void on_header_impl(Code&) override { is_past_head_ = true; }
  size_t on_body_impl(Piece piece, Code&) override { return keep(piece); }
  size_t on_chunk_body_impl(uint64_t, Piece piece, Code&) override { return keep(piece); }

  void on_response_impl(int, Piece, int, Code&) override {}
  void on_body_init_impl(const boost::optional<uint64_t>&, Code&) override {}
  void on_chunk_header_impl(uint64_t, Piece, Code&) override {}
  void on_finish_impl(Code&) override {}
  // NOLINTEND(readability-named-parameter)

  bool is_past_head_ = false;
};

RequestReader::RequestReader(size_t head_limit, size_t body_limit)
    : parser_(std::make_unique<Parser>()), head_limit_(head_limit), body_limit_(body_limit) {
  parser_->header_limit(static_cast<uint32_t>(head_limit));
  parser_->body_limit(body_limit);
}

RequestReader::~RequestReader() = default;

tl::expected<bool, Refusal> RequestReader::take(std::string& bytes) {
  using Fault = boost::beast::http::error;
  const auto too_long = [&] {
    return tl::unexpected(Refusal{431, fmt::format("the headers are over {} bytes", head_limit_)});
  };
  if (bytes.empty()) return false;
  // Beast counts only the part of a head that it has not parsed yet, so it is given a head whole.
  if (!has_head()) {
    const size_t end = bytes.find("\r\n\r\n");
    if (std::min(end, bytes.size()) > head_limit_) return too_long();
    if (end == std::string::npos) return false;
  }
  boost::beast::error_code code;
  bytes.erase(0, parser_->put(boost::asio::const_buffer(bytes.data(), bytes.size()), code));
  if (!code) return true;
  if (code == Fault::body_limit) {
    return tl::unexpected(Refusal{413, fmt::format("the body is over {} bytes", body_limit_)});
  }
  if (code == Fault::need_more && bytes.size() <= head_limit_) return false;
  if (code == Fault::need_more || code == Fault::header_limit) return too_long();
  return tl::unexpected(Refusal{400, fmt::format("the request is not HTTP ({})", code.message())});
}

bool RequestReader::has_head() const {
  return parser_->is_header_done();
}

bool RequestReader::is_done() const {
  return parser_->is_done();
}

bool RequestReader::keeps_alive() const {
  return parser_->keep_alive();
}

HttpRequest& RequestReader::request() {
  return parser_->request;
}

std::string reason_phrase(int status) {
  return std::string(boost::beast::http::obsolete_reason(static_cast<boost::beast::http::status>(status)));
}

}  // namespace hag::net
