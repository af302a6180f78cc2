// What the server can tell an editor, as the protocol's values. Each is in the file that bears its name.
#pragma once

#include <set>

#include "cli/lsp/workspace.hpp"
#include "cli/settings/command.hpp"

namespace hag::cli::lsp {

struct Question {
  const Workspace& workspace;
  const Arguments& arguments;
  SharedDocument document;
  std::uint32_t offset = 0;
};

Value completion(const Question& question);
Value hover(const Question& question);
Value definition(const Question& question);
Value formatting(const Question& question);

struct Checked {
  std::optional<interpreter::Program> program;  // If there is no error.
  interpreter::Diagnostics errors;
};

// As `hag check` does.
Checked check(const Question& question);

struct Findings {
  Value::List diagnostics;
  std::set<std::filesystem::path> imports;  // The identities of the files that they depend on.
};

Findings diagnostics(const Question& question);

}  // namespace hag::cli::lsp
