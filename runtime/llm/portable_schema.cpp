#include "runtime/llm/portable_schema.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/core/json.hpp"
#include "runtime/net/url.hpp"

namespace hag::llm {
namespace {

// OpenAI's limits, which are the tightest. The steps also bound references that multiply.
constexpr int max_schema_depth = 10;
constexpr int max_schema_steps = 5000;
constexpr int max_enum_values = 1000;
constexpr int max_reference_chain = 32;

constexpr auto told_in_words = std::to_array<std::string_view>(
    {"format", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf",
     "minLength", "maxLength", "minItems", "maxItems", "uniqueItems", "default"});
constexpr auto beyond_strictness = std::to_array<std::string_view>(
    {"allOf", "not", "if", "patternProperties", "prefixItems", "dependentSchemas", "$dynamicRef"});

bool has_item(const Value& list, const Value& item) {
  return std::ranges::find(list.list_or_empty(), item) != list.list_or_empty().end();
}

const Value::Object& fields_of(const Value& value) {
  static const Value::Object none;
  return value.is(Value::Type::object) ? value.as_object() : none;
}

// What a reference such as "#/$defs/Item" points at, or null.
const Value& referent(const Value& root, std::string_view reference) {
  static const Value none;
  if (reference != "#" && !reference.starts_with("#/")) return none;
  const Value* at = &root;
  for (reference.remove_prefix(1); !reference.empty();) {
    const std::string_view step = reference.substr(1, reference.find('/', 1) - 1);
    at = &(*at)[net::percent_decode(step)];
    reference.remove_prefix(step.size() + 1);
  }
  return *at;
}

// Follows `$ref`, and an `allOf` of one, keeping the keywords beside them. Null if that leads nowhere.
Value followed(Value schema, const Value& root) {
  for (int links = 0; links < max_reference_chain; ++links) {
    const bool is_wrapper = schema["allOf"].list_or_empty().size() == 1 && !schema.find("properties");
    if (!is_wrapper && !schema.find("$ref")) return schema;
    Value inner = is_wrapper ? schema["allOf"].as_list()[0] : referent(root, schema["$ref"].text_or_empty());
    if (!inner.is(Value::Type::object)) return {};
    for (const auto& [keyword, content] : schema.as_object()) {
      if (keyword == (is_wrapper ? "allOf" : "$ref")) continue;
      std::erase_if(inner.edit_object(),
                    [&name = keyword](const auto& field) { return field.first == name; });
      inner.edit_object().emplace_back(keyword, content);
    }
    schema = std::move(inner);
  }
  return {};
}

const Value::List& alternatives_of(const Value& schema) {
  return schema[schema.find("anyOf") ? "anyOf" : "oneOf"].list_or_empty();
}

Value::List literals_of(const Value& schema) {
  return schema.find("const") ? Value::List{schema["const"]} : schema["enum"].list_or_empty();
}

std::string json_type_of(const Value& value) {
  if (value.is_null()) return "null";
  if (value.is(Value::Type::boolean)) return "boolean";
  if (value.is(Value::Type::number)) return "number";
  if (value.is(Value::Type::list)) return "array";
  return value.is(Value::Type::object) ? "object" : "string";
}

// The types that the schema states or implies. Empty if it allows anything.
Value types_of(const Value& schema) {
  Value types =
      schema["type"].is(Value::Type::text) ? Value::List{schema["type"]} : schema["type"].list_or_empty();
  const auto add = [&](const Value& type) {
    if (!has_item(types, type)) types.edit_list().push_back(type);
  };
  if (types.as_list().empty()) {
    for (const Value& literal : literals_of(schema)) add(json_type_of(literal));
    if (schema.find("properties")) add("object");
    if (schema.find("items")) add("array");
  }
  if (schema["nullable"].is_true() && !types.as_list().empty()) add("null");
  return types;
}

std::string description_of(const Value& schema) {
  std::vector<std::string> notes;
  for (const std::string_view keyword : told_in_words) {
    if (const Value* content = schema.find(keyword))
      notes.push_back(fmt::format("{}: {}", keyword, dump_value(*content)));
  }
  const std::string& text = schema["description"].text_or_empty();
  if (notes.empty()) return text;
  return fmt::format("{}{}({})", text, text.empty() ? "" : " ", fmt::join(notes, ", "));
}

class Porter {
 public:
  Porter(const Value& root, Optional optional) : root_(root), optional_(optional) {}

  std::optional<PortableSchema> run() {
    Value schema = port(root_, 1, false);
    if (is_impossible_ || schema["type"] != Value("object")) return {};
    ported_.schema = std::move(schema);
    return ported_;
  }

 private:
  Value port(const Value& written, int depth, bool adds_null) {
    const Value schema = followed(written, root_);
    Value::List branches;
    collect(schema, depth, branches);
    const Value null_type = Value::Object{{"type", "null"}};
    if (adds_null && std::ranges::find(branches, null_type) == branches.end()) branches.push_back(null_type);
    if (branches.empty()) return give_up();
    if (branches.size() > 1) ++ported_.unions;
    Value ported = branches.size() > 1 ? Value(Value::Object{{"anyOf", std::move(branches)}}) : branches[0];
    if (const std::string text = description_of(schema); !text.empty() && !ported.find("description")) {
      ported.edit_object().emplace_back("description", text);
    }
    return ported;
  }

  // Adds a branch for each type that the schema allows, so that unions come out flat.
  void collect(const Value& schema, int depth, Value::List& branches) {
    const auto is_used = [&](std::string_view keyword) { return schema.find(keyword) != nullptr; };
    if (depth > max_schema_depth || ++steps_ > max_schema_steps ||
        std::ranges::any_of(beyond_strictness, is_used)) {
      give_up();
    }
    if (is_impossible_) return;
    if (const Value::List& alternatives = alternatives_of(schema); !alternatives.empty()) {
      if (is_used("properties")) give_up();
      for (const Value& alternative : alternatives) {
        const Value ported = port(alternative, depth + 1, false);
        if (ported.find("anyOf")) --ported_.unions;
        const Value::List inner = ported.find("anyOf") ? ported["anyOf"].as_list() : Value::List{ported};
        branches.insert(branches.end(), inner.begin(), inner.end());
      }
      return;
    }
    const Value types = types_of(schema);
    const Value::List literals = literals_of(schema);
    for (const Value& type : types.as_list()) {
      Value branch = literals.empty() ? typed(schema, type.text_or_empty(), depth) : choice(type, literals);
      if (!branch.is_null()) branches.push_back(std::move(branch));
    }
  }

  Value typed(const Value& schema, const std::string& type, int depth) {
    if (type == "object") return closed_object(schema, depth);
    if (type == "array")
      return Value::Object{{"type", type}, {"items", port(schema["items"], depth + 1, false)}};
    if (!has_item(Value::List{"string", "number", "integer", "boolean", "null"}, type)) return give_up();
    return Value::Object{{"type", type}};
  }

  // The literals of one type, or null if there are none.
  Value choice(const Value& type, Value::List literals) {
    const std::string wanted = type == Value("integer") ? "number" : type.text_or_empty();
    std::erase_if(literals, [&](const Value& literal) { return json_type_of(literal) != wanted; });
    enum_values_ += static_cast<int>(literals.size());
    if (wanted == "object" || wanted == "array" || enum_values_ > max_enum_values) return give_up();
    if (literals.empty()) return {};
    if (wanted == "null") return Value::Object{{"type", type}};
    return Value::Object{{"type", type}, {"enum", std::move(literals)}};
  }

  Value closed_object(const Value& schema, int depth) {
    const Value& declared = schema["properties"];
    const Value& others = schema["additionalProperties"];
    const bool takes_no_arguments = depth == 1 && declared.is(Value::Type::object);
    const bool is_open =
        others.is_null() ? fields_of(declared).empty() && !takes_no_arguments : others != Value(false);
    const auto is_declared = [&](const Value& name) {
      return declared.find(name.text_or_empty()) != nullptr;
    };
    if (is_open || !std::ranges::all_of(schema["required"].list_or_empty(), is_declared)) return give_up();

    Value::Object properties;
    Value::List required;
    for (const auto& [name, field] : fields_of(declared)) {
      if (is_impossible_) break;
      const bool is_optional = !has_item(schema["required"], name);
      properties.emplace_back(name,
                              port(field, depth + 1, is_optional && optional_ == Optional::becomes_nullable));
      if (is_optional && optional_ == Optional::stays) {
        ++ported_.optional_fields;
      } else {
        required.emplace_back(name);
      }
    }
    return Value::Object{{"type", "object"},
                         {"properties", std::move(properties)},
                         {"required", std::move(required)},
                         {"additionalProperties", false}};
  }

  Value give_up() {
    is_impossible_ = true;
    return Value::Object{};
  }

  const Value& root_;
  Optional optional_;
  PortableSchema ported_;
  int steps_ = 0;
  int enum_values_ = 0;
  bool is_impossible_ = false;
};

// The schema's alternatives, and theirs in turn, or the schema itself if it has none.
Value::List leaves_of(const Value& schema, const Value& root) {
  Value::List leaves;
  Value::List waiting{schema};
  for (size_t next = 0; next < waiting.size() && next < max_schema_steps; ++next) {
    const Value current = followed(waiting[next], root);
    const Value::List& alternatives = alternatives_of(current);
    if (alternatives.empty() || current.find("properties")) leaves.push_back(current);
    waiting.insert(waiting.end(), alternatives.begin(), alternatives.end());
  }
  return leaves;
}

bool allows_null(const Value& schema, const Value& root) {
  return std::ranges::any_of(leaves_of(schema, root), [](const Value& leaf) {
    const Value types = types_of(leaf);
    const Value::List literals = literals_of(leaf);
    if (!literals.empty()) return has_item(literals, nullptr);
    return types.as_list().empty() || has_item(types, "null");
  });
}

// Whether the object has this schema's fields, and the values by which a tagged union tells its members
// apart.
bool is_shaped_like(const Value& object, const Value& schema) {
  return std::ranges::all_of(object.as_object(), [&](const auto& field) {
    const Value* declared = schema["properties"].find(field.first);
    if (declared == nullptr) return false;
    const Value::List literals = literals_of(*declared);
    return literals.empty() || field.second.is_null() || has_item(literals, field.second);
  });
}

Value cleaned(const Value& value, const Value& schema, const Value& root) {
  if (!value.is(Value::Type::list) && !value.is(Value::Type::object)) return value;
  const Value::List leaves = leaves_of(schema, root);
  for (const Value& leaf : leaves) {
    if (value.is(Value::Type::list) && leaf.find("items")) {
      Value::List items;
      for (const Value& item : value.as_list()) items.push_back(cleaned(item, leaf["items"], root));
      return items;
    }
    if (value.is(Value::Type::object) && (leaves.size() == 1 || is_shaped_like(value, leaf))) {
      Value::Object fields;
      for (const auto& [name, field] : value.as_object()) {
        const Value& declared = leaf["properties"][name];
        if (field.is_null() && !has_item(leaf["required"], name) && !allows_null(declared, root)) continue;
        fields.emplace_back(name, cleaned(field, declared, root));
      }
      return fields;
    }
  }
  return value;
}

}  // namespace

std::optional<PortableSchema> portable_schema(const Value& schema, Optional optional) {
  return Porter(schema, optional).run();
}

Value loose_schema(const Value& schema) {
  const Value whole = followed(schema, schema);
  const Value refused = Value::List{"$schema", "$id", "type", "anyOf", "oneOf", "allOf", "not", "enum"};
  Value::Object loose{{"type", "object"}};
  Value::Object told;
  for (const auto& field : fields_of(whole)) {
    if (field.first == "description") continue;
    if (!has_item(refused, field.first)) loose.push_back(field);
    if (field.first.ends_with("Of") || field.first == "not") told.push_back(field);
  }
  if (!whole.find("properties")) loose.emplace_back("properties", Value::Object{});
  std::string description = whole["description"].text_or_empty();
  if (!told.empty())
    description += (description.empty() ? "Must also fit " : " Must also fit ") + dump_value(told);
  if (!description.empty()) loose.emplace_back("description", description);
  return loose;
}

Value without_placeholders(const Value& value, const Value& schema) {
  return cleaned(value, schema, schema);
}

}  // namespace hag::llm
