// A Recording as a script whose lock keeps the fallbacks, sentences and fingerprints of its locators.
#pragma once

#include <filesystem>
#include <hag/error.hpp>

#include "interpreter/check/program.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::interpreter {

// Writes the script and its lock. The lock's other entries stay, apart from those of an earlier recording.
Result<void> save_script(const ir::Recording& recording, const std::filesystem::path& file);

// What save_script() puts into a .hag file.
Result<std::string> script_text(const ir::Recording& recording, const std::filesystem::path& file);

// The same as a program, as if it were in `file`. No lock is read or written.
tl::expected<Program, Diagnostics> load_recorded(const ir::Recording& recording,
                                                 const std::filesystem::path& file,
                                                 const stdlib::Library& library,
                                                 std::set<std::string> host_tools = {});

}  // namespace hag::interpreter
