// Parses one HTTP request from bytes, with Beast's parser. Knows no socket.
#pragma once

#include <memory>
#include <string>

#include "runtime/net/http.hpp"

namespace hag::net {

struct Refusal {
  int status = 400;
  std::string message;
};

class RequestReader {
 public:
  RequestReader(size_t head_limit, size_t body_limit);
  RequestReader(const RequestReader&) = delete;
  RequestReader& operator=(const RequestReader&) = delete;
  ~RequestReader();

  // Takes what it can from the front of `bytes`, and stops once at the end of the head. False if it needs
  // more.
  tl::expected<bool, Refusal> take(std::string& bytes);

  bool has_head() const;
  bool is_done() const;
  bool keeps_alive() const;
  HttpRequest& request();

 private:
  class Parser;
  std::unique_ptr<Parser> parser_;
  size_t head_limit_;
  size_t body_limit_;
};

// "Not Found" for 404.
std::string reason_phrase(int status);

}  // namespace hag::net
