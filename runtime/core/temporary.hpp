// Folders for the files of child processes.
#pragma once

#include <filesystem>
#include <hag/error.hpp>

namespace hag {

// A new one under TMPDIR, which only this user can enter. The first call also removes those that were left
// there by processes that have been killed.
Result<std::filesystem::path> make_temporary_folder();
// The same, in another folder.
Result<std::filesystem::path> make_temporary_folder_in(const std::filesystem::path& parent);

// With all that is in it.
void remove_folder(const std::filesystem::path& folder);

}  // namespace hag
