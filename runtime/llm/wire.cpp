#include "runtime/llm/wire.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/llm/portable_schema.hpp"

namespace hag::llm {

std::string data_url(const ImagePart& image) {
  return fmt::format("data:{};base64,{}", image.media_type, to_base64(image.bytes));
}

std::string system_with_schema(const Request& request) {
  if (!request.reply_schema) return request.system;
  return fmt::format("{}{}Reply with only a JSON object that fits this JSON Schema:\n{}", request.system,
                     request.system.empty() ? "" : "\n\n", dump_value(*request.reply_schema));
}

Value advisory_schema(const Value& schema) {
  const auto portable = portable_schema(schema, Optional::stays);
  return portable ? portable->schema : loose_schema(schema);
}

bool gets_cache_mark(const Request& request, const Part& part, int allowed) {
  const auto is_marked = [](const Part& candidate) {
    const auto* text = std::get_if<TextPart>(&candidate);
    return text != nullptr && text->ends_stable_prefix;
  };
  return is_marked(part) &&
         std::count_if(&part, request.parts.data() + request.parts.size(), is_marked) <= allowed;
}

bool is_blank(std::string_view text) {
  return text.find_first_not_of(" \t\r\n") == std::string_view::npos;
}

ToolCall read_call(const Value& name, const Value& arguments) {
  Result<Value> read = arguments;
  if (arguments.is(Value::Type::text)) {
    read = is_blank(arguments.as_text()) ? Value() : parse_value(arguments.as_text());
  }
  if (!read) {
    read = failure("the arguments are not JSON: " + read.error().message);
  } else if (read->is_null()) {
    read = Value(Value::Object{});
  } else if (!read->is(Value::Type::object)) {
    read = failure("the arguments are not a JSON object");
  }
  return {name.text_or_empty(), std::move(read)};
}

std::int64_t token_count(const Value& value) {
  return static_cast<std::int64_t>(std::clamp(value.number_or(0), 0.0, 1e12));
}

const Value& first_of(const Value& list) {
  static const Value none;
  return list.list_or_empty().empty() ? none : list.as_list().front();
}

}  // namespace hag::llm
