#include "cli/scripts/kept_script.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "cli/scripts/scripts.hpp"
#include "grammar/format.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli {
namespace {

// A literal in which each secret is its variable.
std::string literal_of(const std::string& text, const Secrets& secrets) {
  std::string literal = quote(conceal(secrets, text));
  for (const std::string& name : secret_names(secrets))
    RE2::GlobalReplace(&literal, RE2::QuoteMeta(stand_in(name)), "${" + name + "}");
  return literal;
}

std::string comment_of(const std::string& text) {
  static const RE2 line_break(R"([\r\n]+)");
  std::string comment = "# " + text;
  RE2::GlobalReplace(&comment, line_break, "\n# ");
  return grammar::printable(comment) + "\n";
}

// The body's last `return` becomes `output`. One that may return earlier has to be a function.
std::string source_of(const interpreter::LoneResult& outcome) {
  if (outcome.returns_early)
    return fmt::format("fn task_body() {{\n{}}}\n\noutput task_body()\n", outcome.body);
  static const RE2 last_return("(?m)^return ");
  std::string source = outcome.body;
  RE2::Replace(&source, last_return, "output ");
  return source;
}

// The body, or failing that the task itself, for a model.
KeptScript statements_for(const TaskRequest& task_request, const interpreter::LoneResult& outcome,
                          const Secrets& secrets) {
  if (outcome.needs_model.empty())
    return {source_of(outcome),
            outcome.gives_answer ? "" : "leaves the answer out, since the model gave no way to read it"};
  const std::string type = task_request.schema.empty()
                               ? ""
                               : " as file " + quote(seen_from(task_request.script, task_request.schema));
  return {fmt::format("output ai {}{}\n", literal_of(task_request.task.instruction, secrets), type),
          "still needs a model: " + outcome.needs_model};
}

}  // namespace

std::string seen_from(const std::filesystem::path& script, const std::string& address) {
  std::error_code ignored;
  const size_t suffix = std::min(address.find_first_of("?#"), address.size());
  const std::filesystem::path file = address.substr(0, suffix);
  if (!is_regular_file(file, ignored)) return address;
  return proximate(absolute(file, ignored), absolute(script, ignored).parent_path(), ignored).string() +
         address.substr(suffix);
}

Result<KeptScript> write_script(const TaskRequest& task_request, const interpreter::LoneResult& outcome,
                                const interpreter::RunOptions& run) {
  const Secrets& secrets = run.page.secrets;
  KeptScript kept = statements_for(task_request, outcome, secrets);
  if (!task_request.url.empty())
    kept.source.insert(
        0, fmt::format("open {}\n", literal_of(seen_from(task_request.script, task_request.url), secrets)));

  const stdlib::Library library = library_for(run);
  const auto declaring = [&](const std::vector<std::string>& names) {
    std::string source = comment_of(conceal(secrets, task_request.task.instruction));
    for (const std::string& name : names) source += fmt::format("secret {}\n", name);
    return source + "\n" + kept.source;
  };
  // The checker knows best which secrets the script cannot do without.
  std::vector<std::string> needed = secret_names(secrets);
  for (const std::string& name : secret_names(secrets)) {
    std::vector<std::string> others = needed;
    std::erase(others, name);
    if (interpreter::load_program(task_request.script, declaring(others), library))
      needed = std::move(others);
  }
  kept.source = grammar::laid_out(declaring(needed));
  if (const auto program = interpreter::load_program(task_request.script, kept.source, library); !program)
    return failure("the task is done, but cannot be kept as a script: " + program.error().front().message);
  return kept;
}

}  // namespace hag::cli
