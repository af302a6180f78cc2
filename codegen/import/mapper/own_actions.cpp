#include "codegen/import/mapper/own_actions.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "codegen/import/mapper/action_types.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/ir/file.hpp"

namespace hag::codegen::mapper {
namespace {

using namespace ir;

// From the form that the page script takes to that of a recording, whose reader checks it.
Value as_recorded(const Value& wire) {
  Value::Object node = {{"locator", wire["kind"]}, {"role", wire["name"]}, {"index", wire["index"]}};
  const Value& text = wire["text"];
  if (text.is(Value::Type::text)) node.emplace_back("text", text);
  if (text.is(Value::Type::object))
    node.emplace_back("text", Value::Object{{"pattern", text["source"]}, {"flags", text["flags"]}});
  Value::List parts;
  for (const Value& part : wire["parts"].list_or_empty()) parts.push_back(as_recorded(part));
  node.emplace_back("parts", std::move(parts));
  return node;
}

// JSON has a duration as its milliseconds.
Value revived(const Value& value, bool is_duration) {
  const std::optional<Duration> time =
      is_duration && value.number_or(0) < 1e12 ? long_limit(value.number_or(-1), -1) : std::nullopt;
  return time ? Value(*time) : value;
}

}  // namespace

const std::string& OwnActions::secret(const std::string& written) {
  const auto [entry, is_new] = names_.try_emplace(written);
  if (is_new) entry->second = importer_.add_input(written, true).as<Variable>()->name;
  return entry->second;
}

Result<Term> OwnActions::locator(const Value& selector) {
  const std::optional<Value> whole = constant_of(HAG_TRY(parse_term(as_recorded(selector["locator"]))));
  if (!whole) return usage_error("its `locator` cannot be read");
  return term_of(*whole, known_);
}

Result<Statement> OwnActions::convert(const Value& action) {
  known_.clear();
  for (const Value& name : action["secrets"].list_or_empty())
    known_.push_back({secret(name.text_or_empty()), "{{" + name.text_or_empty() + "}}", true});
  const std::string& type = action["action_type"].text_or_empty();
  const Value& value = action["value"];
  ObjectTerm options;
  if (action["options"].is(Value::Type::object)) {
    for (const auto& [name, option] : action["options"].as_object())
      options.fields.push_back({name, term_of(revived(option, name == "delay" && type != "js"), known_)});
  }
  if (type == "js")
    return Statement{Let{
        "", {Read{Query::Kind::script, {}, {term_of(value.text_or_empty(), known_)}, std::move(options)}}}};
  if (type == "call") {
    static const RE2 name(R"([a-z_]+)");
    if (!RE2::FullMatch(action["function"].text_or_empty(), name))
      return usage_error("it names no `function`");
    CallTerm call{action["function"].as_text()};
    for (const Value& argument : value.list_or_empty()) call.arguments.push_back(term_of(argument, known_));
    return Statement{std::move(call)};
  }

  Act act{.verb = std::string(verb_for(type)), .with = std::move(options)};
  const browser::Verb* verb = browser::find_verb(act.verb);
  if (verb == nullptr) return failure(fmt::format("`{}` has no equivalent", type));
  if (const Value within = revived(action["within_ms"], true); within.is(Value::Type::duration))
    act.within = long_limit(static_cast<double>(within.as_duration().count()));
  const bool has_pair = verb->operands.size() == 2 && verb->operands[1].lead == ",";
  for (const browser::Operand& operand : verb->operands) {
    const Value& selector = action[operand.role == OperandRole::destination ? "target" : "selector"];
    const size_t at = act.operands.size();
    Term& term = act.operands.emplace_back();
    if (operand.accepts == browser::Accepts::locator && !selector["locator"].is_null()) {
      term = HAG_TRY(locator(selector));
      act.clues.resize(at + 1);
      if (selector["fingerprint"].is(Value::Type::object))
        act.clues[at].fingerprint = selector["fingerprint"];
    } else if (operand.accepts != browser::Accepts::locator && action["secret"].is_true()) {
      term = variable(secret(action["input_key"].text_or_empty()));
    } else if (operand.accepts != browser::Accepts::locator) {
      term = term_of(revived(has_pair && value.list_or_empty().size() == 2 ? value.as_list()[at] : value,
                             operand.accepts == browser::Accepts::duration),
                     known_);
    }
    if (term.is_null() && !operand.optional)
      return usage_error(fmt::format("`{}` lacks its {}", type, operand.name));
  }
  return Statement{std::move(act)};
}

}  // namespace hag::codegen::mapper
