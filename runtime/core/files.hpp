// Whole files in and out.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <string>
#include <string_view>

namespace hag {

inline constexpr size_t max_file_bytes = size_t{256} << 20;

// Errors are failures that name the file and the cause.
Result<std::string> read_file(const std::filesystem::path& path);

enum class Readers { anyone, owner };

// Makes the folders on the way, and replaces the file in one step or not at all.
Result<void> write_file(const std::filesystem::path& path, std::string_view bytes,
                        Readers readers = Readers::anyone);

// The variable's value, or "" if it is not set.
std::string environment_variable(const std::string& name);

}  // namespace hag
