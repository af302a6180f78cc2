// Which parts of which files a run or a loop has written, to tell its rows from older ones and to notice
// their loss.
#pragma once

#include <map>

#include "stdlib/functions/appending.hpp"

namespace hag::stdlib {

// Files are named by their `real_path`.
class Ledger {
 public:
  void note(const std::filesystem::path& file, std::uint64_t offset, std::string_view text);
  void include(const Ledger& other);
  void forget(const std::filesystem::path& file) { files_.erase(file); }
  bool knows(const std::filesystem::path& file) const { return files_.contains(file); }

  // Whether the file has more than a header besides what is noted here.
  bool has_other_rows(const Addition& next) const;
  // Reads only the last part, so it is quick. Most edits move that.
  bool has_last_part(const std::filesystem::path& file) const;
  // Reads all of the parts. Empty if each is still there.
  std::filesystem::path first_changed() const;

 private:
  struct Part {
    explicit Part(std::uint64_t offset) : begin(offset), end(offset) {}
    void extend(std::string_view text);
    bool is_in(const std::filesystem::path& file) const;

    std::uint64_t begin;
    std::uint64_t end;
    std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a, which can be carried on.
  };

  struct Parts {
    std::vector<Part> all;  // Neighbours are joined.
    Part last{0};
  };

  std::map<std::filesystem::path, Parts> files_;
};

// What the script on this thread has written, with what its checkpoints list.
struct RunOutput {
  static RunOutput& of_thread();

  // For rows that no checkpoint keeps track of: an earlier run may have appended the very same.
  Result<void> check_not_repeated(const Addition& next) const;

  Ledger ledger;
  std::string resumed_checkpoint;  // One by which a loop has skipped items, if any.
};

}  // namespace hag::stdlib
