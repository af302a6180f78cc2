#include "runtime/schema/schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/schema/validator.hpp"

namespace hag::schema {
namespace {

using Type = Value::Type;

constexpr size_t max_schema_values = 100'000;
constexpr size_t max_referents = 1000;
constexpr size_t max_applied_schemas = 10'000;

const Value::Object& fields_of(const Value& value) {
  static const Value::Object none;
  return value.is(Type::object) ? value.as_object() : none;
}

const Value* child_of(const Value& value, const std::string& key) {
  if (!value.is(Type::list)) return value.find(key);
  size_t index = value.as_list().size();
  std::from_chars(key.data(), key.data() + key.size(), index);
  return index < value.as_list().size() ? &value.as_list()[index] : nullptr;
}

// What a `$ref` such as "#/$defs/Product" points to, or nullptr.
const Value* referent_of(const Value& schema, const Value& root) {
  const std::string pointer = net::percent_decode(schema["$ref"].text_or_empty());
  if (pointer != "#" && !pointer.starts_with("#/")) return nullptr;
  const Value* found = &root;
  for (size_t at = 1; found != nullptr && at < pointer.size();) {
    std::string key;
    for (++at; at < pointer.size() && pointer[at] != '/'; ++at) {
      key += pointer[at] != '~' ? pointer[at] : pointer[++at] == '1' ? '/' : '~';
    }
    found = child_of(*found, key);
  }
  return found;
}

// The schemas that apply to the very value that `schema` applies to.
std::vector<const Value*> observers_of(const Value& schema, const Value& root) {
  std::vector<const Value*> found;
  if (const Value* referent = referent_of(schema, root)) found.push_back(referent);
  for (const char* keyword : {"allOf", "anyOf", "oneOf"}) {
    for (const Value& branch : schema[keyword].list_or_empty()) found.push_back(&branch);
  }
  for (const char* keyword : {"not", "if", "then", "else"}) {
    if (const Value* branch = schema.find(keyword)) found.push_back(branch);
  }
  return found;
}

tl::unexpected<Error> too_deep() {
  return usage_error(fmt::format("written out, this schema is nested more than {} deep", max_json_depth));
}

// Valijson follows references by recursion, and goes each way anew.
class ReferenceCheck {
 public:
  explicit ReferenceCheck(const Value& root) : root_(root) {}

  Result<void> check(const Value& schema) {
    HAG_TRY(count_applied(schema, 0));
    for (const Value& item : schema.list_or_empty()) HAG_TRY(check(item));
    for (const auto& [key, field] : fields_of(schema)) HAG_TRY(check(field));
    return {};
  }

 private:
  Result<void> note_reference(const Value& schema) {
    const Value* referent = referent_of(schema, root_);
    if (referent == nullptr) {
      return usage_error(fmt::format("the schema's $ref {} leads nowhere", to_string(schema["$ref"])),
                         {"a $ref must point into the same file, as in \"#/$defs/Product\""});
    }
    referents_.insert(referent);
    if (referents_.size() <= max_referents) return {};
    return usage_error(fmt::format("the schema refers to more than {} definitions", max_referents));
  }

  // How many schemas a value meets when it is held to this one.
  Result<size_t> count_applied(const Value& schema, int depth) {
    if (depth > max_json_depth) return too_deep();
    const auto [entry, is_new] = counts_.try_emplace(&schema, 0);
    if (!is_new && entry->second == 0) return usage_error("the schema has a $ref that stands for itself");
    if (!is_new) return entry->second;
    if (schema["$ref"].is(Type::text)) HAG_TRY(note_reference(schema));
    size_t count = 1;
    for (const Value* observer : observers_of(schema, root_))
      count += HAG_TRY(count_applied(*observer, depth + 1));
    if (count > max_applied_schemas)
      return usage_error(
          fmt::format("the schema holds one value to more than {} schemas", max_applied_schemas));
    entry->second = count;
    return count;
  }

  const Value& root_;
  std::set<const Value*> referents_;
  std::map<const Value*, size_t> counts_;  // 0 while under way.
};

// Parts may be shared, so a schema that takes little memory can be vast once it is written out.
Result<void> count_values(const Value& part, int depth, size_t& count) {
  if (++count > max_schema_values)
    return usage_error(fmt::format("written out, this schema has more than {} values", max_schema_values));
  if (depth > max_json_depth) return too_deep();
  for (const Value& item : part.list_or_empty()) HAG_TRY(count_values(item, depth + 1, count));
  for (const auto& [key, field] : fields_of(part)) HAG_TRY(count_values(field, depth + 1, count));
  return {};
}

bool requires_field(const Value& schema, const std::string& name) {
  const Value::List& required = schema["required"].list_or_empty();
  return std::ranges::find(required, Value(name)) != required.end();
}

enum class Absent { left_out, null };

// Brings the optional fields that have no value into one of their two forms.
void spell_absent(Value& value, const Value& schema, const Value& root, Absent form) {
  if (const Value* referent = referent_of(schema, root)) spell_absent(value, *referent, root, form);
  for (const Value& part : schema["allOf"].list_or_empty()) spell_absent(value, part, root, form);
  for (const Value& choice : schema[schema.find("oneOf") != nullptr ? "oneOf" : "anyOf"].list_or_empty()) {
    const Value* referent = referent_of(choice, root);
    const Value& branch = referent != nullptr ? *referent : choice;
    const auto is_declared = [&](const auto& field) { return branch["properties"].find(field.first); };
    if (std::ranges::all_of(fields_of(value), is_declared)) spell_absent(value, branch, root, form);
  }
  if (value.is(Type::list) && schema["items"].is(Type::object)) {
    for (Value& item : value.edit_list()) spell_absent(item, schema["items"], root, form);
  }
  if (!value.is(Type::object)) return;
  for (const auto& [name, field_type] : fields_of(schema["properties"])) {
    Value::Object& fields = value.edit_object();
    const auto field = std::ranges::find(fields, name, &Value::Object::value_type::first);
    if (field == fields.end()) {
      if (form == Absent::null) fields.emplace_back(name, nullptr);
    } else if (form == Absent::left_out && field->second.is_null() && !requires_field(schema, name)) {
      fields.erase(field);
    } else {
      spell_absent(field->second, field_type, root, form);
    }
  }
}

const Value& dereferenced(const Value& schema, const Value& root) {
  const Value* referent = referent_of(schema, root);
  return referent != nullptr ? dereferenced(*referent, root) : schema;
}

// What a schema's `enum` or `type` asks for, or "" if it has neither.
std::string wanted_by(const Value& schema) {
  static const std::map<std::string, std::string> words = {{"string", "text"},
                                                           {"number", "a number"},
                                                           {"integer", "a whole number"},
                                                           {"boolean", "true or false"},
                                                           {"array", "a list"},
                                                           {"object", "an object"},
                                                           {"null", "null"}};
  std::vector<std::string> choices;
  for (const Value& choice : schema["enum"].list_or_empty()) choices.push_back(to_string(choice));
  const Value& type = schema["type"];
  for (const Value& name : type.is(Type::list) ? type.as_list() : Value::List{type}) {
    const auto word = words.find(name.text_or_empty());
    if (word != words.end() && schema.find("enum") == nullptr) choices.push_back(word->second);
  }
  return fmt::format("{}", fmt::join(choices, " or "));
}

std::string brief_of(const Value& value) {
  constexpr size_t longest = 200;
  if (value.is(Type::list)) return "a list";
  if (value.is(Type::object)) return "an object";
  // Cutting text short could leave part of a secret, which masking would not know.
  return value.text_or_empty().size() > longest ? "a long text" : to_string(value);
}

std::string explain(const Violation& violation, const Value& root_value, const Value& root) {
  const Value* value = &root_value;
  const Value* schema = &dereferenced(root, root);
  std::string path;
  for (const std::string& key : violation.path) {
    const bool in_list = value->is(Type::list);
    path += in_list ? "[" + key + "]" : path.empty() ? key : "." + key;
    schema = &dereferenced(in_list ? (*schema)["items"] : (*schema)["properties"][key], root);
    if (const Value* child = child_of(*value, key)) value = child;
  }
  const std::string subject = path.empty() ? "the value" : "`" + path + "`";
  const std::string& said = violation.description;
  const size_t opening = said.find(said.starts_with("Missing") ? " '" : ": '");
  const std::string quoted =
      opening == std::string::npos ? "" : said.substr(said.find('\'', opening) + 1, std::string::npos);
  const std::string field = (path.empty() ? "" : path + ".") + quoted.substr(0, quoted.rfind('\''));
  if (said.starts_with("Missing required")) return fmt::format("`{}` is missing", field);
  if (said.starts_with("Object contains a property"))
    return fmt::format("`{}` is not a field of the type", field);
  const std::string wanted = wanted_by(*schema);
  if (!wanted.empty() && (said.starts_with("Value type") || said.ends_with("enum values."))) {
    return fmt::format("{} must be {}, not {}", subject, wanted, brief_of(*value));
  }
  return fmt::format("{} does not fit: {}{}", subject, lower_ascii(said.substr(0, 1)),
                     said.substr(1, said.size() - (said.ends_with('.') ? 2 : 1)));
}

// Makes each reference into the schema's own body start from `pointer`.
Value rebased(Value schema, std::string_view pointer) {
  if (schema.is(Type::list)) {
    for (Value& item : schema.edit_list()) item = rebased(item, pointer);
  }
  if (!schema.is(Type::object)) return schema;
  for (auto& [key, field] : schema.edit_object()) {
    const std::string& target = field.text_or_empty();
    const bool moves = key == "$ref" && target.starts_with('#') && !target.starts_with("#/$defs/") &&
                       !target.starts_with("#/definitions/");
    field = moves ? fmt::format("#{}{}", pointer, target.substr(1)) : rebased(field, pointer);
  }
  return schema;
}

}  // namespace

Result<void> check_schema_size(const Value& schema) {
  size_t count = 0;
  return count_values(schema, 0, count);
}

Result<void> check_schema(const Value& schema) {
  if (!schema.is(Type::object))
    return usage_error("a JSON Schema must be an object, not " + brief_of(schema));
  HAG_TRY(check_schema_size(schema));
  HAG_TRY(ReferenceCheck(schema).check(schema));
  HAG_TRY(find_violations(nullptr, schema));
  const std::string keyword = unchecked_keyword(schema);
  if (keyword.empty()) return {};
  return usage_error(fmt::format("hag cannot check this schema's `{}`", keyword),
                     {"say it with other keywords, or leave it out"});
}

Result<Value> conform(const Value& value, const Value& schema) {
  constexpr size_t max_problems = 6;
  Value fitted = value;
  spell_absent(fitted, schema, schema, Absent::left_out);
  std::vector<std::string> problems;
  for (const Violation& violation : HAG_TRY(find_violations(fitted, schema))) {
    const bool is_consequence = !problems.empty() && violation.description.starts_with("Failed to validate");
    if (is_consequence || problems.size() == max_problems) continue;
    std::string problem = explain(violation, fitted, schema);
    if (std::ranges::find(problems, problem) == problems.end()) problems.push_back(std::move(problem));
  }
  if (!problems.empty()) return failure(problems.front(), {problems.begin() + 1, problems.end()});
  fitted = value;
  spell_absent(fitted, schema, schema, Absent::null);
  return fitted;
}

Value object_schema(const Value::Object& fields) {
  Value::Object properties;
  Value::List required;
  Value::Object whole = {{"type", "object"}};
  for (const auto& [written, type] : fields) {
    const std::string name = written.substr(0, written.find('?'));
    if (name == written) required.emplace_back(name);
    const Value moved = rebased(type, "/properties/" + name);
    Value::Object kept;
    for (const auto& keyword : fields_of(moved)) {
      if (keyword.first == "$schema" || keyword.first == "$id") continue;
      (keyword.first == "$defs" || keyword.first == "definitions" ? whole : kept).push_back(keyword);
    }
    properties.emplace_back(name, std::move(kept));
  }
  whole.emplace_back("properties", std::move(properties));
  whole.emplace_back("required", std::move(required));
  whole.emplace_back("additionalProperties", false);
  return whole;
}

Value field_schema(std::string_view type, std::string_view description) {
  Value::Object schema = {{"type", type}};
  if (!description.empty()) schema.emplace_back("description", description);
  return schema;
}

}  // namespace hag::schema
