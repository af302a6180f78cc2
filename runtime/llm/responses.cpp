// OpenAI's Responses API.
#include <fmt/format.h>

#include "runtime/core/environment.hpp"
#include "runtime/llm/portable_schema.hpp"
#include "runtime/llm/wire.hpp"

namespace hag::llm {
namespace {

// Of four, since the service puts one at the end of the prompt by itself.
constexpr int max_breakpoints = 3;

Value responses_content(const WireCall& call) {
  Value::List content;
  for (const Part& part : call.request.parts) {
    if (const auto* image = std::get_if<ImagePart>(&part)) {
      content.emplace_back(
          Value::Object{{"type", "input_image"}, {"image_url", data_url(*image)}, {"detail", "auto"}});
    } else if (const std::string& text = std::get<TextPart>(part).text; !is_blank(text)) {
      Value::Object block{{"type", "input_text"}, {"text", text}};
      if (!call.without.cache_marks && gets_cache_mark(call.request, part, max_breakpoints)) {
        block.emplace_back("prompt_cache_breakpoint", Value::Object{{"mode", "explicit"}});
      }
      content.emplace_back(std::move(block));
    }
  }
  return content;
}

// Adds the schema as `field`, and says whether it is to be enforced.
Value with_schema(Value::Object object, const char* field, const Value& schema, const WireCall& call) {
  const auto portable =
      call.without.strict_schemas ? std::nullopt : portable_schema(schema, Optional::becomes_nullable);
  object.emplace_back(field, portable ? portable->schema : loose_schema(schema));
  object.emplace_back("strict", portable.has_value());
  return object;
}

WireRequest write_responses(const WireCall& call) {
  const Request& request = call.request;
  const Value turn = Value::Object{{"role", "user"}, {"content", responses_content(call)}};
  WireRequest wire{.path = "/responses",
                   .headers = {{"Authorization", "Bearer " + call.key}},
                   .body = {{"model", call.model}, {"store", false}, {"input", Value::List{turn}}}};
  for (const auto& [header, variable] : {std::pair{"OpenAI-Organization", "OPENAI_ORG_ID"},
                                         std::pair{"OpenAI-Project", "OPENAI_PROJECT_ID"}}) {
    if (const std::string value = environment_variable(variable); !value.empty())
      wire.headers.emplace_back(header, value);
  }
  if (!request.system.empty()) wire.body.emplace_back("instructions", request.system);
  if (!call.without.output_limit) {
    constexpr int least_allowed = 16;
    wire.body.emplace_back("max_output_tokens", std::max(request.max_output_tokens, least_allowed));
  }
  if (!call.without.cache_marks) {
    wire.body.emplace_back("prompt_cache_key",
                           fmt::format("hag-{:x}", std::hash<std::string>()(request.system)));
  }
  Value::List tools;
  for (const ToolSpec& tool : request.tools) {
    tools.push_back(
        with_schema({{"type", "function"}, {"name", tool.name}, {"description", tool.description}},
                    "parameters", tool.parameters, call));
  }
  if (!tools.empty()) wire.body.emplace_back("tools", std::move(tools));
  if (request.reply_schema) {
    const Value format =
        with_schema({{"type", "json_schema"}, {"name", "result"}}, "schema", *request.reply_schema, call);
    wire.body.emplace_back("text", Value::Object{{"format", format}});
  }
  return wire;
}

Reply::Stop responses_stop(const Value& body) {
  if (body["status"] == Value("completed")) return Reply::Stop::done;
  const std::string& reason = body["incomplete_details"]["reason"].text_or_empty();
  if (reason == "content_filter") return Reply::Stop::refused;
  const bool hit_limit =
      reason == "max_output_tokens" || reason == "max_messages" || reason == "reasoning_deadline_exceeded";
  return hit_limit ? Reply::Stop::cut_off : Reply::Stop::malformed;
}

Reply read_responses(const Value& body, const Request& /*request*/) {
  const Value& usage = body["usage"];
  Reply reply{.stop = responses_stop(body),
              .usage = {.input_tokens = token_count(usage["input_tokens"]),
                        .cached_tokens = token_count(usage["input_tokens_details"]["cached_tokens"]),
                        .output_tokens = token_count(usage["output_tokens"])}};
  for (const Value& item : body["output"].list_or_empty()) {
    if (item["type"] == Value("function_call"))
      reply.calls.push_back(read_call(item["name"], item["arguments"]));
    if (item["type"] != Value("message") || item["phase"] == Value("commentary")) continue;
    for (const Value& part : item["content"].list_or_empty()) {
      const bool is_refusal = part["type"] == Value("refusal");
      if (is_refusal) reply.stop = Reply::Stop::refused;
      reply.text += part[is_refusal ? "refusal" : "text"].text_or_empty();
    }
  }
  return reply;
}

}  // namespace

const WireFormat responses_format{write_responses, read_responses};

}  // namespace hag::llm
