// The exporter's actions and MCP servers.
#include <hag/json.hpp>

#include "interpreter/check/scopes.hpp"
#include "interpreter/check/types.hpp"
#include "interpreter/export/exporter.hpp"

namespace hag::interpreter {

using ir::CallTerm;
using ir::Term;
namespace form = codegen::form;

// As in a script, a server is started only once something needs it.
void Exporter::connect(const Declared<grammar::McpServer>& server) {
  const Override module(module_, server.module);
  const Override before(before_, nullptr);
  append(*outer_, CallTerm{form::connect,
                           {{Value(server.declaration->name.text)}, term(*server.declaration->settings)}});
}

Term Exporter::tool_call(const std::string& name, std::vector<Term> arguments) {
  const std::string server = name.substr(0, name.find('.'));
  for (const Module* user : {module_, &program_.main()}) {
    const auto declared = user->servers.find(server);
    if (declared == user->servers.end() || outer_ == nullptr) continue;
    connect(declared->second);
    return {CallTerm{form::call_tool,
                     {{Value(name)}, arguments.empty() ? Term{ir::ObjectTerm()} : std::move(arguments[0])}}};
  }
  return unsupported(name);
}

bool Exporter::offer_tools() {
  auto servers = module_->servers;
  servers.insert(program_.main().servers.begin(), program_.main().servers.end());
  auto actions = module_->functions;
  actions.insert(program_.main().functions.begin(), program_.main().functions.end());
  std::erase_if(actions, [](const auto& function) { return !function.second.declaration->is_action; });
  if (outer_ == nullptr) return servers.empty() && actions.empty();

  for (const auto& server : servers) connect(server.second);
  for (const auto& [name, action] : actions) {
    std::vector<Term> arguments;
    arguments.reserve(action.declaration->parameters.size());
    for (const grammar::TypeField& parameter : action.declaration->parameters)
      arguments.push_back({ir::Operation{"[]", {{ir::Variable{form::given}}, {Value(parameter.name.text)}}}});
    append(*outer_, CallTerm{form::offer,
                             {{Value(std::string(name))},
                              {Value(action.declaration->description)},
                              {Value(dump_value(parameters_schema(action)))},
                              call_to(action, std::move(arguments))}});
  }
  return true;
}

Term Exporter::check_of(const Declared<grammar::Function>& action) {
  ir::ObjectTerm arguments;
  for (const grammar::TypeField& parameter : action.declaration->parameters)
    arguments.fields.push_back({parameter.name.text, {ir::Variable{parameter.name.text}}});
  return {CallTerm{form::check_arguments,
                   {{std::move(arguments)}, {Value(dump_value(parameters_schema(action)))}}}};
}

}  // namespace hag::interpreter
