// Chat Completions, as compatible servers, DeepSeek and Ollama speak it.
#include <bit>
#include <cstdlib>

#include "runtime/llm/portable_schema.hpp"
#include "runtime/llm/wire.hpp"

namespace hag::llm {
namespace {

// A plain string where that will do, since not every server takes a list of parts.
Value chat_content(const Request& request) {
  Value::List parts;
  std::string joined;
  bool has_image = false;
  for (const Part& part : request.parts) {
    if (const auto* image = std::get_if<ImagePart>(&part)) {
      has_image = true;
      parts.emplace_back(
          Value::Object{{"type", "image_url"}, {"image_url", Value::Object{{"url", data_url(*image)}}}});
    } else if (const std::string& text = std::get<TextPart>(part).text; !is_blank(text)) {
      parts.emplace_back(Value::Object{{"type", "text"}, {"text", text}});
      joined += (joined.empty() ? "" : "\n") + text;
    }
  }
  return has_image ? Value(std::move(parts)) : Value(std::move(joined));
}

Value chat_tool(const ToolSpec& tool) {
  const Value::Object function{{"name", tool.name},
                               {"description", tool.description},
                               {"parameters", advisory_schema(tool.parameters)}};
  return Value::Object{{"type", "function"}, {"function", function}};
}

Value chat_reply_format(const Value& schema) {
  const auto portable = portable_schema(schema, Optional::becomes_nullable);
  const Value::Object named{{"name", "result"},
                            {"schema", portable ? portable->schema : loose_schema(schema)},
                            {"strict", portable.has_value()}};
  return Value::Object{{"type", "json_schema"}, {"json_schema", named}};
}

WireRequest write_unconstrained_chat(const WireCall& call) {
  const Request& request = call.request;
  Value::List messages;
  // Local servers turn a schema into a grammar, and never show it to the model.
  if (const std::string system = system_with_schema(request); !system.empty()) {
    messages.emplace_back(Value::Object{{"role", "system"}, {"content", system}});
  }
  messages.emplace_back(Value::Object{{"role", "user"}, {"content", chat_content(request)}});

  WireRequest wire{.path = "/chat/completions",
                   .body = {{"model", call.model}, {"messages", std::move(messages)}}};
  if (!call.key.empty()) wire.headers.emplace_back("Authorization", "Bearer " + call.key);
  if (!call.without.output_limit) wire.body.emplace_back("max_tokens", request.max_output_tokens);
  Value::List tools;
  for (const ToolSpec& tool : request.tools) tools.push_back(chat_tool(tool));
  if (!tools.empty()) wire.body.emplace_back("tools", std::move(tools));
  return wire;
}

WireRequest write_chat(const WireCall& call) {
  WireRequest wire = write_unconstrained_chat(call);
  if (call.request.reply_schema && !call.without.strict_schemas) {
    wire.body.emplace_back("response_format", chat_reply_format(*call.request.reply_schema));
  }
  return wire;
}

WireRequest write_deepseek(const WireCall& call) {
  WireRequest wire = write_unconstrained_chat(call);
  if (call.request.reply_schema)
    wire.body.emplace_back("response_format", Value::Object{{"type", "json_object"}});
  return wire;
}

WireRequest write_ollama(const WireCall& call) {
  WireRequest wire = write_chat(call);
  wire.path = "/v1" + wire.path;
  return wire;
}

// Thinking comes first, and lacks its opening tag where the model's template has already written that.
std::string without_thinking(const std::string& text) {
  constexpr std::string_view closing = "</think>";
  const size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string::npos || text[start] == '{') return text;
  const size_t end = text.find(closing);
  if (end == std::string::npos) return text.compare(start, closing.size() - 1, "<think>") == 0 ? "" : text;
  return text.substr(std::min(text.find_first_not_of(" \t\r\n", end + closing.size()), text.size()));
}

Reply::Stop chat_stop(const std::string& reason) {
  if (reason == "length" || reason == "model_length") return Reply::Stop::cut_off;
  if (reason == "content_filter") return Reply::Stop::refused;
  const bool is_done =
      reason.empty() || reason == "stop" || reason == "tool_calls" || reason.starts_with("eos");
  return is_done ? Reply::Stop::done : Reply::Stop::malformed;
}

Reply read_chat(const Value& body, const Request& /*request*/) {
  const Value& choice = first_of(body["choices"]);
  const Value& message = choice["message"];
  const Value& usage = body["usage"];
  Reply reply{
      .stop = message.is_null() ? Reply::Stop::malformed : chat_stop(choice["finish_reason"].text_or_empty()),
      .text = message["content"].text_or_empty(),
      .usage = {.input_tokens = token_count(usage["prompt_tokens"]),
                .cached_tokens = std::max(token_count(usage["prompt_tokens_details"]["cached_tokens"]),
                                          token_count(usage["prompt_cache_hit_tokens"])),
                .output_tokens = token_count(usage["completion_tokens"])}};
  for (const Value& part : message["content"].list_or_empty()) reply.text += part["text"].text_or_empty();
  reply.text = without_thinking(reply.text);
  for (const Value& call : message["tool_calls"].list_or_empty()) {
    reply.calls.push_back(read_call(call["function"]["name"], call["function"]["arguments"]));
  }
  if (const std::string& refusal = message["refusal"].text_or_empty(); !refusal.empty()) {
    reply.stop = Reply::Stop::refused;
    reply.text = refusal;
  }
  return reply;
}

// Ollama cuts a long prompt without a word. The sign is a count at a context's size that is too low for the
// text.
bool seems_cut_by_ollama(const Request& request, std::int64_t tokens) {
  constexpr std::int64_t smallest_context = 2048;
  constexpr std::int64_t slack = 4;
  constexpr std::int64_t bytes_in_a_long_token = 4;
  auto bytes = std::ssize(request.system);
  for (const Part& part : request.parts) {
    if (const auto* text = std::get_if<TextPart>(&part)) bytes += std::ssize(text->text);
  }
  const auto context = static_cast<std::int64_t>(std::bit_floor(static_cast<std::uint64_t>(tokens + slack)));
  return context >= smallest_context && std::abs(tokens - context) <= slack &&
         bytes > tokens * bytes_in_a_long_token;
}

Reply read_ollama(const Value& body, const Request& request) {
  Reply reply = read_chat(body, request);
  if (seems_cut_by_ollama(request, reply.usage.input_tokens)) {
    reply.stop = Reply::Stop::too_long;
    reply.text = "Ollama cut the prompt to fit its context; raise OLLAMA_CONTEXT_LENGTH on the server";
  }
  return reply;
}

}  // namespace

const WireFormat chat_format{write_chat, read_chat};
const WireFormat deepseek_format{write_deepseek, read_chat};
const WireFormat ollama_format{write_ollama, read_ollama};

}  // namespace hag::llm
