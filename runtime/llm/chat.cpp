// Chat Completions, as compatible servers and DeepSeek speak it, and Ollama's own variant of it.
#include <algorithm>
#include <bit>
#include <charconv>

#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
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

void add_key_and_tools(const WireCall& call, WireRequest& wire) {
  if (!call.key.empty()) wire.headers.emplace_back("Authorization", "Bearer " + call.key);
  Value::List tools;
  for (const ToolSpec& tool : call.request.tools) tools.push_back(chat_tool(tool));
  if (!tools.empty()) wire.body.emplace_back("tools", std::move(tools));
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
  if (!call.without.output_limit) wire.body.emplace_back("max_tokens", request.max_output_tokens);
  add_key_and_tools(call, wire);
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

// A message's images come before its text, so each starts a message.
Value::List ollama_messages(const Request& request) {
  Value::List messages;
  if (const std::string system = system_with_schema(request); !system.empty())
    messages.emplace_back(Value::Object{{"role", "system"}, {"content", system}});
  Value::Object message = {{"role", "user"}, {"content", ""}};
  for (const Part& part : request.parts) {
    std::string& content = message[1].second.edit_text();
    if (const auto* image = std::get_if<ImagePart>(&part)) {
      if (!content.empty() || message.size() > 2) messages.emplace_back(message);
      message = {{"role", "user"}, {"content", ""}, {"images", Value::List{to_base64(image->bytes)}}};
    } else if (const std::string& text = std::get<TextPart>(part).text; !is_blank(text)) {
      content += (content.empty() ? "" : "\n") + text;
    }
  }
  messages.emplace_back(std::move(message));
  return messages;
}

// Ollama loads the model again for each new size, so there are few of them.
size_t ollama_context(const Request& request) {
  const std::string given = environment_variable("OLLAMA_CONTEXT_LENGTH");
  size_t tokens = 0;
  std::from_chars(given.data(), given.data() + given.size(), tokens);
  if (tokens > 0) return tokens;
  constexpr size_t bytes_in_a_token = 3;
  constexpr size_t image_bytes = 6000;
  constexpr size_t reply_tokens = 4096;
  size_t bytes = system_with_schema(request).size();
  for (const ToolSpec& tool : request.tools)
    bytes += tool.description.size() + dump_value(tool.parameters).size();
  for (const Part& part : request.parts)
    bytes += std::holds_alternative<TextPart>(part) ? std::get<TextPart>(part).text.size() : image_bytes;
  return std::clamp<size_t>(std::bit_ceil(bytes / bytes_in_a_token + reply_tokens), 32'768, 262'144);
}

// Only this endpoint can be told to refuse a long prompt, which the compatible one cuts without a word.
WireRequest write_ollama(const WireCall& call) {
  const Request& request = call.request;
  Value::Object options = {{"num_ctx", ollama_context(request)}};
  if (!call.without.output_limit) options.emplace_back("num_predict", request.max_output_tokens);
  WireRequest wire{.path = "/api/chat",
                   .body = {{"model", call.model},
                            {"messages", ollama_messages(request)},
                            {"stream", false},
                            {"truncate", false},
                            {"shift", false},
                            {"options", std::move(options)}}};
  add_key_and_tools(call, wire);
  if (request.reply_schema && !call.without.strict_schemas)
    wire.body.emplace_back("format", chat_reply_format(*request.reply_schema)["json_schema"]["schema"]);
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

void read_chat_message(const Value& message, Reply& reply) {
  reply.text = message["content"].text_or_empty();
  for (const Value& part : message["content"].list_or_empty()) reply.text += part["text"].text_or_empty();
  reply.text = without_thinking(reply.text);
  for (const Value& call : message["tool_calls"].list_or_empty()) {
    reply.calls.push_back(read_call(call["function"]["name"], call["function"]["arguments"]));
  }
  if (const std::string& refusal = message["refusal"].text_or_empty(); !refusal.empty()) {
    reply.stop = Reply::Stop::refused;
    reply.text = refusal;
  }
}

Reply read_chat(const Value& body, const Request& /*request*/) {
  const Value& choice = first_of(body["choices"]);
  const Value& message = choice["message"];
  const Value& usage = body["usage"];
  Reply reply{
      .stop = message.is_null() ? Reply::Stop::malformed : chat_stop(choice["finish_reason"].text_or_empty()),
      .usage = {.input_tokens = token_count(usage["prompt_tokens"]),
                .cached_tokens = std::max(token_count(usage["prompt_tokens_details"]["cached_tokens"]),
                                          token_count(usage["prompt_cache_hit_tokens"])),
                .output_tokens = token_count(usage["completion_tokens"])}};
  read_chat_message(message, reply);
  return reply;
}

Reply read_ollama(const Value& body, const Request& /*request*/) {
  const bool is_whole = body["done"].is_true() && !body["message"].is_null();
  Reply reply{.stop = is_whole ? chat_stop(body["done_reason"].text_or_empty()) : Reply::Stop::malformed,
              .usage = {.input_tokens = token_count(body["prompt_eval_count"]),
                        .cached_tokens = token_count(body["prompt_eval_cached_count"]),
                        .output_tokens = token_count(body["eval_count"])}};
  read_chat_message(body["message"], reply);
  return reply;
}

}  // namespace

const WireFormat chat_format{write_chat, read_chat};
const WireFormat deepseek_format{write_deepseek, read_chat};
const WireFormat ollama_format{write_ollama, read_ollama};

}  // namespace hag::llm
