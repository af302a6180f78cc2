// Gemini's generateContent.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/llm/wire.hpp"
#include "runtime/net/url.hpp"

namespace hag::llm {
namespace {

constexpr auto gemini_blocks =
    std::to_array<std::string_view>({"SAFETY", "RECITATION", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII",
                                     "IMAGE_SAFETY", "ESCALATION", "PUP_LIMITED_DISABLED", "LANGUAGE"});

Value gemini_parts(const Request& request) {
  Value::List parts;
  for (const Part& part : request.parts) {
    if (const auto* image = std::get_if<ImagePart>(&part)) {
      const Value::Object data{{"mimeType", image->media_type}, {"data", to_base64(image->bytes)}};
      parts.emplace_back(Value::Object{{"inlineData", data}});
    } else if (const std::string& text = std::get<TextPart>(part).text; !is_blank(text)) {
      parts.emplace_back(Value::Object{{"text", text}});
    }
  }
  return parts;
}

std::string gemini_path(std::string_view model) {
  constexpr std::string_view collection = "models/";
  if (model.starts_with(collection)) model.remove_prefix(collection.size());
  std::string version = environment_variable("GOOGLE_GENAI_API_VERSION");
  if (version == "beta") version = "v1beta";
  return fmt::format("/{}/models/{}:generateContent", version.empty() ? "v1" : net::percent_encode(version),
                     net::percent_encode(model));
}

WireRequest write_gemini(const WireCall& call) {
  const Request& request = call.request;
  const Value turn = Value::Object{{"role", "user"}, {"parts", gemini_parts(request)}};
  WireRequest wire{.path = gemini_path(call.model),
                   .headers = {{"x-goog-api-key", call.key}},
                   .body = {{"contents", Value::List{turn}}}};
  const std::string system = call.without.strict_schemas ? system_with_schema(request) : request.system;
  if (!is_blank(system)) {
    const Value part = Value::Object{{"text", system}};
    wire.body.emplace_back("systemInstruction", Value::Object{{"parts", Value::List{part}}});
  }
  Value::List functions;
  for (const ToolSpec& tool : request.tools) {
    functions.emplace_back(Value::Object{{"name", tool.name},
                                         {"description", tool.description},
                                         {"parametersJsonSchema", advisory_schema(tool.parameters)}});
  }
  if (!functions.empty()) {
    const Value declarations = Value::Object{{"functionDeclarations", std::move(functions)}};
    wire.body.emplace_back("tools", Value::List{declarations});
  }
  Value::Object config;
  if (!call.without.output_limit) config.emplace_back("maxOutputTokens", request.max_output_tokens);
  if (request.reply_schema) {
    config.emplace_back("responseMimeType", "application/json");
    if (!call.without.strict_schemas)
      config.emplace_back("responseJsonSchema", advisory_schema(*request.reply_schema));
  }
  wire.body.emplace_back("generationConfig", std::move(config));
  return wire;
}

Reply::Stop gemini_stop(const std::string& reason) {
  if (reason == "STOP") return Reply::Stop::done;
  if (reason == "MAX_TOKENS" || reason == "CONTINUATION") return Reply::Stop::cut_off;
  return std::ranges::find(gemini_blocks, reason) != gemini_blocks.end() ? Reply::Stop::refused
                                                                         : Reply::Stop::malformed;
}

Reply read_gemini(const Value& body, const Request& /*request*/) {
  const Value& candidate = first_of(body["candidates"]);
  const Value& usage = body["usageMetadata"];
  const std::string& blocked = body["promptFeedback"]["blockReason"].text_or_empty();
  const std::string& reason = blocked.empty() ? candidate["finishReason"].text_or_empty() : blocked;
  Reply reply{.stop = blocked.empty() ? gemini_stop(reason) : Reply::Stop::refused,
              .usage = {.input_tokens = token_count(usage["promptTokenCount"]),
                        .cached_tokens = token_count(usage["cachedContentTokenCount"]),
                        .output_tokens = token_count(usage["candidatesTokenCount"]) +
                                         token_count(usage["thoughtsTokenCount"])}};
  for (const Value& part : candidate["content"]["parts"].list_or_empty()) {
    if (!part["thought"].is_true()) reply.text += part["text"].text_or_empty();
    if (const Value* call = part.find("functionCall"))
      reply.calls.push_back(read_call((*call)["name"], (*call)["args"]));
  }
  if (reply.stop == Reply::Stop::refused) {
    const std::string& message = candidate["finishMessage"].text_or_empty();
    reply.text = message.empty() ? reason : message;
  }
  return reply;
}

}  // namespace

const WireFormat gemini_format{write_gemini, read_gemini};

}  // namespace hag::llm
