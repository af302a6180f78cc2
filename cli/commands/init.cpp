// hag init: makes a project whose first test passes with no network and no model.
#include <fmt/format.h>

#include <array>

#include "cli/commands/agent_files.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "embedded/first_page.hpp"
#include "embedded/first_settings.hpp"
#include "embedded/first_test.hpp"
#include "embedded/skill.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

// A link that leads nowhere counts too.
bool is_occupied(const std::filesystem::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

std::string as_shell_word(const std::string& text) {
  if (includes(text, Pattern{R"(^[\w./][\w./-]*$)"})) return text;
  std::string word = text.starts_with('-') ? "'./" : "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

void tell_of(const std::filesystem::path& path, bool is_kept) {
  interpreter::write_error_output(grammar::printable(
      is_kept ? "kept  " + path.string() + ", which exists already\n" : "wrote " + path.string() + "\n"));
}

Result<void> write_unless_there(const std::filesystem::path& path, std::string_view content) {
  const bool is_kept = is_occupied(path);
  if (!is_kept) HAG_TRY(write_file(path, content));
  tell_of(path, is_kept);
  return {};
}

Result<void> set_up_agents(const std::filesystem::path& folder) {
  const std::filesystem::path file = folder / ".mcp.json";
  const std::optional<std::string> settings = HAG_TRY(with_hag_server(file));
  for (const std::filesystem::path& path : skill_paths(folder))
    HAG_TRY(write_unless_there(path, embedded::skill));
  if (settings) HAG_TRY(write_file(file, *settings));
  tell_of(file, !settings);
  interpreter::write_error_output("\nNext: start your coding agent in that folder, and ask it for a test.\n");
  return {};
}

Result<void> make_project(const std::filesystem::path& folder) {
  const std::filesystem::path tests = folder / "tests";
  const std::filesystem::path script = tests / "example.hag";
  const std::filesystem::path page = tests / "example.html";
  for (const std::filesystem::path& needed : {folder, tests}) {
    std::error_code ignored;
    if (is_occupied(needed) && !is_directory(needed, ignored))
      return usage_error(needed.string() + " is not a folder");
  }
  if (!is_occupied(script) && is_occupied(page) && read_file(page).value_or("") != embedded::first_page) {
    return usage_error(page.string() + " exists already, and the first test needs a page of that name",
                       {"name another folder, as in: hag init browser-tests"});
  }

  const std::array<std::pair<std::filesystem::path, std::string_view>, 4> files = {{
      {folder / "hag.json", embedded::first_settings},
      {folder / ".gitignore", "hag-results/\n"},
      {page, embedded::first_page},
      {script, embedded::first_test},
  }};
  for (const auto& [path, content] : files) HAG_TRY(write_unless_there(path, content));
  if (read_file(folder / ".gitignore").value_or("").find("hag-results") == std::string::npos)
    interpreter::write_error_output(
        "\nAdd hag-results/ to .gitignore: runs leave their screenshots there.\n");
  interpreter::write_error_output(
      grammar::printable(fmt::format("\nNext: hag run {}\n", as_shell_word(tests))));
  return {};
}

int init_project(const Arguments& arguments) {
  const std::string folder = arguments.positional.empty() ? "" : arguments.positional.front();
  const auto make = arguments.has("--agents") ? set_up_agents : make_project;
  const Result<void> made = make(folder == "." ? "" : folder);
  return made ? 0 : report(made.error());
}

}  // namespace

Command init_command() {
  return {.name = "init",
          .summary = "Make a project with a first test",
          .example = "hag init shop-tests",
          .positional = {"FOLDER", "Where to make it (default: here)", false},
          .flags = {{"--agents", "", "Write only the skill and the MCP settings that coding agents read"}},
          .run = init_project};
}

}  // namespace hag::cli
