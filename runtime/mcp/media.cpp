// Keeps the binary content of a tool's result from a model.
#include <fmt/format.h>

#include "runtime/mcp/client.hpp"

namespace hag::mcp {
namespace {

Value without_base64(Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = without_base64(std::move(item));
  } else if (value.is(Value::Type::object)) {
    const bool is_media = value.find("mimeType") != nullptr && value.find("type") != nullptr;
    const bool is_resource = value.find("uri") != nullptr;
    for (auto& [name, field] : value.edit_object()) {
      const bool is_binary = (is_media && name == "data") || (is_resource && name == "blob");
      field = is_binary ? fmt::format("(about {} bytes, not shown)", field.text_or_empty().size() * 3 / 4)
                        : without_base64(std::move(field));
    }
  }
  return value;
}

}  // namespace

Tool for_a_model(Tool tool) {
  tool.call = [call = std::move(tool.call)](const Value& arguments, const Deadline& deadline) {
    return call(arguments, deadline).map(without_base64);
  };
  return tool;
}

}  // namespace hag::mcp
