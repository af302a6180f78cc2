// The files that a script writes by name, which a parallel loop has to keep its items from sharing.
#pragma once

#include <filesystem>
#include <functional>

#include "runtime/core/files.hpp"

namespace hag {

enum class Writing { appends, replaces };

// If set, it may refuse each file that this thread's script is about to write, given its real path.
std::function<Result<void>(const std::filesystem::path&, Writing)>& write_guard();

// The same for every way to name a file, whether or not it exists.
std::filesystem::path real_path(const std::filesystem::path& path);

// `write_file`, if the guard allows it.
Result<void> write_output(const std::filesystem::path& path, std::string_view bytes,
                          Readers readers = Readers::anyone);

}  // namespace hag
