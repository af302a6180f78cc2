// From a Recording to source code.
#pragma once

#include <hag/error.hpp>
#include <span>
#include <string>
#include <string_view>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

struct Writer {
  std::string_view name;  // As `hag gen --to` takes it.
  std::string_view extension;
  Result<std::string> (*print)(const ir::Recording& recording, std::string_view stem);

  // `stem` is the file's name without its extension, which also names a build target or a test.
  Result<std::string> write(const ir::Recording& recording, std::string_view stem = "flow") const {
    return print(recording, stem);
  }
};

// The default comes first.
std::span<const Writer> writers();

// A whole script.
Result<std::string> write_hag(const ir::Recording& recording);

// Statements alone, a line each, as for the body of an AI step.
std::string hag_statements(const ir::Flow& flow);

// Each of these refuses, by name, what its language has no equivalent of.
Result<std::string> write_cpp(const ir::Recording& recording, std::string_view name);
Result<std::string> write_catch2(const ir::Recording& recording, std::string_view name);
Result<std::string> write_playwright(const ir::Recording& recording, std::string_view name);

// `text` as one line, with nothing that could end a comment or reorder the code around it.
std::string comment_text(std::string text);

}  // namespace hag::codegen
