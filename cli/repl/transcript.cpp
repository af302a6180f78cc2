#include "cli/repl/transcript.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "grammar/format.hpp"
#include "grammar/walk.hpp"

namespace hag::cli::repl {
namespace {

// What a file can declare only once, as in "fn total". Empty for any other entry.
std::string declared_by(const interpreter::Module* entry) {
  if (entry == nullptr || entry->script.statements.size() != 1) return "";
  const grammar::Statement& statement = entry->script.statements.front();
  if (const auto* function = statement.as<grammar::Function>()) return "fn " + function->name.text;
  if (const auto* schema = statement.as<grammar::Schema>()) return "schema " + schema->name.text;
  if (const auto* server = statement.as<grammar::McpServer>()) return "mcp " + server->name.text;
  if (const auto* param = statement.as<grammar::Param>()) return "input " + param->name.text;
  if (const auto* secret = statement.as<grammar::Secret>()) return "input " + secret->name.text;
  if (const auto* import = statement.as<grammar::Import>()) return "import " + import->path.text;
  return "";
}

bool calls(const interpreter::Module* entry, std::string_view function) {
  bool is_found = false;
  const auto visit = [&](const grammar::Expression& part) {
    const auto* call = part.as<grammar::Call>();
    is_found = is_found || (call != nullptr && call->function.text == function);
    return !is_found;
  };
  if (entry == nullptr) return false;
  for (const grammar::Statement& statement : entry->script.statements)
    grammar::walk(statement, {.expression = visit});
  return is_found;
}

}  // namespace

bool only_looks(const interpreter::Module& entry) {
  if (entry.script.statements.size() != 1) return false;
  const auto* alone = entry.script.statements.front().as<grammar::ExpressionStatement>();
  if (alone == nullptr) return false;
  const grammar::Expression& value = *alone->expression;
  return value.as<grammar::Call>() == nullptr && value.as<grammar::JavaScript>() == nullptr &&
         value.as<grammar::Awaited>() == nullptr && value.as<grammar::AiStep>() == nullptr &&
         value.as<grammar::ParallelFor>() == nullptr;
}

void Transcript::add(const interpreter::Module& entry, std::vector<EnteredPassword> passwords) {
  passwords_[&entry] = std::move(passwords);
  const std::string declared = declared_by(&entry);
  const auto earlier = declared.empty() ? entries_.end() : std::ranges::find(entries_, declared, declared_by);
  if (earlier == entries_.end()) {
    entries_.push_back(&entry);
    return;
  }
  const auto* function = entry.script.statements.front().as<grammar::Function>();
  if (function != nullptr && (*earlier)->source().text() != entry.source().text() &&
      std::any_of(earlier + 1, entries_.end(),
                  [&](const auto* one) { return calls(one, function->name.text); }))
    changed_functions_.insert(function->name.text);
  *earlier = &entry;
}

Transcript::Script Transcript::script(const Secrets& secrets, const std::set<std::string>& learnt,
                                      const std::map<std::string_view, Value>& variables) const {
  SourceRedactor source_redactor(secrets, learnt, variables);
  std::string body;
  for (const interpreter::Module* entry : entries_)
    body += (entry != nullptr ? source_redactor.text_of(entry->script, passwords_.at(entry))
                              : "# Keys for a password field are left out here.") +
            "\n";

  Script made;
  for (const auto& secret : source_redactor.names()) {
    const std::string& name = secret.second;
    if (variables.contains(name)) continue;
    made.text += fmt::format("secret {}\n", name);
    made.secrets[name] = secret.first;
    std::string variable = "HAG_SECRET_" + name;
    std::ranges::transform(variable, variable.begin(),
                           [](unsigned char c) { return static_cast<char>(std::toupper(c)); });
    made.remarks.push_back(
        fmt::format("a secret that was typed in is now `secret {}`; set {}", name, variable));
  }
  if (source_redactor.has_masked())
    made.remarks.emplace_back("text that has a secret in it is written with ***");
  if (source_redactor.may_have_coincided())
    made.remarks.emplace_back(
        "several texts have a secret's value, and now use that secret; edit any that has it by chance");
  const auto is_unnamed = [&](const EnteredPassword& one) {
    return !source_redactor.names().contains(one.text);
  };
  if (std::ranges::any_of(passwords_,
                          [&](const auto& entry) { return std::ranges::any_of(entry.second, is_unnamed); }))
    made.remarks.emplace_back("a password was worked out from other values, which the script may spell out");
  for (const std::string& name : changed_functions_)
    made.remarks.push_back(
        fmt::format("`{}` was changed after it had been called; every call now gets its last form", name));
  if (std::ranges::count(entries_, nullptr) > 0)
    made.remarks.emplace_back("keys for a password field are left out");
  made.text = grammar::laid_out(made.text + (made.text.empty() ? "" : "\n") + body);
  return made;
}

}  // namespace hag::cli::repl
