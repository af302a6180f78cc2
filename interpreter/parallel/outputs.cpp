#include "interpreter/parallel/outputs.hpp"

#include <fmt/format.h>

namespace hag::interpreter {

LoopOutputs::LoopOutputs(const LoopOptions& options, const Value::List& items)
    : options_(options), items_(items) {
  if (!options.checkpoint.empty()) checkpoint_ = real_path(options.checkpoint);
}

void LoopOutputs::resume(stdlib::Ledger listed, bool has_skipped_items) {
  own_ = std::move(listed);
  if (has_skipped_items) run_.resumed_checkpoint = options_.checkpoint;
}

Result<void> LoopOutputs::claim(size_t item, const std::filesystem::path& file, Writing how) {
  if (file == checkpoint_) {
    return usage_error(
        fmt::format("{} is the loop's checkpoint, so it cannot be an output", options_.checkpoint),
        {"delete it, and give the checkpoint a file of its own"});
  }
  if (how == Writing::appends) return {};
  const std::lock_guard lock(mutex_);
  const size_t first = replacers_.try_emplace(file, item).first->second;
  if (first == item || items_[first] == items_[item]) return {};
  return usage_error(fmt::format("item {} has written {} too, and each would replace what the other wrote",
                                 first + 1, stdlib::shown_path(file)),
                     {"add rows with `append_csv` or `append_jsonl`, or give each item a file of its own"});
}

Result<void> LoopOutputs::check_before(const stdlib::Addition& next) const {
  if (own_.knows(next.file))
    return own_.has_last_part(next.file) ? Result<void>() : changed_meanwhile(next.file);
  if (checkpoint_.empty()) return run_.check_not_repeated(next);
  if (options_.allows_changes || !run_.ledger.has_other_rows(next)) return {};
  return usage_error(
      fmt::format("{} already has rows that {} does not list, so the loop might repeat them",
                  next.path.string(), options_.checkpoint),
      {"if the checkpoint was lost or renamed, put it back",
       fmt::format("to start again, delete {} and {}", next.path.string(), options_.checkpoint),
       "to append after those rows, add `allow_changes: true` to the loop's options"});
}

Result<void> LoopOutputs::check_at_end() const {
  const std::filesystem::path changed = own_.first_changed();
  return changed.empty() ? Result<void>() : changed_meanwhile(changed);
}

tl::unexpected<Error> LoopOutputs::changed_meanwhile(const std::filesystem::path& file) const {
  return usage_error(fmt::format("{} was saved, replaced or deleted while the loop ran, and has lost rows",
                                 stdlib::shown_path(file)),
                     {checkpoint_.empty() ? "delete it and run the script again"
                                          : "run the script again; the checkpoint has a copy of the rows",
                      "to look at the file during a run, open a copy"});
}

}  // namespace hag::interpreter
