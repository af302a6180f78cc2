#include "interpreter/lock/proposals.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"

namespace hag::interpreter {
namespace {

// By the lock's name alone, so that a results folder from another machine will do.
std::filesystem::path proposals_folder(const std::filesystem::path& results_folder, const Lock& lock) {
  return results_folder / "successors" / lock.path().filename();
}

// One file for each element, so that parallel runs need not take turns.
std::filesystem::path proposal_file(const std::filesystem::path& results_folder, const Lock& lock,
                                    const Value& stored) {
  return proposals_folder(results_folder, lock) /
         fmt::format("{:016x}.json", std::hash<std::string>()(codegen::lock_json(stored)));
}

// Each script and test has a folder of its own below `results_folder`.
Result<std::map<std::filesystem::path, Proposal>> read_proposals(const std::filesystem::path& results_folder,
                                                                 const Lock& lock) {
  std::map<std::filesystem::path, Proposal> proposals;
  std::error_code unreadable;
  for (std::filesystem::recursive_directory_iterator walk(results_folder, unreadable), end;
       !unreadable && walk != end; walk.increment(unreadable)) {
    const std::filesystem::directory_entry& file = *walk;
    const std::filesystem::path folder = file.path().parent_path();
    if (file.path().extension() != ".json" ||
        folder != proposals_folder(folder.parent_path().parent_path(), lock))
      continue;
    const Value read = parse_value(HAG_TRY(read_file(file.path()))).value_or(Value());
    if (read["stored"].is_null() || !read["successor"]["role"].is(Value::Type::text))
      return usage_error(
          fmt::format("{} is not a successor that hag proposed; delete it", file.path().string()));
    proposals[file.path()] = {read["stored"], read["successor"], read["summary"].text_or_empty()};
  }
  return proposals;
}

// Whether the lock had that element.
bool put_successor(codegen::LockEntries& entries, const Proposal& proposal) {
  bool is_put = false;
  const auto replace_if = [&](bool is_meant, Value& fingerprint) {
    if (is_meant) fingerprint = proposal.successor;
    is_put = is_put || is_meant;
  };
  for (auto& [key, entry] : entries) {
    replace_if(proposal.stored == stored_form(key, entry), entry.fingerprint);
    for (codegen::LockLine& line : entry.body) {
      for (Value& fingerprint : line.fingerprints) replace_if(fingerprint == proposal.stored, fingerprint);
    }
  }
  return is_put;
}

}  // namespace

Value stored_form(const LockKey& key, const LockEntry& entry) {
  return entry.fingerprint.is_null() ? Value(codegen::print_entry(key, entry)) : entry.fingerprint;
}

Result<void> propose(const std::filesystem::path& results_folder, const Lock& lock,
                     const Proposal& proposal) {
  const Value whole = Value::Object{
      {"summary", proposal.summary}, {"stored", proposal.stored}, {"successor", proposal.successor}};
  return write_file(proposal_file(results_folder, lock, proposal.stored), dump_value(whole, 2) + "\n");
}

void withdraw_proposal(const std::filesystem::path& results_folder, const Lock& lock, const Value& stored) {
  std::error_code none;
  std::filesystem::remove(proposal_file(results_folder, lock, stored), none);
}

Result<std::string> show_proposals(const std::filesystem::path& results_folder, const Lock& lock) {
  const auto proposals = HAG_TRY(read_proposals(results_folder, lock));
  std::set<std::string> lines;
  for (const auto& [file, proposal] : proposals)
    lines.insert(
        fmt::format("{}: `hag lock accept` would take {}\n", lock.path().string(), proposal.summary));
  return fmt::format("{}", fmt::join(lines, ""));
}

Result<std::string> accept_proposals(const std::filesystem::path& results_folder, const Lock& lock) {
  const auto proposals = HAG_TRY(read_proposals(results_folder, lock));
  if (proposals.empty()) return "";
  std::string told;
  std::set<std::filesystem::path> accepted;  // By name, which is the same for one element.
  HAG_TRY(codegen::update_lock(lock.path(), [&](codegen::LockEntries& entries) {
    for (const auto& [file, proposal] : proposals) {
      if (!put_successor(entries, proposal)) continue;
      told += fmt::format("{}: accepted {}\n", lock.path().string(), proposal.summary);
      accepted.insert(file.filename());
    }
  }));
  std::error_code left;
  for (const auto& proposal : proposals) {
    if (accepted.contains(proposal.first.filename())) std::filesystem::remove(proposal.first, left);
  }
  return told;
}

}  // namespace hag::interpreter
