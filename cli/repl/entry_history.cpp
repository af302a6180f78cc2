#include "cli/repl/entry_history.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <hag/json.hpp>

#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "runtime/secrets/names.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli::repl {
namespace {

constexpr int history_version = 1;
constexpr std::ptrdiff_t max_history_entries = 1000;

// Empty if the user has no home.
std::filesystem::path history_path() {
  std::filesystem::path state = environment_variable("XDG_STATE_HOME");
  if (!state.is_absolute()) state = std::filesystem::path(environment_variable("HOME")) / ".local/state";
  return state.is_absolute() ? state / "hag/history.json" : std::filesystem::path();
}

Result<std::vector<std::string>> read_history() {
  const std::filesystem::path path = history_path();
  std::vector<std::string> entries;
  std::error_code ignored;
  if (!exists(path, ignored)) return entries;
  const Value file = parse_value(HAG_TRY(read_file(path))).value_or(Value());
  if (file["version"] != Value(history_version) || !file["entries"].is(Value::Type::list))
    return failure(fmt::format("{} is no history that this hag can read, so none is kept", path.string()));
  for (const Value& entry : file["entries"].as_list()) {
    if (!entry.text_or_empty().empty()) entries.push_back(entry.as_text());
  }
  return entries;
}

// Such as `let token = "…"`, or an address with a password, which no field will ever show to be a secret.
bool looks_like_credential(const std::string& entry) {
  static const RE2 in_address(R"re(://[^/\s"']*:[^/\s"']*@)re");
  static const RE2 given_value(R"re(([\pL\pN_. -]+?)["']?\s*(?:with|=|:)\s*["'\d])re");
  static const RE2 in_query(R"([?&](\w+)=[^$])");
  const auto names_secret = [&](const RE2& pair, Suspicion level) {
    re2::StringPiece rest(entry);
    for (std::string name; RE2::FindAndConsume(&rest, pair, &name);) {
      if (looks_secret(name, level)) return true;
    }
    return false;
  };
  return RE2::PartialMatch(entry, in_address) || names_secret(given_value, Suspicion::likely) ||
         names_secret(in_query, Suspicion::header);
}

}  // namespace

Result<void> EntryHistory::load() {
  is_file_usable_ = false;
  recallable_ = HAG_TRY(read_history());
  is_file_usable_ = !history_path().empty();
  return {};
}

void EntryHistory::add(const std::string& entry, bool has_worked) {
  recallable_.push_back(entry);
  if (has_worked && !looks_like_credential(entry)) to_keep_.push_back(entry);
}

void EntryHistory::sift(std::vector<std::string>& entries) const {
  std::erase_if(entries, [&](const std::string& entry) { return holds_secret(secrets_, entry); });
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
  if (std::ssize(entries) > max_history_entries)
    entries.erase(entries.begin(), entries.end() - max_history_entries);
}

const std::vector<std::string>& EntryHistory::recallable() {
  sift(recallable_);
  return recallable_;
}

Result<void> EntryHistory::save() const {
  if (!is_file_usable_ || to_keep_.empty()) return {};
  std::vector<std::string> entries = HAG_TRY(read_history());
  entries.insert(entries.end(), to_keep_.begin(), to_keep_.end());
  sift(entries);
  const Value file =
      Value::Object{{"version", history_version}, {"entries", Value::List(entries.begin(), entries.end())}};
  return write_file(history_path(), dump_value(file, 2) + "\n", Readers::owner);
}

}  // namespace hag::cli::repl
