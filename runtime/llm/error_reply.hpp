// Reads any provider's error: what it says, and what can be done about it.
#pragma once

#include <hag/value.hpp>
#include <optional>
#include <string>

#include "runtime/llm/wire.hpp"
#include "runtime/net/http.hpp"

namespace hag::llm {

struct ErrorReply {
  enum class Kind { passing, bad_key, no_money, too_long, refused, other };

  Kind kind = Kind::other;
  int status = 0;  // As the body gives it, where the error came with status 200.
  std::string message;
  std::optional<Duration> wait;  // How long the provider asks to be left alone.
};

// Nothing if the response is a model's answer. `body` is its JSON, or null if it is none.
std::optional<ErrorReply> find_error_reply(const net::HttpResponse& response, const Value& body);

// `made`, with any further concession that the reply asks for.
Concessions concede(Concessions made, const ErrorReply& error_reply);

}  // namespace hag::llm
