// What this process has given up for good, because it runs other people's scripts.
//
// It is held for the whole process and checked where files and pages are opened, so that a new step or
// function is confined without knowing of it.
#pragma once

#include <array>
#include <filesystem>
#include <hag/error.hpp>
#include <set>
#include <string_view>

namespace hag {

enum class Privilege { files, environment, processes, file_urls, private_network };
inline constexpr auto privilege_names =
    std::to_array<std::string_view>({"files", "environment", "processes", "file-urls", "private-network"});

// Call it before any thread starts. Files in `own_folder` stay within reach.
void confine_process(const std::set<Privilege>& kept, const std::filesystem::path& own_folder = {});

// A usage error if it has been given up.
Result<void> require_privilege(Privilege privilege);
Result<void> require_access(const std::filesystem::path& file);
Result<void> require_loadable(std::string_view url);

}  // namespace hag
