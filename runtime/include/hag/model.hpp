// Models: one request type for every provider, and for a model of your own.
#pragma once

#include <cstdint>
#include <hag/deadline.hpp>
#include <hag/error.hpp>
#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace hag::llm {

struct TextPart {
  std::string text;
  bool ends_stable_prefix = false;  // All up to here will be sent again, so it is worth caching.
};

struct ImagePart {
  std::string bytes;
  std::string media_type = "image/png";
};

using Part = std::variant<TextPart, ImagePart>;

struct ToolSpec {
  std::string name;  // [A-Za-z_][A-Za-z0-9_-]{0,63}
  std::string description;
  Value parameters;  // A JSON Schema with an object at its root.
};

// Always one turn. Earlier steps are retold as text, so no provider's signed history has to be replayed.
struct Request {
  std::string system;
  std::vector<Part> parts;
  std::vector<ToolSpec> tools;
  // Asks for JSON that fits this schema, whose root is an object, as the reply's text. Never with tools.
  std::optional<Value> reply_schema;
  int max_output_tokens = 16000;
};

struct ToolCall {
  std::string name;
  Result<Value> arguments;  // An error if the model wrote broken JSON.
};

struct Usage {
  std::int64_t input_tokens = 0;
  std::int64_t cached_tokens = 0;  // Part of the input tokens.
  std::int64_t output_tokens = 0;
};

struct Reply {
  enum class Stop {
    done,
    cut_off,    // The output limit was reached.
    refused,    // `text` has the reason, if there is one.
    malformed,  // The provider discarded what the model wrote; asking again may help.
    too_long,   // The request does not fit the model's context.
  };

  Stop stop = Stop::done;
  std::string text;  // Without the model's thinking.
  std::vector<ToolCall> calls;
  Usage usage;
};

// May be used from several threads.
class Model {
 public:
  virtual ~Model() = default;

  // "provider/name"
  virtual std::string name() const = 0;

  // Retries what is worth retrying. An error is `unavailable` or `interrupted`.
  virtual Result<Reply> complete(const Request& request, const Deadline& deadline) = 0;
};

struct ModelSettings {
  std::string model;     // "provider/name" or "provider". If empty: the provider whose key is set.
  std::string api_key;   // If empty: the provider's usual variable.
  std::string base_url;  // Likewise.
  std::string ca_file;   // Certificates to trust besides the system's.
  Secrets secrets;       // Is told the key.
};

// Makes no request. With nothing set, the error says exactly what to set.
Result<std::shared_ptr<Model>> open_model(const ModelSettings& settings);

}  // namespace hag::llm
