// hag fmt: gives scripts the one layout.
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "grammar/format.hpp"
#include "grammar/parse.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

// `hag fmt *` must spare JSON, which parses as a script, and would get commas that break it.
bool is_script_file(const std::filesystem::path& file) {
  std::error_code ignored;
  return is_regular_file(file, ignored) &&
         (!file.has_extension() || lower_ascii(file.extension().string()) == ".hag");
}

// Whether its layout was another. A file that does not parse only adds to `problems`.
Result<bool> format_file(const std::filesystem::path& file, bool rewrites,
                         interpreter::Diagnostics& problems) {
  std::string text = HAG_TRY(read_file(file));
  if (!is_script_file(file))
    return usage_error(fmt::format("{} is not a .hag file, so it was left alone", file.string()));
  const auto source = std::make_shared<const grammar::Source>(file, std::move(text));
  const auto script = grammar::parse(source);
  if (!script) {
    std::ranges::move(grammar::find_syntax_errors(source, did_you_mean), std::back_inserter(problems));
    return false;
  }
  const std::string formatted = grammar::format(*script);
  if (formatted == source->text()) return false;
  if (!rewrites) return true;
  using std::filesystem::perms;
  std::error_code ignored;
  // Root may write to anything, and anyone may replace a file in a folder of theirs.
  if ((status(file, ignored).permissions() & perms::owner_write) == perms::none ||
      ::access(file.c_str(), W_OK) != 0)
    return usage_error(fmt::format("{} is read-only, so it was left alone", file.string()));
  HAG_TRY(write_file(file, formatted));
  return true;
}

int format_scripts(const Arguments& arguments) {
  const bool rewrites = !arguments.has("--check");
  interpreter::Diagnostics problems;
  bool any_differs = false;
  for (const std::filesystem::path& file : script_files(arguments, problems)) {
    const Result<bool> differs = format_file(file, rewrites, problems);
    if (!differs) problems.push_back({differs.error().message});
    if (!differs.value_or(false)) continue;
    any_differs = true;
    const Result<void> listed =
        interpreter::write_output_line(grammar::printable(file.string()), arguments.interruption);
    if (!listed) return report(listed.error());
  }
  print_problems(problems);
  if (!problems.empty()) return static_cast<int>(ErrorKind::usage);
  return any_differs && !rewrites ? static_cast<int>(ErrorKind::failure) : 0;
}

}  // namespace

Command fmt_command() {
  return {.name = "fmt",
          .summary = "Rewrite scripts in the one layout, and list those that changed",
          .example = "hag fmt tests/",
          .positional = {"FILE", "Scripts, or folders of them", true, true},
          .flags = {{"--check", "", "Change nothing, and fail if a script would change"}},
          .run = format_scripts};
}

}  // namespace hag::cli
