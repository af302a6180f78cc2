// The converter's `assert…`, `verify…` and `waitFor…` commands.
#include <re2/re2.h>

#include "codegen/import/fields.hpp"
#include "codegen/import/selenium/converter.hpp"
#include "codegen/import/shorthand.hpp"

namespace hag::codegen::selenium {

using namespace ir;

namespace {

// WebDriver reads a hidden element as empty, and an option as shown.
Term text_test(const Term& element, const Term& wanted, const std::string& tag) {
  Term has_text = operation(read_of(Query::Kind::text, element), "==", wanted);
  if (tag == "option") return has_text;
  const Term is_shown = read_of(Query::Kind::visible, element);
  // The text is read first, so that an element that is missing fails the test and its negation alike.
  const bool is_empty = wanted.as<Value>() != nullptr && text_in(wanted).empty();
  return operation(std::move(has_text), is_empty ? "or" : "and", is_empty ? negated(is_shown) : is_shown);
}

}  // namespace

// The IDE records a line break as \n.
Term Converter::expected_text(const std::string& written) {
  static const RE2 line_break(R"(\\n)");
  std::string text = written;
  RE2::GlobalReplace(&text, line_break, " ");
  return run_.variables.text(collapsed(text));
}

// Nothing if Selenium IDE checks no such thing.
Result<std::optional<Term>> Converter::test_of(std::string subject) {
  using enum Query::Kind;
  const Command& current = command();
  Variables& variables = run_.variables;
  if (subject.starts_with("element")) subject.erase(0, std::string_view("element").size());
  if (subject.empty()) {
    const bool is_reference = current.target.find("${") != std::string::npos;
    if (collapsed(current.target).empty()) return failure("it names no variable");
    return operation(variables.text(is_reference ? current.target : "${" + current.target + "}"),
                     "==", variables.text(current.value));
  }
  if (subject == "title")
    return operation({Read{title}},
                     "==", expected_text(current.target.empty() ? current.value : current.target));
  if (subject == "present") return is_present(HAG_TRY(locators().all(current.target)));
  if (subject == "visible") return read_of(visible, HAG_TRY(locators().all(current.target)));

  static const RE2 others("text|value|selectedvalue|selectedlabel|checked|editable");
  if (!RE2::FullMatch(subject, others)) return std::nullopt;
  const Term element = HAG_TRY(locators().one(current.target, current));
  if (subject == "text") return text_test(element, expected_text(current.value), locators().tag(current));
  if (subject == "checked") return read_of(checked, element);
  if (subject == "editable")
    return operation(read_of(enabled, element), "and",
                     operation(attribute_of(literal("readonly"), element), "==", literal(nullptr)));
  if (subject == "selectedlabel")
    return operation(javascript("list.selectedOptions[0]?.label", {{"list", element}}),
                     "==", expected_text(current.value));
  return operation(read_of(value, element), "==", variables.text(current.value));
}

Result<bool> Converter::convert_check() {
  static const RE2 parts("(assert|verify|waitfor)((?:element)?)(not|)(.*)");
  std::string mode;
  std::string lead;
  std::string negation;
  std::string subject;
  if (!RE2::FullMatch(command().name, parts, &mode, &lead, &negation, &subject)) return false;
  std::optional<Term> test = HAG_TRY(test_of(lead + subject));
  if (!test) return false;
  Act act{mode == "waitfor" ? "wait until" : "expect",
          {negation.empty() ? std::move(*test) : negated(std::move(*test))}};
  if (mode == "verify") act.with.fields.push_back({"soft", literal(true)});
  if (mode == "waitfor" && !lead.empty()) act.within = long_limit(plain_number(command().value).value_or(0));
  add(std::move(act));
  return true;
}

}  // namespace hag::codegen::selenium
