#include "codegen/import/chrome/checks.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "codegen/import/fields.hpp"
#include "codegen/import/scripts.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/core/json.hpp"

namespace hag::codegen::chrome {
namespace {

using namespace ir;

// An expression on `element`, and the value that it must have.
struct Wanted {
  std::string code;
  Value value;
  std::string attribute;
};

void add_properties(const std::string& path, const Value& value, std::vector<Wanted>& wanted) {
  static const RE2 word(R"([A-Za-z_$][\w$]*)");
  const std::string access = path == "element" ? "" : "?.";
  if (value.is(Value::Type::object)) {
    for (const auto& [name, field] : value.as_object()) {
      add_properties(RE2::FullMatch(name, word)
                         ? fmt::format("{}{}{}", path, access.empty() ? "." : access, name)
                         : fmt::format("{}{}[{}]", path, access, dump_value(name)),
                     field, wanted);
    }
  } else if (value.is(Value::Type::list)) {
    for (size_t at = 0; at < value.as_list().size(); ++at)
      add_properties(fmt::format("{}?.[{}]", path, at), value.as_list()[at], wanted);
  } else if (!access.empty()) {
    wanted.push_back({path, value});
  }
}

std::vector<Wanted> wanted_by(const Value& step) {
  std::vector<Wanted> wanted;
  if (step["attributes"].is(Value::Type::object)) {
    for (const auto& [name, value] : step["attributes"].as_object()) {
      const std::optional<std::string> text = scalar_text(value);
      wanted.push_back(
          {fmt::format("element.getAttribute({})", dump_value(name)), text ? Value(*text) : Value(), name});
    }
  }
  add_properties("element", step["properties"], wanted);
  return wanted;
}

Term test_of(const Wanted& wanted, const Term& target) {
  using enum Query::Kind;
  const std::string spelt = scalar_text(wanted.value).value_or("");
  if (!wanted.attribute.empty())
    return operation(attribute_of(literal(wanted.attribute), target), "==", literal(wanted.value));
  if (wanted.code == "element.innerText")
    return operation(read_of(text, target), "==", literal(collapsed(spelt)));
  if (wanted.code == "element.value") return operation(read_of(value, target), "==", literal(spelt));
  if (wanted.code == "element.checked")
    return spelt == "true" ? read_of(checked, target) : negated(read_of(checked, target));
  return operation(javascript(wanted.code, {{"element", target}}), "==", literal(wanted.value));
}

}  // namespace

Result<Term> element_condition(const Value& step, const Scope& scope) {
  Element element = HAG_TRY(element_from(step["selectors"], false));
  const double count = HAG_TRY(number_field(step, "count", 1));
  const bool is_wanted = HAG_TRY(flag_field(step, "visible", true));
  const std::string comparison = step["operator"].text_or_empty().empty() ? ">=" : step["operator"].as_text();
  if (comparison != ">=" && comparison != "==" && comparison != "<=")
    return usage_error("`operator` must be >=, == or <=");
  const std::vector<Wanted> wanted = wanted_by(step);

  // A check has no fallbacks, so it takes the selector whose meaning is sure.
  const Selector by_css = css_selector(element.css);
  const bool prefers_css = !element.css.empty() && by_css.grade < Grade::generated;
  const LocatorTerm whole = prefers_css
                                ? scoped(by_css.locator, scope)
                                : *choose_target(element.alternatives, scope).locator.as<LocatorTerm>();
  const std::string all = fmt::format("document.querySelectorAll({})", dump_value(element.css));

  std::vector<Term> tests;
  if (comparison == ">=" && count == 1) {
    if (wanted.empty() || !is_wanted) tests.push_back(is_present({whole}));
  } else if (comparison != ">=" && count == 0) {
    tests.push_back(negated(is_present({whole})));
  } else {
    const Term found = element.css.empty() ? read_of(Query::Kind::count, {whole})
                                           : scoped_script(javascript(all + ".length"), scope);
    tests.push_back(operation(found, comparison, literal(count)));
  }
  static const RE2 id(R"(#[\w-]+)");
  const bool is_single = RE2::FullMatch(element.css, id) || (comparison == "==" && count == 1);
  for (const Wanted& one : wanted) {
    if (is_single || element.css.empty()) {
      tests.push_back(test_of(one, {is_single ? whole : first_of(whole)}));
      continue;
    }
    if (tests.empty()) tests.push_back(is_present({whole}));
    tests.push_back(scoped_script(
        javascript(fmt::format("[...{}].every(element => {} === {})", all, one.code, dump_value(one.value))),
        scope));
  }
  constexpr size_t most_tests = 50;
  if (tests.size() > most_tests) return usage_error("a step may check at most 50 attributes and properties");
  Term condition = std::move(tests[0]);
  for (size_t at = 1; at < tests.size(); ++at)
    condition = operation(std::move(condition), "and", std::move(tests[at]));
  return is_wanted ? condition : negated(std::move(condition));
}

Result<Term> expression_condition(const Value& step, const Scope& scope) {
  const std::string code = bare_expression(scalar_text(step["expression"]).value_or(""));
  if (code.empty()) return usage_error("it has no `expression`");
  if (is_comparison(code)) return scoped_script(javascript(code), scope);
  // Several statements have the value of the last one.
  static const RE2 statements(R"(^(const|let|var|if|function)\b|//|;\s*[^\s})])");
  const bool is_expression = !RE2::PartialMatch(code, statements);
  return scoped_script(javascript(fmt::format("Promise.resolve({}).then(Boolean)",
                                              is_expression ? code : "eval(" + dump_value(code) + ")")),
                       scope);
}

}  // namespace hag::codegen::chrome
