// A wire format: how a neutral request is written for a provider, and how its reply is read.
#pragma once

#include <string>

#include <hag/model.hpp>
#include "runtime/core/deadline.hpp"
#include "runtime/net/http.hpp"

namespace hag::llm {

// What a request goes without, once a server has refused it. Support varies by model and by server.
struct Concessions {
  bool strict_schemas = false;
  bool cache_marks = false;
  bool output_limit = false;

  bool operator==(const Concessions& other) const = default;
};

struct WireCall {
  const Request& request;
  const std::string& model;
  const std::string& key;
  Concessions without;
};

struct WireRequest {
  std::string path;  // Below the base URL.
  net::Headers headers;
  Value::Object body;
};

struct WireFormat {
  WireRequest (*write)(const WireCall& call);
  // Reads a body that has status 200 and reports no error.
  Reply (*read)(const Value& body, const Request& request);
};

extern const WireFormat responses_format;
extern const WireFormat messages_format;
extern const WireFormat gemini_format;
extern const WireFormat chat_format;
extern const WireFormat deepseek_format;
extern const WireFormat ollama_format;

// What the formats share.

std::string data_url(const ImagePart& image);

// The system text, followed by the reply's schema for a model that would not otherwise see it.
std::string system_with_schema(const Request& request);

// The schema for a tool whose arguments the provider does not enforce.
Value advisory_schema(const Value& schema);

// Whether a part is among the last `allowed` that end a stable prefix.
bool gets_cache_mark(const Request& request, const Part& part, int allowed);

// Providers refuse text blocks that are empty or all white space.
bool is_blank(std::string_view text);

// `arguments` may be an object, JSON text, or absent.
ToolCall read_call(const Value& name, const Value& arguments);

std::int64_t token_count(const Value& value);

// The first item of a list, or null.
const Value& first_of(const Value& list);

}  // namespace hag::llm
