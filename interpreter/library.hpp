// The built-in functions and modules, as the program hands them to the checker and the evaluator.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <map>
#include <string_view>
#include <vector>

namespace hag::interpreter {

struct BuiltinCall {
  Value::List& arguments;               // Of the declared types; null for one that is left out.
  const std::filesystem::path& folder;  // What the paths that it reads are relative to.
};

struct Builtin {
  struct Parameter {
    std::string_view name;
    std::vector<Value::Type> types;  // Empty for any.
    bool optional = false;
  };

  enum class Effect {
    computes,    // Its result is secret if there is a secret anywhere in its arguments.
    rearranges,  // It does not look into items, so those that are secret just stay so.
    reads,       // As `computes`, and it may give another result the next time.
    writes,      // It refuses secrets.
  };

  std::string_view name;
  std::vector<Parameter> parameters;
  std::string_view summary;
  Result<Value> (*call)(const BuiltinCall& call);
  Effect effect = Effect::computes;
};

struct Library {
  std::vector<Builtin> functions;
  std::map<std::string, std::string_view> modules;  // Source text by import path, such as "std/forms".
  std::vector<std::string> servers;                 // The MCP servers that the settings name.

  const Builtin* find(std::string_view name) const;
};

// As in `sort(list, field?)`.
std::string signature(const Builtin& builtin);

}  // namespace hag::interpreter
