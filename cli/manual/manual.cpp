#include "cli/manual/manual.hpp"

#include <fmt/format.h>

#include "cli/session/words.hpp"
#include "embedded/bash_template.hpp"
#include "embedded/fish_template.hpp"
#include "embedded/man_template.hpp"
#include "embedded/zsh_template.hpp"
#include "runtime/core/files.hpp"

namespace hag::cli::manual {
namespace {

std::string filled(std::string_view form, std::string_view blank, const std::string& content) {
  return std::string(form).replace(form.find(blank), blank.size(), content);
}

// For the inside of '…', in a way that all three shells read alike.
std::string for_single_quotes(std::string_view text) {
  std::string escaped;
  for (const char c : text)
    escaped += c == '\'' || c == '\\' ? fmt::format(R"('\{}')", c) : std::string(1, c);
  return escaped;
}

}  // namespace

Result<void> write_files(const std::filesystem::path& folder) {
  const std::string page = filled(embedded::man_template, "@VERSION@", HAG_VERSION);
  HAG_TRY(write_file(folder / "hag.1", filled(page, "@SECTIONS@\n", man_sections())));
  const std::string table = for_single_quotes(completion_table());
  HAG_TRY(write_file(folder / "hag", filled(embedded::bash_template, "@TABLE@", table)));
  HAG_TRY(write_file(folder / "_hag", filled(embedded::zsh_template, "@TABLE@", table)));
  return write_file(folder / "hag.fish", filled(embedded::fish_template, "@TABLE@", table));
}

}  // namespace hag::cli::manual
