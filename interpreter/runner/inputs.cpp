#include "interpreter/runner/inputs.hpp"

#include <fmt/format.h>

#include "grammar/parse.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

std::string variable_for(std::string_view prefix, std::string name) {
  for (char& c : name) {
    if (c >= 'a' && c <= 'z') c = static_cast<char>(c - 'a' + 'A');
  }
  return std::string(prefix) + name;
}

std::optional<std::string> given_text(const std::map<std::string, std::string>& given,
                                      const std::string& name, const std::string& variable) {
  for (const std::string& key : {name, variable, variable_for("", name)}) {
    if (given.contains(key)) return given.at(key);
  }
  return find_environment_variable(variable);
}

// Empty if there is none, which is also what CI services give for a secret that they do not have.
std::string secret_text(const std::string& name, const Inputs& inputs) {
  std::string text = given_text(inputs.secrets, name, variable_for("HAG_SECRET_", name)).value_or("");
  if (!text.empty()) return text;
  for (const auto& [item, value] : inputs.inventory) {
    if (variable_for("", item) == variable_for("", name)) return value;
  }
  return "";
}

Result<Value> secret_value(const std::string& name, const Inputs& inputs, Redactor& redactor) {
  const std::string variable = variable_for("HAG_SECRET_", name);
  if (const std::string text = secret_text(name, inputs); !text.empty()) return redactor.declared(name, text);
  return usage_error(fmt::format("the secret `{}` has no value", name),
                     {fmt::format("set {}, or give --secrets-file", variable)});
}

Result<Value> param_value(const grammar::Param& param, const Value& fallback, const Inputs& inputs) {
  const std::string& name = param.name.text;
  const std::string variable = variable_for("HAG_PARAM_", name);
  if (const auto text = given_param(inputs, name)) return typed_like(fallback, name, *text);
  if (const auto set = inputs.params_in_settings.find(name); set != inputs.params_in_settings.end()) {
    const Value& value = set->second;
    if (value.is(Value::Type::text)) return typed_like(fallback, name, value.as_text());
    if (fallback.is_null() || value.is(fallback.type())) return value;
    return usage_error(fmt::format("the param `{}` must be {}, like its default, but the settings give {}",
                                   name, type_name(fallback.type()), type_name(value.type())));
  }
  if (param.fallback) return fallback;
  return usage_error(fmt::format("the param `{}` has no value", name),
                     {fmt::format("give --param {}=…, or set {}", name, variable)});
}

}  // namespace

std::optional<std::string> given_param(const Inputs& inputs, const std::string& name) {
  return given_text(inputs.params, name, variable_for("HAG_PARAM_", name));
}

Result<Value> typed_like(const Value& fallback, const std::string& name, const std::string& text) {
  if (fallback.is_null() || fallback.is(Value::Type::text)) return text;
  if (fallback.is(Value::Type::duration)) {
    if (const auto duration = grammar::parse_duration(text)) return *duration;
  } else if (Result<Value> value = parse_value(text); value && value->is(fallback.type())) {
    return value;
  }
  return usage_error(fmt::format("the param `{}` must be {}, like its default, not {}", name,
                                 type_name(fallback.type()), describe(text)));
}

tl::expected<Globals, Diagnostics> bind_inputs(const Program& program, const Inputs& inputs, const Host& host,
                                               Globals known) {
  Evaluator evaluator(program, host, std::move(known));
  Diagnostics problems;
  for (const auto& module : program.modules) {
    bool has_gap = false;
    for (const grammar::Statement& statement : module->script.statements) {
      const auto* param = statement.as<grammar::Param>();
      const auto* secret = statement.as<grammar::Secret>();
      if (param == nullptr && secret == nullptr) continue;
      const grammar::Name& name = param != nullptr ? param->name : secret->name;
      // An imported file's own statements do not run, so what only they use need not be given.
      const bool is_needed =
          module.get() == &program.main() || module->names_used_by_functions.contains(name.text);

      Result<Value> fallback = Value();
      if (param != nullptr && param->fallback) fallback = evaluator.evaluate_in(*module, *param->fallback);
      if (!fallback) {
        // After a missing value, this is most likely a default that uses it.
        if (is_needed && (!has_gap || problems.empty())) problems.push_back(diagnostic_of(fallback.error()));
        continue;
      }
      Result<Value> value = param != nullptr ? param_value(*param, *fallback, inputs)
                                             : secret_value(name.text, inputs, host.redactor);
      has_gap = has_gap || !value;
      if (value) {
        evaluator.globals()[module->top_level()][name.text] = {std::move(*value)};
      } else if (is_needed) {
        problems.push_back({value.error().message, module->script.source, name.span, value.error().hints});
      }
    }
  }
  if (!problems.empty()) return tl::unexpected(std::move(problems));
  return std::move(evaluator.globals());
}

std::map<std::string, std::string> inventory_of(const Inputs& inputs) {
  std::map<std::string, std::string> items;
  for (const auto& item : inputs.inventory) {
    if (std::string text = secret_text(item.first, inputs); !text.empty())
      items[item.first] = std::move(text);
  }
  return items;
}

std::vector<std::string> param_names(const Program& program) {
  std::vector<std::string> names;
  for (const auto& module : program.modules) {
    for (const grammar::Statement& statement : module->script.statements) {
      if (const auto* param = statement.as<grammar::Param>()) names.push_back(param->name.text);
    }
  }
  return names;
}

}  // namespace hag::interpreter
