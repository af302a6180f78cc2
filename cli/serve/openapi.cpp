#include "cli/serve/openapi.hpp"

#include <filesystem>

#include "embedded/openapi.hpp"
#include "runtime/core/json.hpp"
#include "runtime/schema/schema.hpp"

namespace hag::cli::serve {
namespace {

// No schema of a request holds itself.
Value inlined(const Value& part) {
  Value whole = resolved(part);
  if (!whole.is(Value::Type::object)) return whole;
  for (auto& field : whole.edit_object()) field.second = inlined(field.second);
  return whole;
}

}  // namespace

std::string_view openapi_text() {
  return embedded::openapi;
}

const Value& openapi_document() {
  static const Value document = parse_value(openapi_text()).value();
  return document;
}

const Value& resolved(const Value& part) {
  const std::filesystem::path way = part["$ref"].text_or_empty();
  if (way.empty()) return part;
  return openapi_document()["components"][way.parent_path().filename().native()][way.filename().native()];
}

Result<void> check_against(std::string_view schema, const Value& value) {
  HAG_TRY(schema::conform(value, inlined(openapi_document()["components"]["schemas"][schema])));
  return {};
}

}  // namespace hag::cli::serve
