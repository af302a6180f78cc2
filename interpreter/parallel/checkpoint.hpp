// The file in which a `parallel for` notes each item that it has done; see docs/reference/parallel-loops.md.
//
// It is a write-ahead log. An item's line has the text that the item adds to each file, and is on the disk
// before any of that text is. So wherever a run is killed, an item has either left nothing, or a line from
// which the next run completes its rows.
#pragma once

#include <optional>
#include <set>
#include <unordered_map>

#include "runtime/core/files.hpp"
#include "stdlib/functions/ledger.hpp"

namespace hag::interpreter {

inline constexpr int checkpoint_version = 1;

// All that decides what an item gives, besides the item and the site. It has no secret.
struct LoopBasis {
  std::string code;
  std::string base_url;
  Value::Object variables;
};

// What an item has returned, if anything.
using ItemResult = std::optional<Value>;

using FileSet = std::set<std::filesystem::path>;

struct DoneItem {
  ItemResult result;
  FileSet replaced;  // By `write_text` and its like.
};

// A short digest, which is all that a checkpoint keeps of an item or of a basis.
std::string digest_of(std::string_view text);

class Checkpoint {
 public:
  // Locks it for as long as the result lives, and completes the rows that a killed run left unwritten.
  static Result<Checkpoint> open(const std::filesystem::path& path, const LoopBasis& basis,
                                 bool allows_changes);

  // Nothing if the item is still to do. One that was done twice is given twice.
  std::optional<DoneItem> take_done(const Value& item);
  bool has_items_left() const { return !done_.empty(); }

  Result<void> note_done(const Value& item, const DoneItem& done,
                         std::span<const stdlib::Addition> additions) const;

  // The rows that it listed when it was opened.
  const stdlib::Ledger& listed() const { return listed_; }

  // The files that lacked rows when it was opened.
  const std::vector<std::string>& completed_files() const { return completed_files_; }

 private:
  class Reader;

  explicit Checkpoint(GrowingFile file);

  GrowingFile file_;
  std::filesystem::path folder_;  // Paths are kept relative to it, so that the files can move together.
  std::unordered_map<std::string, std::vector<DoneItem>> done_;
  stdlib::Ledger listed_;
  std::vector<std::string> completed_files_;
};

}  // namespace hag::interpreter
