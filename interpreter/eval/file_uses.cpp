#include "interpreter/eval/file_uses.hpp"

#include <fmt/format.h>

#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::interpreter {

Result<void> FileUses::note(const std::filesystem::path& folder, const std::filesystem::path& name, Use use) {
  if (name.empty() || name.is_absolute()) return {};
  std::error_code ignored;
  const std::filesystem::path file = weakly_canonical(absolute_path(folder / name), ignored);
  const bool writes = use == Use::write;
  const std::lock_guard lock(mutex_);
  files_[{name.lexically_normal(), use}].insert(file);
  for (const std::filesystem::path& other :
       files_[{name.lexically_normal(), writes ? Use::read : Use::write}]) {
    if (other == file) continue;
    return usage_error(
        fmt::format("{} would be read from {}, but written to {}", quote(name.string()),
                    (writes ? other : file).parent_path().string(),
                    (writes ? file : other).parent_path().string()),
        {"a path that is read is relative to the script, and one that is written to the working directory",
         "for one file, run hag in the script's folder or give a full path; for two, give them different "
         "names"});
  }
  return {};
}

}  // namespace hag::interpreter
