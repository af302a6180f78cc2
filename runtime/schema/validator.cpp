#include "runtime/schema/validator.hpp"

// Without this, Valijson aborts on a bad schema.
#define VALIJSON_USE_EXCEPTIONS 1

#include <re2/re2.h>

#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "runtime/core/json.hpp"

namespace hag::schema {
namespace {

using valijson::adapters::Adapter;
using valijson::adapters::NlohmannJsonAdapter;

// Valijson matches with std::regex, which overflows the stack or backtracks for ever on long text, and it
// compares each pair of items for `uniqueItems`. So those keywords are rewritten as these.
constexpr const char* pattern_keyword = "x-hag-pattern";
constexpr const char* format_keyword = "x-hag-format";
constexpr const char* unique_keyword = "x-hag-unique";
constexpr const char* patterned_keyword = "x-hag-patterned";

class Check final : public valijson::constraints::PolyConstraint {
 public:
  using Test = std::function<bool(const Adapter&)>;

  Check(Test test, std::string complaint) : test_(std::move(test)), complaint_(std::move(complaint)) {}

  bool validate(const Adapter& target, const std::vector<std::string>& context,
                valijson::ValidationResults* results) const override {
    if (test_(target)) return true;
    if (results != nullptr) results->pushError(context, complaint_);
    return false;
  }

 private:
  Constraint* cloneInto(void* place) const override { return new (place) Check(*this); }
  size_t sizeOf() const override { return sizeof(Check); }

  Test test_;
  std::string complaint_;
};

// A schema's patterns are JavaScript's, where RE2's \x{e9} is \u00e9 or \u{e9}.
std::string for_re2(std::string_view source) {
  std::string text;
  for (size_t at = 0; at < source.size(); ++at) {
    text += source[at];
    if (source[at] != '\\' || ++at == source.size()) continue;
    const bool has_digits = source[at] == 'u' && !source.substr(at).starts_with("u{");
    text += source[at] == 'u' ? 'x' : source[at];
    if (!has_digits) continue;
    text.append("{").append(source.substr(at + 1, 4)).append("}");
    at += 4;
  }
  return text;
}

std::shared_ptr<const RE2> compiled(const std::string& source) {
  auto pattern = std::make_shared<const RE2>(for_re2(source), RE2::Quiet);
  if (!pattern->ok()) throw std::domain_error("/" + source + "/ cannot be used: " + pattern->error());
  return pattern;
}

// Valijson knows draft 7. It would refuse draft 4's bounds, and pass over the later drafts' keywords.
void as_draft_7(nlohmann::json& schema) {
  const auto shift = [&](const char* from, const char* to) {
    if (!schema.contains(from)) return;
    nlohmann::json rule = std::move(schema[from]);
    schema.erase(from);
    schema[to] = std::move(rule);
  };
  for (const auto& [bound, flag] :
       {std::pair{"minimum", "exclusiveMinimum"}, {"maximum", "exclusiveMaximum"}}) {
    if (!schema.contains(flag) || !schema[flag].is_boolean()) continue;
    const bool is_exclusive = schema[flag] == true;
    schema.erase(flag);
    if (is_exclusive) shift(bound, flag);
  }
  if (schema.contains("prefixItems")) {
    shift("items", "additionalItems");
    shift("prefixItems", "items");
  }
  for (const char* keyword : {"dependentRequired", "dependentSchemas"}) {
    if (!schema.contains(keyword)) continue;
    nlohmann::json part = {{"dependencies", std::move(schema[keyword])}};
    schema.erase(keyword);
    schema["allOf"].push_back(std::move(part));
  }
}

Check::Test text_matches(const std::string& source) {
  return [pattern = compiled(source)](const Adapter& target) {
    return !target.isString() || RE2::PartialMatch(target.getString(), *pattern);
  };
}

struct PatternBuilder final : valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const Adapter& source) const override {
    return new Check(text_matches(source.getString()), "It must match /" + source.getString() + "/.");
  }
};

// The other formats are only advice.
struct FormatBuilder final : valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const Adapter& source) const override {
    const std::string date =
        R"(\d{4}-((0[1-9]|1[0-2])-(0[1-9]|[12]\d)|(0[13-9]|1[0-2])-30|(0[13578]|1[02])-31))";
    const std::string time =
        R"(([01]\d|2[0-3]):[0-5]\d:([0-5]\d|60)(\.\d+)?([Zz]|[+-]([01]\d|2[0-3]):[0-5]\d))";
    const auto like = [](const std::string& pattern, const std::string& example) {
      return new Check(text_matches("^" + pattern + "$"), "It must be written like " + example + ".");
    };
    const std::string format = source.getString();
    if (format == "date") return like(date, "2030-01-31");
    if (format == "time") return like(time, "16:52:45Z");
    if (format == "date-time") return like(date + "[Tt]" + time, "2030-01-31T16:52:45Z");
    return new Check([](const Adapter&) { return true; }, "");
  }
};

// The same text for equal values. An object's fields come in order of name.
void spell(const Adapter& value, std::string& text) {
  if (value.isArray()) {
    text += '[';
    value.applyToArray([&](const Adapter& item) {
      spell(item, text);
      return true;
    });
  } else if (value.isObject()) {
    text += '{';
    value.applyToObject([&](const std::string& name, const Adapter& field) {
      text += dump_value(name);
      spell(field, text);
      return true;
    });
  } else if (!value.isNull()) {
    text += dump_value(value.isString() ? Value(value.getString())
                       : value.isBool() ? Value(value.getBool())
                                        : Value(value.getNumber()));
  }
  text += ';';
}

struct UniqueBuilder final : valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const Adapter& /*source*/) const override {
    const auto has_no_repeats = [](const Adapter& target) {
      std::set<std::string> seen;
      return !target.isArray() || target.applyToArray([&](const Adapter& item) {
        std::string text;
        spell(item, text);
        return seen.insert(std::move(text)).second;
      });
    };
    return new Check(has_no_repeats, "Its items must all differ.");
  }
};

// Makes a schema safe to give to Valijson, for one value.
class Rewriter {
 public:
  explicit Rewriter(const nlohmann::json& data) { collect_names(data); }

  nlohmann::json rewritten(nlohmann::json root) {
    rewrite(root);
    if (!patterned_.empty()) root[patterned_keyword] = std::move(patterned_);
    return root;
  }

 private:
  void collect_names(const nlohmann::json& data) {
    if (!data.is_structured()) return;
    for (auto entry = data.begin(); entry != data.end(); ++entry) {
      if (data.is_object()) names_.insert(entry.key());
      collect_names(*entry);
    }
  }

  void rewrite(nlohmann::json& schema) {
    static const std::set<std::string> data_keywords = {"const", "enum", "default", "examples"};
    static const std::set<std::string> map_keywords = {"properties", "patternProperties", "dependencies",
                                                       "definitions", "$defs"};
    if (!schema.is_structured()) return;
    as_draft_7(schema);
    for (const auto& entry : schema.items()) {
      if (map_keywords.contains(entry.key())) {
        for (nlohmann::json& inner : entry.value()) rewrite(inner);
      } else if (!data_keywords.contains(entry.key())) {
        rewrite(entry.value());
      }
    }
    const auto rename = [&](const char* from, const char* to, nlohmann::json::value_t type) {
      if (!schema.contains(from) || schema[from].type() != type) return;
      if (schema[from] != false) schema[to] = schema[from];
      schema.erase(from);
    };
    rename("pattern", pattern_keyword, nlohmann::json::value_t::string);
    rename("format", format_keyword, nlohmann::json::value_t::string);
    rename("uniqueItems", unique_keyword, nlohmann::json::value_t::boolean);
    if (schema.contains("patternProperties")) list_patterned_names(schema);
  }

  // Each name in the value that a pattern matches becomes a property of its own.
  void list_patterned_names(nlohmann::json& schema) {
    const nlohmann::json patterns = std::move(schema["patternProperties"]);
    schema.erase("patternProperties");
    for (const auto& entry : patterns.items()) {
      const std::shared_ptr<const RE2> pattern = compiled(entry.key());
      const nlohmann::json reference = {
          {"$ref", std::string("#/") + patterned_keyword + "/" + std::to_string(patterned_.size())}};
      patterned_.push_back(entry.value());
      for (const std::string& name : names_) {
        if (!RE2::PartialMatch(name, *pattern)) continue;
        nlohmann::json& rule = schema["properties"][name];
        if (rule.is_boolean() || rule.contains("$ref")) rule = {{"allOf", nlohmann::json::array({rule})}};
        rule["allOf"].push_back(reference);
      }
    }
  }

  std::set<std::string> names_;
  nlohmann::json patterned_ = nlohmann::json::array();
};

}  // namespace

Result<std::vector<Violation>> find_violations(const Value& value, const Value& schema) {
  valijson::ValidationResults results;
  try {
    const nlohmann::json data = nlohmann::json::parse(dump_value(value));
    const nlohmann::json rules = Rewriter(data).rewritten(nlohmann::json::parse(dump_value(schema)));
    valijson::Schema parsed;
    valijson::SchemaParser parser;
    parser.addConstraintBuilder(pattern_keyword, new PatternBuilder);
    parser.addConstraintBuilder(format_keyword, new FormatBuilder);
    parser.addConstraintBuilder(unique_keyword, new UniqueBuilder);
    parser.populateSchema(NlohmannJsonAdapter(rules), parsed);
    if (valijson::Validator().validate(parsed, NlohmannJsonAdapter(data), &results)) return {};
  } catch (const std::domain_error& error) {
    return usage_error(std::string("the schema's pattern ") + error.what(),
                       {"patterns have no lookaround or backreferences; simplify it, or leave it out"});
  } catch (const std::exception& error) {
    return usage_error(std::string("this is not a valid JSON Schema: ") + error.what());
  }
  std::vector<Violation> violations;
  for (const auto& error : results) {
    Violation& violation = violations.emplace_back(Violation{{}, error.description});
    for (const std::string& part : std::span(error.context).subspan(1)) {
      violation.path.push_back(part.substr(1, part.size() - 2));  // Each is in brackets.
    }
  }
  if (violations.empty()) violations.push_back({{}, "The schema allows no such value."});
  return violations;
}

}  // namespace hag::schema
