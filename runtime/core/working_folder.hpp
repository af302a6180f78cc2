// The folder that relative paths start from. Like the environment, it is a value of hag's own, since changing
// the process's would move the paths of every thread at once.
#pragma once

#include <filesystem>

namespace hag {

// The path to hand to the system. It is the same one, unless a folder has been adopted.
std::filesystem::path in_working_folder(const std::filesystem::path& path);
std::filesystem::path absolute_path(const std::filesystem::path& path);

// For a daemon that acts for one caller after another. Child processes start there too.
void adopt_working_folder(std::filesystem::path folder);

}  // namespace hag
