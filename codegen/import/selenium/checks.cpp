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

// The IDE waits for an element before it reads it. `is_awaited` if the read does so too.
Result<Term> Converter::element_to_read(const std::string& written, bool is_awaited) {
  const Locators::Read found = HAG_TRY(locators().for_reading(written, command()));
  if (found.must_exist || !is_awaited) add(Act{"wait until", {found.is_present}});
  return found.element;
}

// Nothing if Selenium IDE checks no such thing.
Result<std::optional<Term>> Converter::test_of(std::string subject, bool looks_again) {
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
  if (subject == "present" || subject == "visible") {
    const Locators::Read found = HAG_TRY(locators().for_reading(current.target, current));
    if (subject == "present") return found.is_present;
    const Term is_shown = read_of(visible, found.element);
    return found.must_exist ? operation(found.is_present, "and", is_shown) : is_shown;
  }

  static const RE2 others("text|value|selectedvalue|selectedlabel|checked|editable");
  if (!RE2::FullMatch(subject, others)) return std::nullopt;
  const bool is_state = subject == "checked" || subject == "editable";
  const Term element = HAG_TRY(
      looks_again ? locators().for_reading(current.target, current).map([](const Locators::Read& found) {
        return found.element;
      })
                  : element_to_read(current.target, !is_state));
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
  std::optional<Term> test = HAG_TRY(test_of(lead + subject, mode == "waitfor"));
  if (!test) return false;
  Act act{mode == "waitfor" ? "wait until" : "expect",
          {negation.empty() ? std::move(*test) : negated(std::move(*test))}};
  if (mode == "verify") act.with.fields.push_back({"soft", literal(true)});
  const bool is_of_variable = lead.empty() && subject.empty();
  if (mode != "waitfor" && !is_of_variable && (subject != "present" || !negation.empty()))
    act.with.fields.push_back({"once", literal(true)});
  if (mode == "waitfor" && !lead.empty())
    act.within = long_limit(plain_number(command().value).value_or(0), 0);
  add(std::move(act));
  return true;
}

}  // namespace hag::codegen::selenium
