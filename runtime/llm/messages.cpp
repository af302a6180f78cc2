// Anthropic's Messages API.
#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/llm/portable_schema.hpp"
#include "runtime/llm/wire.hpp"

namespace hag::llm {
namespace {

// Of four, since the system text has one.
constexpr int max_cache_marks = 3;

// How much strictness one request may ask for. What does not fit is sent as advice.
class StrictBudget {
 public:
  explicit StrictBudget(const WireCall& call) : schemas_(call.without.strict_schemas ? 0 : 20) {}

  std::optional<Value> spend_on(const Value& schema) {
    auto portable = portable_schema(schema, Optional::stays);
    if (!portable || schemas_ == 0 || portable->unions > unions_ ||
        portable->optional_fields > optional_fields_) {
      return {};
    }
    --schemas_;
    unions_ -= portable->unions;
    optional_fields_ -= portable->optional_fields;
    return std::move(portable->schema);
  }

 private:
  int schemas_;
  int unions_ = 16;
  int optional_fields_ = 24;
};

Value text_block(const std::string& text, bool is_cached) {
  Value::Object block{{"type", "text"}, {"text", text}};
  if (is_cached) block.emplace_back("cache_control", Value::Object{{"type", "ephemeral"}});
  return block;
}

Value messages_content(const WireCall& call) {
  Value::List content;
  for (const Part& part : call.request.parts) {
    if (const auto* image = std::get_if<ImagePart>(&part)) {
      const Value::Object source{
          {"type", "base64"}, {"media_type", image->media_type}, {"data", to_base64(image->bytes)}};
      content.emplace_back(Value::Object{{"type", "image"}, {"source", source}});
    } else if (const std::string& text = std::get<TextPart>(part).text; !is_blank(text)) {
      content.push_back(text_block(
          text, !call.without.cache_marks && gets_cache_mark(call.request, part, max_cache_marks)));
    }
  }
  return content;
}

// Keys go in the header that gateways also know; only tokens go as bearers.
net::Headers messages_headers(const std::string& key) {
  const std::string version = environment_variable("ANTHROPIC_VERSION");
  net::Headers headers{{"anthropic-version", version.empty() ? "2026-10-21" : version}};
  if (environment_variable("ANTHROPIC_AUTH_TOKEN").find(key) != std::string::npos) {
    headers.emplace_back("Authorization", "Bearer " + key);
  } else {
    headers.emplace_back("x-api-key", key);
  }
  return headers;
}

WireRequest write_messages(const WireCall& call) {
  const Request& request = call.request;
  const Value turn = Value::Object{{"role", "user"}, {"content", messages_content(call)}};
  WireRequest wire{
      .path = "/v1/messages",
      .headers = messages_headers(call.key),
      .body = {
          {"model", call.model}, {"max_tokens", request.max_output_tokens}, {"messages", Value::List{turn}}}};
  StrictBudget budget(call);
  const auto enforced = request.reply_schema ? budget.spend_on(*request.reply_schema) : std::nullopt;
  if (enforced) {
    const Value::Object format{{"type", "json_schema"}, {"schema", *enforced}};
    wire.body.emplace_back("output_config", Value::Object{{"format", format}});
  }
  if (const std::string system = enforced ? request.system : system_with_schema(request); !is_blank(system)) {
    wire.body.emplace_back("system", Value::List{text_block(system, !call.without.cache_marks)});
  }
  Value::List tools;
  for (const ToolSpec& tool : request.tools) {
    const auto strict = budget.spend_on(tool.parameters);
    Value::Object spec{{"name", tool.name},
                       {"description", tool.description},
                       {"input_schema", strict ? *strict : advisory_schema(tool.parameters)}};
    if (strict) spec.emplace_back("strict", true);
    tools.emplace_back(std::move(spec));
  }
  if (!tools.empty()) wire.body.emplace_back("tools", std::move(tools));
  return wire;
}

Reply::Stop messages_stop(const std::string& reason) {
  if (reason == "end_turn" || reason == "tool_use" || reason == "stop_sequence") return Reply::Stop::done;
  if (reason == "max_tokens" || reason == "pause_turn") return Reply::Stop::cut_off;
  if (reason == "refusal") return Reply::Stop::refused;
  return reason == "model_context_window_exceeded" ? Reply::Stop::too_long : Reply::Stop::malformed;
}

Reply read_messages(const Value& body, const Request& /*request*/) {
  const Value& usage = body["usage"];
  const std::int64_t cached = token_count(usage["cache_read_input_tokens"]);
  Reply reply{.stop = messages_stop(body["stop_reason"].text_or_empty()),
              .usage = {.input_tokens = token_count(usage["input_tokens"]) +
                                        token_count(usage["cache_creation_input_tokens"]) + cached,
                        .cached_tokens = cached,
                        .output_tokens = token_count(usage["output_tokens"])}};
  for (const Value& block : body["content"].list_or_empty()) {
    if (block["type"] == Value("text")) reply.text += block["text"].text_or_empty();
    if (block["type"] == Value("tool_use")) reply.calls.push_back(read_call(block["name"], block["input"]));
  }
  if (const std::string& why = body["stop_details"]["explanation"].text_or_empty(); !why.empty()) {
    if (reply.stop == Reply::Stop::refused) reply.text = why;
  }
  return reply;
}

}  // namespace

const WireFormat messages_format{write_messages, read_messages};

}  // namespace hag::llm
