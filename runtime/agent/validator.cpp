#include "runtime/agent/validator.hpp"

// Without this, Valijson aborts on a bad schema.
#define VALIJSON_USE_EXCEPTIONS 1

#include <re2/re2.h>

#include <nlohmann/json.hpp>
#include <valijson/adapters/nlohmann_json_adapter.hpp>
#include <valijson/schema.hpp>
#include <valijson/schema_parser.hpp>
#include <valijson/validator.hpp>

#include "runtime/core/json.hpp"

namespace hag::agent {
namespace {

using valijson::adapters::Adapter;
using valijson::adapters::NlohmannJsonAdapter;

// Valijson gives `pattern` to std::regex, which overflows the stack on long text. So it is renamed to this.
constexpr const char* re2_keyword = "x-re2-pattern";

class Re2Constraint final : public valijson::constraints::PolyConstraint {
 public:
  explicit Re2Constraint(const std::string& source) : pattern_(std::make_shared<RE2>(source, RE2::Quiet)) {
    if (!pattern_->ok()) throw std::runtime_error("bad pattern: " + pattern_->error());
  }

  bool validate(const Adapter& target, const std::vector<std::string>& context,
                valijson::ValidationResults* results) const override {
    if (!target.isString() || RE2::PartialMatch(target.getString(), *pattern_)) return true;
    if (results != nullptr) results->pushError(context, "It must match /" + pattern_->pattern() + "/.");
    return false;
  }

 private:
  Constraint* cloneInto(void* place) const override { return new (place) Re2Constraint(*this); }
  size_t sizeOf() const override { return sizeof(Re2Constraint); }

  std::shared_ptr<const RE2> pattern_;
};

struct Re2Builder final : valijson::ConstraintBuilder {
  valijson::constraints::Constraint* make(const Adapter& source) const override {
    return new Re2Constraint(source.getString());
  }
};

void rename_patterns(nlohmann::json& schema) {
  if (schema.is_object() && schema.contains("pattern") && schema["pattern"].is_string()) {
    schema[re2_keyword] = schema["pattern"];
    schema.erase("pattern");
  }
  if (!schema.is_structured()) return;
  for (const auto& entry : schema.items()) {
    if (entry.key() != "const" && entry.key() != "enum") rename_patterns(entry.value());
  }
}

}  // namespace

Result<std::vector<Violation>> find_violations(const Value& value, const Value& schema) {
  valijson::ValidationResults results;
  try {
    nlohmann::json rules = nlohmann::json::parse(dump_value(schema));
    rename_patterns(rules);
    valijson::Schema parsed;
    valijson::SchemaParser parser;
    parser.addConstraintBuilder(re2_keyword, new Re2Builder);
    parser.populateSchema(NlohmannJsonAdapter(rules), parsed);
    const nlohmann::json data = nlohmann::json::parse(dump_value(value));
    if (valijson::Validator().validate(parsed, NlohmannJsonAdapter(data), &results)) return {};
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

}  // namespace hag::agent
