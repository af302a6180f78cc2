#include "cli/map/actions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/import/mapper/action_types.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/fresh_name.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/lengths.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli::map {

const std::string& ActionWriter::name_for(const std::string& secret, const std::string& stem) {
  if (names_.contains(secret)) return names_.at(secret);
  const std::string name = new_name(stem);
  named_.add(name, secret);
  return names_[secret] = name;
}

std::string ActionWriter::new_name(const std::string& stem) {
  return *taken_.insert(fresh_name(stem, [&](const std::string& name) { return taken_.contains(name); }))
              .first;
}

void ActionWriter::learn_secrets(const recorder::Track& track) {
  const Secrets& secrets = all_.emplace_back(track.secrets());
  for (const std::string& name : secret_names(secrets))
    name_for(reveal(secrets, stand_in(name)).as_text(), name);
  for (const recorder::Action& action : track.actions()) {
    const auto* done = std::get_if<recorder::StepDone>(&action);
    if (done != nullptr && done->password.size() >= shortest_secret) name_for(done->password, "password");
  }
}

Value ActionWriter::hidden(const Value& value) const {
  Value shown = conceal_value(named_, value);
  for (const Secrets& secrets : all_) shown = conceal_value(secrets, shown);
  return shown;
}

void ActionWriter::add_value(Value::Object& action, const Value& value) {
  const Value shown = hidden(value);
  const std::string text = spelling_of(value);
  // What was computed from a secret is one itself, unless its stand-ins give it back.
  const bool is_whole_secret =
      !text.empty() &&
      (names_.contains(text) || (shown == value ? value.is_secret() : reveal(named_, shown) != value));
  if (is_whole_secret) {
    action.insert(action.end(), {{"input_key", name_for(text, "hidden")}, {"secret", true}});
  } else {
    action.emplace_back("value", shown);
  }
}

Value ActionWriter::selector_of(const Locator& locator, const Value& fingerprint) const {
  Value::Object selector = {{"raw", to_string(locator)}};
  const std::string& kind = fingerprint["role"].text_or_empty();
  const std::string role = kind == "password" ? "textbox" : kind == "file" ? "button" : kind;
  const Value::List& names = fingerprint["names"].list_or_empty();
  if (!role.empty() && !names.empty()) {
    selector.insert(selector.end(),
                    {{"aria", fmt::format(R"(role={} name="{}")", role, names[0].text_or_empty())},
                     {"role", role},
                     {"name", names[0]}});
  }
  selector.emplace_back("locator", to_wire(locator));
  if (!fingerprint.is_null() && hidden(fingerprint) == fingerprint)
    selector.emplace_back("fingerprint", fingerprint);
  return hidden(selector);
}

Value::Object ActionWriter::action_of(const recorder::Action& taken) {
  Value::Object action = {{"action_type", nullptr}, {"selector", Value::Object{{"raw", "navigation"}}}};
  Value& type = action[0].second;
  Value::Object options;
  if (const auto* done = std::get_if<recorder::StepDone>(&taken)) {
    const Step& step = done->step;
    type = std::string(codegen::mapper::action_type_of(step.verb));
    Value::List values;
    for (size_t at = 0; at < step.operands.size(); ++at) {
      const Value& operand = step.operands[at];
      if (!operand.is(Value::Type::locator)) {
        if (!operand.is_null()) values.push_back(operand);
      } else if (at == operand_index(step.verb, OperandRole::destination)) {
        action.emplace_back("target", selector_of(operand.as_locator(), done->fingerprints[at]));
      } else {
        action[1].second = selector_of(operand.as_locator(), done->fingerprints[at]);
      }
    }
    if (operand_index(step.verb, OperandRole::text) && !done->password.empty() &&
        !names_.contains(done->password)) {
      // A short password, such as one digit of a PIN, is in other texts and other fields only by chance.
      action.insert(action.end(), {{"input_key", new_name("password")}, {"secret", true}});
    } else if (!values.empty()) {
      add_value(action, values.size() == 1 ? values[0] : Value(values));
    }
    if (step.options.within) action.emplace_back("within_ms", step.options.within->count());
    options = step.options.with;
  } else if (const auto* script = std::get_if<Query>(&taken)) {
    type = "js";
    action.emplace_back("value", hidden(script->argument));
    options = script->bindings;
  } else if (const auto* call = std::get_if<recorder::CallDone>(&taken)) {
    type = "call";
    action.insert(action.end(), {{"function", call->name}, {"value", hidden(call->arguments)}});
  }
  if (!options.empty()) action.emplace_back("options", hidden(options));

  const std::string whole = dump_value(action);
  Value::List used;
  for (const std::string& name : secret_names(named_)) {
    if (whole.find(stand_in(name)) != std::string::npos) used.emplace_back(name);
  }
  if (!used.empty()) action.emplace_back("secrets", std::move(used));
  return action;
}

}  // namespace hag::cli::map
