// Notices a script that means one file by a name, where hag would use two: a name that is read starts from
// the script's folder, and one that is written from the working folder.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <map>
#include <mutex>
#include <set>

namespace hag::interpreter {

// May be used from several threads.
class FileUses {
 public:
  enum class Use { read, write };

  // Comes before the use, which starts from `folder`. A usage error if the name has had the other use
  // elsewhere.
  Result<void> note(const std::filesystem::path& folder, const std::filesystem::path& name, Use use);

 private:
  std::mutex mutex_;
  std::map<std::pair<std::filesystem::path, Use>, std::set<std::filesystem::path>>
      files_;  // By name and use.
};

}  // namespace hag::interpreter
