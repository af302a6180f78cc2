// A script's lock while the script runs: its entries, and the changes that are yet to be written.
#pragma once

#include <mutex>
#include <optional>

#include "interpreter/check/lock_anchors.hpp"
#include "interpreter/check/locked_code.hpp"

namespace hag::interpreter {

using codegen::LockEntry;
using codegen::LockKey;

struct Locked {
  LockKey key;
  LockEntry entry;
};

// May be used from several threads.
class Lock {
 public:
  explicit Lock(const Module& module);
  // One that has no file.
  Lock(const Module& module, codegen::LockEntries recorded);

  // Reads the file, and checks all of its code.
  tl::expected<void, Diagnostic> load(const stdlib::Library& library);
  // Takes in what other runs have written since.
  void refresh();

  const std::filesystem::path& path() const { return path_; }
  const LockAnchors& anchors();
  bool has_recorded_locators() const { return has_recorded_locators_; }

  codegen::LockEntries entries() const;
  // The entries of one site, for all occasions.
  std::vector<Locked> find_all(const LockKey& anchor) const;
  // The entry with this key, or else the one for the nearest earlier visit.
  std::optional<Locked> find_visit(const LockKey& key) const;
  // It lives as long as the lock.
  Result<const LockedCode*> code(const std::string& source, const stdlib::Library& library);

  // With no entry, removes the key's.
  void put(const LockKey& key, std::optional<LockEntry> entry);
  Result<void> save();

  // What the run found that a locator should be, each time that it came to it: new source, or nothing if
  // it was right, or "" if the new locator cannot be written there.
  using Verdicts = std::set<std::optional<std::string>>;
  void judge(const LocatorAnchor& anchor, std::optional<std::string> repair);
  Verdicts verdicts_on(const LocatorAnchor& anchor) const;
  // The fingerprint that an entry should have once its locator is repaired in the script.
  void note_new_look(const LockKey& key, Value fingerprint);
  std::optional<Value> new_look(const LockKey& key) const;

 private:
  tl::expected<const LockedCode*, Diagnostic> checked_code(const std::string& source,
                                                           const stdlib::Library& library);
  void apply_changes(codegen::LockEntries& entries) const;

  const Module& module_;
  std::filesystem::path path_;
  std::once_flag anchors_found_;
  LockAnchors anchors_;
  bool has_recorded_locators_ = false;

  mutable std::mutex mutex_;
  codegen::LockEntries entries_;
  std::map<LockKey, std::optional<LockEntry>> changes_;
  std::map<std::string, std::unique_ptr<LockedCode>> code_;
  std::map<const LocatorAnchor*, Verdicts> verdicts_;
  std::map<LockKey, Value> new_looks_;
};

}  // namespace hag::interpreter
