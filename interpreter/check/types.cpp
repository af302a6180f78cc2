#include "interpreter/check/types.hpp"

#include <fmt/format.h>

#include "grammar/parse.hpp"
#include "interpreter/check/scopes.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/schema/schema.hpp"

namespace hag::interpreter {
namespace {

constexpr int max_type_depth = 2 * grammar::max_nesting;

// A schema's references start at its root, so they change when it becomes part of another.
Value moved_under(Value schema, const std::string& pointer) {
  if (schema.is(Value::Type::list)) {
    for (Value& item : schema.edit_list()) item = moved_under(std::move(item), pointer);
  } else if (schema.is(Value::Type::object)) {
    for (auto& [name, field] : schema.edit_object()) {
      const bool is_local = name == "$ref" && field.text_or_empty().starts_with('#');
      field = is_local ? Value("#" + pointer + field.as_text().substr(1))
                       : moved_under(std::move(field), pointer);
    }
  }
  return schema;
}

std::string pointer_to_property(std::string_view name) {
  std::string pointer = "/properties/";
  for (const char c : name) pointer += c == '~' ? "~0" : c == '/' ? "~1" : std::string(1, c);
  return pointer;
}

Result<Value> read_json_schema(const std::filesystem::path& file) {
  Result<Value> schema = parse_value(HAG_TRY(read_file(file)));
  if (!schema) return usage_error(fmt::format("{} is not JSON: {}", file.string(), schema.error().message));
  HAG_TRY(schema::check_schema(*schema));
  return schema;
}

}  // namespace

bool TypeTranslator::is_primitive(std::string_view name) {
  return name == "string" || name == "number" || name == "integer" || name == "boolean";
}

TypeTranslator::Translation TypeTranslator::report(const Module& owner, grammar::Span span,
                                                   const Error& error) {
  if (&owner == &module_) problems_.push_back({error.message, owner.script.source, span, error.hints});
  return {Value::Object()};
}

TypeTranslator::Translation TypeTranslator::translate_whole(const grammar::Type& type, const Module& owner) {
  Translation whole = translate(type, owner);
  const Result<void> fits = schema::check_schema_size(whole.schema);
  return fits ? std::move(whole) : report(owner, type.span, fits.error());
}

TypeTranslator::Translation TypeTranslator::translate(const grammar::Type& type, const Module& owner) {
  const Override deeper(depth_, depth_ + 1);
  if (depth_ > max_type_depth) {
    return report(owner, type.span,
                  {.message = fmt::format("this type is nested more than {} deep", max_type_depth)});
  }
  switch (type.kind) {
    case grammar::Type::Kind::named:
      return translate_name(type, owner);
    case grammar::Type::Kind::choice:
      return {
          Value::Object{{"type", "string"}, {"enum", Value::List(type.choices.begin(), type.choices.end())}}};
    case grammar::Type::Kind::list: {
      const auto [item, is_from_file] = translate(*type.item, owner);
      return {Value::Object{{"type", "array"}, {"items", is_from_file ? moved_under(item, "/items") : item}},
              is_from_file};
    }
    case grammar::Type::Kind::object:
      return translate_object(type, owner);
    case grammar::Type::Kind::file:
      break;
  }
  const Result<Value> schema = read_json_schema(owner.folder / type.name);
  return schema ? Translation{*schema, true} : report(owner, type.span, schema.error());
}

TypeTranslator::Translation TypeTranslator::translate_name(const grammar::Type& type, const Module& owner) {
  const auto found = owner.schemas.find(type.name);
  if (found == owner.schemas.end()) {
    if (is_primitive(type.name)) return {Value::Object{{"type", type.name}}};
    std::vector<std::string> names = {"string", "number", "integer", "boolean"};
    for (const auto& entry : owner.schemas) names.emplace_back(entry.first);
    std::vector<std::string> hints = did_you_mean(type.name, names);
    if (hints.empty())
      hints = {"a type is string, number, integer, boolean, a schema's name, [TYPE] or {field: TYPE}"};
    return report(owner, type.span,
                  {.message = fmt::format("there is no type `{}`", type.name), .hints = hints});
  }
  const auto earlier = schemas_.find(found->second.declaration);
  if (earlier != schemas_.end() && !earlier->second) {
    return report(owner, type.span,
                  {.message = fmt::format("the schema `{}` contains itself", type.name),
                   .hints = {"for data of any depth, use JSON Schema: file \"tree.schema.json\""}});
  }
  return translate_schema(found->second);
}

TypeTranslator::Translation TypeTranslator::translate_schema(const Declared<grammar::Schema>& schema) {
  std::optional<Translation>& translation = schemas_[schema.declaration];
  if (!translation) translation = translate_whole(*schema.declaration->type, *schema.module);
  return *translation;
}

TypeTranslator::Translation TypeTranslator::translate_object(const grammar::Type& type, const Module& owner) {
  std::vector<Value> types;
  std::set<std::string_view> names;
  bool any_from_file = false;
  for (const grammar::TypeField& field : type.fields) {
    if (!names.insert(field.name.text).second) {
      report(owner, field.name.span,
             {.message = fmt::format("the field `{}` is given twice", field.name.text)});
    }
    const auto [schema, is_from_file] = translate(*field.type, owner);
    types.push_back(is_from_file ? moved_under(schema, pointer_to_property(field.name.text)) : schema);
    any_from_file = any_from_file || is_from_file;
  }
  return {object_schema(type.fields, std::move(types)), any_from_file};
}

Value parameters_schema(const Declared<grammar::Function>& action) {
  std::vector<Value> types;
  types.reserve(action.declaration->parameters.size());
  for (const grammar::TypeField& parameter : action.declaration->parameters) {
    types.push_back(action.module->json_schemas.at(parameter.type.get()));
  }
  return object_schema(action.declaration->parameters, std::move(types));
}

Value object_schema(std::span<const grammar::TypeField> fields, std::vector<Value> types) {
  Value::Object properties;
  Value::List required;
  for (size_t at = 0; at < fields.size(); ++at) {
    if (!fields[at].description.empty() && types[at].is(Value::Type::object)) {
      Value::Object& keywords = types[at].edit_object();
      std::erase_if(keywords, [](const auto& keyword) { return keyword.first == "description"; });
      keywords.emplace_back("description", fields[at].description);
    }
    properties.emplace_back(fields[at].name.text, std::move(types[at]));
    if (!fields[at].optional) required.emplace_back(fields[at].name.text);
  }
  return Value::Object{
      {"type", "object"}, {"properties", std::move(properties)}, {"required", std::move(required)}};
}

}  // namespace hag::interpreter
