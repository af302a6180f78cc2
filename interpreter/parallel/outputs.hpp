// Keeps a loop from losing or repeating rows in the files that it writes.
#pragma once

#include <mutex>

#include "interpreter/parallel/options.hpp"
#include "stdlib/functions/ledger.hpp"

namespace hag::interpreter {

// Made and destroyed on the script's thread, whose run it tells of what the loop has written.
class LoopOutputs {
 public:
  LoopOutputs(const LoopOptions& options, const Value::List& items);
  LoopOutputs(const LoopOutputs&) = delete;
  LoopOutputs& operator=(const LoopOutputs&) = delete;
  ~LoopOutputs() { run_.ledger.include(own_); }

  void resume(stdlib::Ledger listed, bool has_skipped_items);

  // When an item calls a function that writes. Any thread may call it at any time.
  Result<void> claim(size_t item, const std::filesystem::path& file, Writing how);

  Result<void> check_before(const stdlib::Addition& next) const;
  void note(const stdlib::Addition& added) { own_.note(added.file, added.offset, added.text); }
  Result<void> check_at_end() const;

 private:
  tl::unexpected<Error> changed_meanwhile(const std::filesystem::path& file) const;

  const LoopOptions& options_;
  const Value::List& items_;
  std::filesystem::path checkpoint_;
  stdlib::RunOutput& run_ = stdlib::RunOutput::of_thread();
  stdlib::Ledger own_;
  std::mutex mutex_;
  std::map<std::filesystem::path, size_t> replacers_;  // The item that has replaced each file.
};

}  // namespace hag::interpreter
