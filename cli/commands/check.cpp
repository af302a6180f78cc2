// hag check: finds mistakes in scripts without running them.
#include <algorithm>

#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/check/warnings/warnings.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

constexpr int check_json_version = 1;

// It quotes no line of the script, since one may hold a password.
Value finding_of(const grammar::Diagnostic& problem, Value::Object fields = {}) {
  fields.emplace_back("message", problem.message);
  fields.emplace_back("hints", Value::List(problem.hints.begin(), problem.hints.end()));
  if (const grammar::Source* source = problem.source.get()) {
    const grammar::Position begin = source->position(problem.span.begin);
    const grammar::Position end = source->position(problem.span.end);
    fields.insert(fields.end(), {{"file", source->name()},
                                 {"line", begin.line},
                                 {"column", begin.column},
                                 {"end_line", end.line},
                                 {"end_column", end.column}});
  }
  return fields;
}

std::string findings_json(const interpreter::Diagnostics& errors,
                          const std::vector<grammar::Warning>& warnings) {
  Value::List error_items;
  for (const grammar::Diagnostic& error : errors) error_items.push_back(finding_of(error));
  Value::List warning_items;
  for (const grammar::Warning& warning : warnings)
    warning_items.push_back(finding_of(warning, {{"name", std::string(warning.name)}}));
  return dump_value(Value::Object{{"format", "hag-check"},
                                  {"version", check_json_version},
                                  {"errors", std::move(error_items)},
                                  {"warnings", std::move(warning_items)}});
}

std::filesystem::path real_path_of(const interpreter::Module& module) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(module.source().name(), ignored);
}

std::set<std::filesystem::path> files_imported_in(const std::vector<Batch>& batches) {
  std::set<std::filesystem::path> files;
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs) {
      for (const auto& module : program.modules) {
        if (module.get() != &program.main()) files.insert(real_path_of(*module));
      }
    }
  }
  return files;
}

int check_scripts(const Arguments& arguments) {
  // Other tools tick a box with this word.
  if (const std::string& first = arguments.positional.front();
      includes(first, Pattern{R"(^(@e\d+|#[\w-]+)$)"}))
    return report({ErrorKind::usage, "`hag check` checks scripts", {"try: hag tick " + first}});

  interpreter::Diagnostics errors;
  std::vector<grammar::Warning> warnings;
  const std::vector<Batch>& batches = read_scripts(arguments, errors);
  const std::set<std::filesystem::path> imported = files_imported_in(batches);
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs) {
      const bool is_imported = imported.contains(real_path_of(program.main()));
      std::ranges::move(interpreter::find_warnings(program.main(), is_imported),
                        std::back_inserter(warnings));
    }
  }
  if (arguments.has("--json")) {
    const Result<void> written = interpreter::write_output_line(
        interpreter::inert_json(findings_json(errors, warnings)), arguments.interruption);
    if (!written) return report(written.error());
  } else {
    print_problems(warnings);
    print_problems(errors);
  }
  const bool passes = errors.empty() && (warnings.empty() || !arguments.has("--strict"));
  return passes ? 0 : static_cast<int>(ErrorKind::usage);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Find mistakes and weak spots in scripts without running them",
          .example = "hag check tests/",
          .positional = {"FILE", "Scripts, or folders of them", true, true},
          .flags = {{"--strict", "", "Fail on warnings too"},
                    {"--json", "", "Write the errors and warnings to standard output, as JSON"},
                    config_flag()},
          .run = check_scripts};
}

}  // namespace hag::cli
