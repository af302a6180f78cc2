// The converter's assertions and reads.
#include <re2/re2.h>

#include "codegen/import/fields.hpp"
#include "codegen/import/playwright/converter.hpp"
#include "codegen/import/playwright/locators.hpp"
#include "codegen/import/selectors.hpp"
#include "codegen/import/shorthand.hpp"

namespace hag::codegen::playwright {
namespace {

using namespace ir;

constexpr const char* is_writable =
    "element.matches('input, textarea, select') ? !element.hasAttribute('readonly') : "
    "(element.isContentEditable || element.matches('[role$=box]')) && element.ariaReadOnly !== 'true'";

enum class Extent { whole, part };

// Playwright collapses the white space of a text that it expects, but not of a value.
Result<Term> compared(Term found, const Thing& wanted, Extent extent, bool collapses,
                      bool ignores_case = false) {
  const Term term = HAG_TRY(term_in(wanted));
  if (term.is_null() || term.as<ListTerm>() != nullptr) return no_equivalent();
  if (wanted.value().is(Value::Type::pattern)) {
    Pattern pattern = wanted.value().as_pattern();
    if (ignores_case && !pattern.flags.starts_with('i')) pattern.flags.insert(0, "i");
    return operation(std::move(found), "matches", literal(pattern));
  }
  Term text = collapses && term.as<Value>() != nullptr ? literal(collapsed(text_in(term))) : term;
  if (ignores_case) {
    found = {CallTerm{"lower", {std::move(found)}}};
    text = {CallTerm{"lower", {std::move(text)}}};
  }
  return operation(std::move(found), extent == Extent::whole ? "==" : "contains", std::move(text));
}

// JavaScript and Python agree on it for all that a page gives.
Term truth_of(const Term& value) {
  const Operation* denial = operation_in(value, "not");
  const auto* state = (denial != nullptr ? denial->operands[0] : value).as<Read>();
  const bool is_state =
      state != nullptr && state->kind >= Query::Kind::visible && state->kind <= Query::Kind::focused;
  return is_state ? value : javascript("Boolean(value)", {{"value", value}});
}

// The checks that ask the page's own script.
Result<std::optional<Term>> scripted_condition(const Term& target, const std::string& matcher,
                                               Arguments& arguments) {
  const Field element{"element", target};
  if (matcher == "tobeempty")
    return javascript(
        "(element.matches('input, textarea') ? element.value : element.textContent.trim()) === ''",
        {element});
  if (matcher == "tobeinviewport") {
    const Term seen = javascript(
        "new Promise(done => new IntersectionObserver(([seen]) => "
        "done(seen.intersectionRatio)).observe(element))",
        {element});
    const double ratio = arguments.option("ratio").value().number_or(0);
    return operation(seen, ">", literal(std::max(ratio - 1e-9, 0.0)));
  }
  if (matcher != "tohavecss" && matcher != "tohavejsproperty") return std::nullopt;
  const Field name{"name", HAG_TRY(arguments.data(0))};
  if (matcher == "tohavecss") {
    const Term style = javascript("getComputedStyle(element).getPropertyValue(name)", {element, name});
    return HAG_TRY(compared(style, arguments[1], Extent::whole, false));
  }
  const Term wanted = HAG_TRY(term_in(arguments[1]));
  if (arguments.count() != 2 || wanted.as<ListTerm>() != nullptr) return no_equivalent();
  return javascript("name.split('.').reduce((owner, key) => owner?.[key], element) === value",
                    {element, name, {"value", wanted}});
}

// A pattern meets the white space as it is, and a text meets it collapsed.
Term text_for(const Term& element, const Value& wanted, bool is_rendered) {
  static const RE2 minds_space(R"([\s^$.]|\\[sSDWnrtuxP])");
  const bool is_raw =
      wanted.is(Value::Type::pattern) && RE2::PartialMatch(wanted.as_pattern().source, minds_space);
  if (!is_rendered && !is_raw) return read_of(Query::Kind::text, element);
  const std::string property = is_rendered ? "element.innerText" : "element.textContent";
  return javascript(is_raw ? property : property + R"(.replace(/\s+/g, " ").trim())", {{"element", element}});
}

Result<Term> text_condition(const Thing& locator, Extent extent, Arguments& arguments) {
  const bool is_rendered = arguments.option("useinnertext").value().is_true();
  const bool ignores_case = arguments.option("ignorecase").value().is_true();
  const auto has = [&](const Thing& one, const Thing& wanted) {
    return compared(text_for(target_of(one), wanted.value(), is_rendered), wanted, extent, true,
                    ignores_case);
  };
  if (arguments[0].kind != Thing::Kind::list) return has(locator, arguments[0]);
  const std::vector<Thing>& texts = arguments[0].items;
  constexpr size_t most_texts = 50;
  if (extent != Extent::whole || texts.size() > most_texts) return no_equivalent();
  Term holds = operation(read_of(Query::Kind::count, target_of(locator)), "==", literal(texts.size()));
  for (size_t at = 0; at < texts.size(); ++at) {
    const Thing one = HAG_TRY(ranked(locator, static_cast<double>(at)));
    holds = operation(std::move(holds), "and", HAG_TRY(has(one, texts[at])));
  }
  return holds;
}

Result<Term> value_condition(const Term& found, const std::string& matcher, const Arguments& arguments) {
  static const std::map<std::string, std::string> operators = {{"tobe", "=="},
                                                               {"toequal", "=="},
                                                               {"tostrictequal", "=="},
                                                               {"tocontain", "contains"},
                                                               {"tomatch", "contains"},
                                                               {"tobegreaterthan", ">"},
                                                               {"tobegreaterthanorequal", ">="},
                                                               {"tobelessthan", "<"},
                                                               {"tobelessthanorequal", "<="}};
  if (matcher == "tobenull") return operation(found, "==", literal(nullptr));
  if (matcher == "tobetruthy" || matcher == "tobefalsy")
    return matcher == "tobetruthy" ? truth_of(found) : negated(truth_of(found));
  const auto op = operators.find(matcher);
  if (op == operators.end() || arguments.count() != 1) return no_equivalent();
  return operation(found, arguments[0].value().is(Value::Type::pattern) ? "matches" : op->second,
                   HAG_TRY(term_in(arguments[0])));
}

Result<Term> locator_condition(const Thing& locator, const std::string& matcher, Arguments& arguments) {
  using enum Query::Kind;
  static const std::map<std::string, Query::Kind> states = {
      {"tobevisible", visible},  {"tobehidden", visible},  {"tobeenabled", enabled},
      {"tobedisabled", enabled}, {"tobechecked", checked}, {"tobefocused", focused}};
  const Term target = target_of(locator);
  if (const auto state = states.find(matcher); state != states.end()) {
    const bool is_opposite = matcher == "tobehidden" || matcher == "tobedisabled" ||
                             arguments.option(matcher.substr(4)).value() == Value(false);
    return is_opposite ? negated(read_of(state->second, target)) : read_of(state->second, target);
  }
  if (matcher == "tobeattached") return is_present(target);
  if (matcher == "tobeeditable")
    return operation(read_of(enabled, target), "and", javascript(is_writable, {{"element", target}}));
  if (std::optional<Term> scripted = HAG_TRY(scripted_condition(target, matcher, arguments)))
    return *scripted;
  if (matcher == "tohavecount") return operation(read_of(count, target), "==", HAG_TRY(arguments.data(0)));
  if (matcher == "tohavevalue") return compared(read_of(value, target), arguments[0], Extent::whole, false);
  if (matcher == "tohaveclass" || matcher == "tohaveid")
    return compared(attribute_of(literal(matcher.substr(6)), target), arguments[0], Extent::whole, false);
  if (matcher == "tohaveattribute") {
    Term found = attribute_of(HAG_TRY(arguments.data(0)), target);
    return arguments.count() == 1 ? operation(found, "!=", literal(nullptr))
                                  : compared(found, arguments[1], Extent::whole, false);
  }
  if (matcher != "tohavetext" && matcher != "tocontaintext") return no_equivalent();
  return text_condition(locator, matcher == "tohavetext" ? Extent::whole : Extent::part, arguments);
}

}  // namespace

std::optional<Term> Converter::read(const Thing& locator, const std::string& method,
                                    const Arguments& arguments) {
  using enum Query::Kind;
  static const std::map<std::string, Query::Kind> reads = {{"inputvalue", value},  {"innerhtml", html},
                                                           {"isvisible", visible}, {"isenabled", enabled},
                                                           {"ischecked", checked}, {"count", count}};
  const Term target = target_of(locator);
  if (reads.contains(method)) return read_of(reads.at(method), target);
  if (method == "ishidden" || method == "isdisabled")
    return negated(read_of(method == "ishidden" ? visible : enabled, target));
  if (method == "textcontent" || method == "innertext")
    return javascript(method == "innertext" ? "element.innerText" : "element.textContent",
                      {{"element", target}});
  if (method == "getattribute" && !arguments[0].value().is_null())
    return attribute_of(arguments[0].term, target);
  return std::nullopt;
}

// Playwright holds a glob to the whole address. A pattern stays as it is.
Result<Term> Converter::address_pattern(const Term& glob) {
  static const RE2 any_path(R"(\\\*\\\*)");
  static const RE2 any_name(R"(\\\*)");
  if (const auto* known = glob.as<Value>(); known != nullptr && known->is(Value::Type::pattern)) return glob;
  const std::string& text = text_in(glob);
  if (text.empty() || text.find('{') != std::string::npos) return no_equivalent();
  std::string source = pattern_for(text).source;
  RE2::GlobalReplace(&source, any_path, ".*");
  RE2::GlobalReplace(&source, any_name, R"([^\\/]*)");
  return literal(Pattern{(text.starts_with('/') ? R"(^\w+:\/\/[^\/]+)" : "^") + source + "$"});
}

Result<Term> Converter::address_condition(const Thing& wanted, bool is_glob) {
  const Term url{Read{Query::Kind::url}};
  const std::string& text = wanted.value().text_or_empty();
  if (is_glob && text.find_first_of("{*") != std::string::npos)
    return operation(url, "matches", HAG_TRY(address_pattern(wanted.term)));
  if (text.empty()) return compared(url, wanted, Extent::whole, false);
  const Term whole = address(wanted.term);
  // Playwright takes "https://example.com" for "https://example.com/".
  if (includes(text_in(whole), Pattern{"^https?://[^/?#]+$"}))
    return operation(url, "==", literal(text_in(whole) + "/"));
  return operation(
      url, "==", text_in(whole).starts_with('/') ? Term{CallTerm{"resolve_url", {url, whole}}} : whole);
}

Result<Thing> Converter::check(const Thing& subject, std::string matcher, Arguments& arguments) {
  const Thing& about = subject.items[0];
  bool is_negated = subject.path.ends_with(".not");
  if (matcher.starts_with("notto")) {
    matcher.erase(0, 3);
    is_negated = !is_negated;
  }
  if (about.kind == Thing::Kind::page || about.kind == Thing::Kind::locator) HAG_TRY(go_to(about.page));
  Result<Term> condition = no_equivalent();
  if (about.kind == Thing::Kind::locator) {
    condition = locator_condition(about, matcher, arguments);
  } else if (about.kind == Thing::Kind::page && matcher == "tohaveurl") {
    condition = address_condition(arguments[0], false);
  } else if (about.kind == Thing::Kind::page && matcher == "tohavetitle") {
    condition = compared({Read{Query::Kind::title}}, arguments[0], Extent::whole, true);
  } else if (about.kind == Thing::Kind::data) {
    condition = value_condition(about.term, matcher, arguments);
  }
  Term holds = HAG_TRY(condition);
  if (is_negated) holds = negated(std::move(holds));
  Act act{"expect", {std::move(holds)}};
  if (subject.path.starts_with("expect.soft")) act = with_option(std::move(act), "soft", true);
  // Only the checks of a locator or a page look again.
  if (about.kind == Thing::Kind::data && reads_page(act.operands[0]))
    act = with_option(std::move(act), "once", true);
  if (about.kind != Thing::Kind::data && !arguments.has_option("timeout")) has_usual_limit_ = true;
  add_waiting(std::move(act), arguments);
  return Thing();
}

}  // namespace hag::codegen::playwright
