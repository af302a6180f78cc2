#include "runtime/schema/validator.hpp"

// Without this, Valijson aborts on a bad schema.
#define VALIJSON_USE_EXCEPTIONS 1

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <functional>
#include <nlohmann/json.hpp>
#include <set>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "runtime/core/json.hpp"
#include "runtime/core/pattern_syntax.hpp"

namespace hag::schema {
namespace {

using valijson::adapters::Adapter;
using valijson::adapters::NlohmannJsonAdapter;

// Valijson matches with std::regex, which overflows the stack or backtracks for ever on long text, it
// compares each pair of items for `uniqueItems`, and it divides doubles for `multipleOf`. So those keywords
// are rewritten as these.
constexpr const char* pattern_keyword = "x-hag-pattern";
constexpr const char* format_keyword = "x-hag-format";
constexpr const char* unique_keyword = "x-hag-unique";
constexpr const char* multiple_keyword = "x-hag-multiple";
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

std::shared_ptr<const RE2> compiled(const std::string& source) {
  auto pattern = std::make_shared<const RE2>(re2_source({source, ""}), RE2::Quiet);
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
  const auto has = [&](const char* keyword) { return schema.contains(keyword); };
  if (std::ranges::none_of(
          std::array{"$ref", "allOf", "anyOf", "oneOf", "if", "dependentSchemas", "contains"}, has)) {
    if (!has("additionalProperties")) shift("unevaluatedProperties", "additionalProperties");
    const char* rest = has("items") && schema["items"].is_array() ? "additionalItems" : "items";
    if (!has(rest)) shift("unevaluatedItems", rest);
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
        R"((\d{4}-((0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])|(0[13-9]|1[0-2])-(29|30)|(0[13578]|1[02])-31)|)"
        R"((\d\d(0[48]|[2468][048]|[13579][26])|([02468][048]|[13579][26])00)-02-29))";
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

Value number_of(const Adapter& number) {
  return number.isInteger() ? Value(number.getInteger()) : Value(number.getNumber());
}

// A number's digits, without zeros at their end, and the power of ten of the last: 19.99 is "1999" and -2.
std::pair<std::string, int> decimal_of(const Value& number) {
  // Fifteen digits leave out what arithmetic on doubles adds.
  const std::string written = number.is_long_integer() || std::abs(number.as_number()) >= 1e15
                                  ? digits_of(number) + "e14"
                                  : fmt::format("{:.14e}", number.as_number());
  const size_t mark = written.find('e');
  std::string digits = written.substr(0, mark);
  std::erase_if(digits, [](char c) { return c == '-' || c == '.'; });
  const size_t kept = digits.find_last_not_of('0') + 1;
  return {digits.substr(0, kept),
          std::stoi(written.substr(mark + 1)) - 14 + static_cast<int>(digits.size() - kept)};
}

bool is_multiple(const Value& number, const Value& unit) {
  const auto [digits, power] = decimal_of(number);
  const auto [unit_digits, unit_power] = decimal_of(unit);
  if (digits.empty() || power < unit_power) return digits.empty();
  const std::uint64_t divisor = std::stoull(unit_digits);
  std::uint64_t rest = 0;
  for (const char digit : digits + std::string(static_cast<size_t>(power - unit_power), '0'))
    rest = (rest * 10 + static_cast<std::uint64_t>(digit - '0')) % divisor;
  return rest == 0;
}

struct MultipleBuilder final : valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const Adapter& source) const override {
    const Value unit = number_of(source);
    if (unit.as_number() <= 0 || unit.as_number() > 1e18)
      throw std::invalid_argument("`multipleOf` must be above 0, and 1e18 at most");
    const auto fits = [unit](const Adapter& target) {
      return !target.isNumber() || is_multiple(number_of(target), unit);
    };
    return new Check(fits, "It must be a multiple of " + to_string(unit) + ".");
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
                                        : number_of(value));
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

// Valijson compares numbers as doubles, to which such a one equals its neighbours.
bool has_long_integer(const nlohmann::json& data) {
  if (data.is_structured()) return std::any_of(data.begin(), data.end(), has_long_integer);
  return data.is_number() && std::abs(data.get<double>()) >= 0x1p53;
}

// Makes a schema safe to give to Valijson, for one value.
class Rewriter {
 public:
  explicit Rewriter(const nlohmann::json& data) { collect_names(data); }

  std::string unchecked;  // A keyword that Valijson would pass over.

  nlohmann::json rewritten(nlohmann::json root) {
    static const RE2 old_draft("draft-0[3-7]");
    const bool names_draft = root.contains("$schema") && root["$schema"].is_string();
    ref_stands_alone_ = names_draft && RE2::PartialMatch(root["$schema"].get<std::string>(), old_draft);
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
    if (schema.contains("multipleOf") && schema["multipleOf"].is_number())
      rename("multipleOf", multiple_keyword, schema["multipleOf"].type());
    if (schema.contains("patternProperties")) list_patterned_names(schema);
    // From 2019 on, the keywords beside a reference count too.
    if (!ref_stands_alone_ && schema.size() > 1 && schema.contains("$ref") && schema["$ref"].is_string()) {
      nlohmann::json reference = {{"$ref", schema["$ref"]}};
      schema.erase("$ref");
      schema["allOf"].push_back(std::move(reference));
    }
    for (const char* keyword : {"unevaluatedProperties", "unevaluatedItems", "minContains", "maxContains",
                                "$dynamicRef", "$recursiveRef"}) {
      if (schema.contains(keyword) && schema[keyword] != true) unchecked = keyword;
    }
    for (const char* keyword : {"enum", "const"}) {
      if (schema.contains(keyword) && has_long_integer(schema[keyword])) unchecked = keyword;
    }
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

  bool ref_stands_alone_ = false;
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
    parser.addConstraintBuilder(multiple_keyword, new MultipleBuilder);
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

std::string unchecked_keyword(const Value& schema) {
  Rewriter rewriter(nullptr);
  rewriter.rewritten(nlohmann::json::parse(dump_value(schema)));
  return rewriter.unchecked;
}

}  // namespace hag::schema
