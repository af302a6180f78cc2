#include "cli/commands/run_variant.hpp"

#include <fmt/format.h>

#include <set>

#include "grammar/walk.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "runtime/secrets/names.hpp"

namespace hag::cli {
namespace {

// The flags that cannot change a test's result. Any new flag counts.
bool is_beside_the_point(const std::string& flag) {
  static const std::set<std::string> flags = {
      "--json",      "--junit",       "--html",        "--github", "--map",         "--record", "--quiet",
      "--debug",     "--jobs",        "--shard",       "--grep",   "--grep-invert", "--tag",    "--skip-tag",
      "--fail-fast", "--run-timeout", "--last-failed", "--watch",  "--time-travel", "--project"};
  return flags.contains(flag);
}

// The names that scripts give to `env`. "" stands for one that is computed.
std::set<std::string> variables_read(const std::vector<const interpreter::Module*>& modules) {
  std::set<std::string> names;
  const grammar::Visitor visitor{.expression = [&](const grammar::Expression& expression) {
    const auto* call = expression.as<grammar::Call>();
    if (call == nullptr || call->function.text != "env" || call->arguments.empty()) return true;
    const auto* name = call->arguments[0]->as<grammar::TextLiteral>();
    names.insert(name != nullptr ? name->value : "");
    return true;
  }};
  for (const interpreter::Module* module : modules) {
    for (const grammar::Statement& statement : module->script.statements) grammar::walk(statement, visitor);
  }
  return names;
}

bool bears_on_results(const std::string& variable, const std::set<std::string>& read) {
  static const std::set<std::string> common = {"TZ",     "LANG", "LANGUAGE",
                                               "LC_ALL", "PATH", "SELENIUM_REMOTE_URL"};
  return variable.starts_with("HAG_") || variable.starts_with("HDR_") || common.contains(variable) ||
         read.contains(variable) || read.contains("");
}

bool is_secret_variable(const std::string& variable) {
  return variable == "HAG_HTTP_AUTH" || looks_secret(variable, Suspicion::likely);
}

}  // namespace

std::string variant_of(const Arguments& arguments, const std::vector<Batch>& batches) {
  if (arguments.has("--secrets-file") || arguments.has("--http-auth")) return "";
  std::error_code ignored;
  std::string said = std::filesystem::read_symlink("/etc/localtime", ignored).string();
  for (const auto& [flag, values] : arguments.flags) {
    if (!is_beside_the_point(flag)) said += fmt::format("\n{} {}", flag, fmt::join(values, "\n"));
  }
  std::vector<const interpreter::Module*> modules;
  for (const Batch& batch : batches) {
    if (!batch.settings().file.empty()) said += read_file(batch.settings().file).value_or("");
    for (const interpreter::Program& program : batch.programs) {
      for (const auto& module : program.modules) modules.push_back(module.get());
    }
  }
  for (const interpreter::Module* module : modules) said += module->source().text();
  const std::set<std::string> read = variables_read(modules);
  const Environment environment = current_environment();
  for (const std::string& entry : std::set(environment.begin(), environment.end())) {
    const std::string name = entry.substr(0, entry.find('='));
    if (!bears_on_results(name, read)) continue;
    if (is_secret_variable(name)) return "";
    said += "\n" + entry;
  }
  // Short, so that it tells little about any value.
  return fmt::format("2-{:06x}", std::hash<std::string>()(said) & 0xffffff);
}

}  // namespace hag::cli
