// A lock file: the bodies of a script's AI steps, and the fingerprints of its locators.
// docs/reference/lock-files.md defines the format.
#pragma once

#include <array>
#include <compare>
#include <filesystem>
#include <functional>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <map>
#include <string>
#include <vector>

#include "grammar/diagnostic.hpp"

namespace hag::codegen {

inline constexpr int lock_version = 2;

// Each text is one line. Entries are written in this order, so it does not depend on the script's.
struct LockKey {
  // Which step or locator of the script.
  std::string owner;         // `fn NAME` or `test "NAME"`; empty at the top level.
  std::string step;          // The head of an AI step, or a verb and one of its locators.
  std::string type;          // The type with its schemas spelt out, where the head does not show it all.
  bool is_computed = false;  // The instruction is not a literal, and `step` has its value.
  int rank = 1;

  // On which occasions.
  std::string caller;  // For a locator in a function: the test or script that was running.
  std::string values;  // A JSON object: the only values for which the entry holds.
  int visit = 1;       // For a locator: how many times the run had come to it, counting this one.

  // The key without its occasion.
  LockKey site() const { return {owner, step, type, is_computed, rank}; }
  bool is_ai_step() const;

  auto operator<=>(const LockKey&) const = default;
};

// One line of a body's source.
struct LockLine {
  std::string text;
  // For each locator of the steps that end on this line, in order; null if it has none.
  std::vector<Value> fingerprints;
  int number = 0;  // In the file that it was read from.

  bool operator==(const LockLine& other) const {
    return text == other.text && fingerprints == other.fingerprints;
  }
};

using LockBody = std::vector<LockLine>;

std::string source_of(const LockBody& body);
LockBody lines_of(std::string_view source);

// What a model said of its body that hag cannot see for itself, kept for whoever reviews the lock.
struct Claim {
  std::string kind;  // One of claim_kinds.
  std::string text;

  bool operator==(const Claim&) const = default;
};

inline constexpr std::array<std::string_view, 6> claim_kinds = {"made-up",  "fixed",    "sought",
                                                                "position", "one-page", "may-fail"};

struct LockEntry {
  std::vector<std::string> comments;  // The lines above its heading.

  // For an AI step.
  LockBody body;
  std::vector<Claim> claims;
  std::string needs_model;      // If not empty, why no body can do the job.
  bool is_unconfirmed = false;  // Version 1 inferred the body from clicks, and nobody has confirmed it.

  // For a locator.
  Value fingerprint;
  std::string replacement;             // The locator of the element that a model chose in its place.
  bool repeats = false;                // It holds for later visits too.
  bool is_recorded = false;            // It heals without --heal.
  std::vector<std::string> fallbacks;  // Other locators that its recording had, the best first.
  std::string sentence;                // What its recording said of the step.

  bool operator==(const LockEntry&) const = default;
};

using LockEntries = std::map<LockKey, LockEntry>;

std::filesystem::path lock_path(const std::filesystem::path& script);

// Data on one line, as the file holds it.
std::string lock_json(const Value& value);

std::string print_entry(const LockKey& key, const LockEntry& entry);

struct LockFile {
  std::shared_ptr<const grammar::Source> source;
  LockEntries entries;
  // The comments before the version, and after the last entry.
  std::vector<std::string> head = {"# Written by hag. Review it like code, and commit it with its script."};
  std::vector<std::string> tail;
};

std::string print_lock(const LockFile& file);
// An entry of version 1 comes as version 2 would hold it.
tl::expected<LockFile, grammar::Diagnostic> parse_lock(const std::shared_ptr<const grammar::Source>& source);

// A file that does not exist has no entries.
tl::expected<LockFile, grammar::Diagnostic> read_lock(const std::filesystem::path& path);

// Reads, changes and writes the file while no other thread or process can. A file that cannot be read, or
// whose entries stay the same, is left alone; one with no entries left is removed. An entry that is replaced
// keeps its comments.
Result<void> update_lock(const std::filesystem::path& path, const std::function<void(LockEntries&)>& change);

}  // namespace hag::codegen
