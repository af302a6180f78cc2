// From a Recording to source code.
#pragma once

#include <hag/error.hpp>
#include <span>
#include <string>
#include <string_view>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/cpp/writer.hpp"
#include "codegen/emit/hag/writer.hpp"
#include "codegen/emit/playwright/writer.hpp"
#include "codegen/emit/typed/recorded_checks.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::codegen {

struct Writer {
  std::string_view name;  // As `hag gen --to` takes it.
  std::string_view extension;
  Result<std::string> (*print)(const ir::Recording& recording, std::string_view stem);
  bool links_hag = true;  // Whether what it writes can call hag's own code.

  // `stem` is the file's name without its extension, which also names a build target or a test.
  Result<std::string> write(const ir::Recording& recording, std::string_view stem = "flow") const {
    return print(with_checks_in_steps(recording), stem);
  }
};

// The default comes first.
std::span<const Writer> writers();

}  // namespace hag::codegen
