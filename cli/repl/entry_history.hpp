// The entries that the arrow keys recall, and the file that keeps them from one prompt to the next.
#pragma once

#include <hag/error.hpp>
#include <hag/secrets.hpp>
#include <string>
#include <vector>

namespace hag::cli::repl {

// Text may turn out to be a secret long after it was entered, so nothing is written before the end.
class EntryHistory {
 public:
  explicit EntryHistory(Secrets secrets) : secrets_(std::move(secrets)) {}

  Result<void> load();
  // One that has not worked can be recalled, but is not kept: it may be a password that missed its field.
  void add(const std::string& entry, bool has_worked);
  // Oldest first.
  const std::vector<std::string>& recallable();
  // Adds to what the file has now, since another prompt may have ended meanwhile.
  Result<void> save() const;

 private:
  void sift(std::vector<std::string>& entries) const;

  Secrets secrets_;
  std::vector<std::string> recallable_;
  std::vector<std::string> to_keep_;
  bool is_file_usable_ = true;
};

}  // namespace hag::cli::repl
