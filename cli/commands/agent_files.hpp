// What `hag init --agents` writes: the skill, and the settings that make an agent start `hag mcp`.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <optional>
#include <string>
#include <vector>

namespace hag::cli {

// Where agents look for it.
std::vector<std::filesystem::path> skill_paths(const std::filesystem::path& folder);

// The text that `file` should have, with all that it has now. Nothing if it names the server already.
Result<std::optional<std::string>> with_hag_server(const std::filesystem::path& file);

}  // namespace hag::cli
