#include "interpreter/check/lock.hpp"

#include <fmt/format.h>
#include "runtime/core/text.hpp"

namespace hag::interpreter {

Lock::Lock(const Module& module) : module_(module), path_(codegen::lock_path(module.source().name())) {}

Lock::Lock(const Module& module, codegen::LockEntries recorded)
    : module_(module), has_recorded_locators_(!recorded.empty()), entries_(std::move(recorded)) {}

tl::expected<void, Diagnostic> Lock::load(const stdlib::Library& library) {
  codegen::LockFile file = HAG_TRY(codegen::read_lock(path_));
  for (const auto& [key, entry] : file.entries) {
    has_recorded_locators_ = has_recorded_locators_ || entry.is_recorded;
    if (entry.body.empty()) continue;
    const auto read = checked_code(codegen::source_of(entry.body), library);
    if (read) continue;
    const Diagnostic& problem = read.error();
    const auto line = static_cast<size_t>(problem.source->position(problem.span.begin).line);
    const int number = std::max(1, entry.body[std::min(line, entry.body.size()) - 1].number);
    return tl::unexpected(Diagnostic{problem.message, file.source, file.source->line(number), problem.hints});
  }
  entries_ = std::move(file.entries);
  return {};
}

void Lock::refresh() {
  const std::lock_guard lock(mutex_);
  if (path_.empty()) return;
  auto file = codegen::read_lock(path_);
  if (!file) return;  // Saving will report it.
  entries_ = std::move(file->entries);
  apply_changes(entries_);
}

const LockAnchors& Lock::anchors() {
  std::call_once(anchors_found_, [&] { anchors_ = find_anchors(module_); });
  return anchors_;
}

codegen::LockEntries Lock::entries() const {
  const std::lock_guard lock(mutex_);
  return entries_;
}

std::vector<Locked> Lock::find_all(const LockKey& anchor) const {
  const std::lock_guard lock(mutex_);
  std::vector<Locked> found;
  for (auto at = entries_.lower_bound(anchor); at != entries_.end() && at->first.site() == anchor; ++at)
    found.push_back({at->first, at->second});
  return found;
}

std::optional<Locked> Lock::find_visit(const LockKey& key) const {
  const std::lock_guard lock(mutex_);
  const auto after = entries_.upper_bound(key);
  if (after == entries_.begin()) return std::nullopt;
  const auto& [nearest, entry] = *std::prev(after);
  const bool is_same =
      nearest.site() == key.site() && nearest.caller == key.caller && nearest.values == key.values;
  return is_same ? std::optional(Locked{nearest, entry}) : std::nullopt;
}

Result<const LockedCode*> Lock::code(const std::string& source, const stdlib::Library& library) {
  return checked_code(source, library).map_error([](const Diagnostic& problem) {
    const grammar::Source& text = *problem.source;
    Error error{ErrorKind::usage, problem.message, problem.hints};
    error.hints.push_back(
        fmt::format("in: {}", trimmed(text.slice(text.line(text.position(problem.span.begin).line)))));
    return error;
  });
}

tl::expected<const LockedCode*, Diagnostic> Lock::checked_code(const std::string& source,
                                                               const stdlib::Library& library) {
  const std::lock_guard lock(mutex_);
  std::unique_ptr<LockedCode>& kept = code_[source];
  if (!kept) kept = HAG_TRY(read_locked_code(source, module_, library));
  return kept.get();
}

void Lock::put(const LockKey& key, std::optional<LockEntry> entry) {
  const std::lock_guard lock(mutex_);
  if (entry) {
    entries_[key] = *entry;
  } else {
    entries_.erase(key);
  }
  changes_[key] = std::move(entry);
}

void Lock::apply_changes(codegen::LockEntries& entries) const {
  for (const auto& [key, entry] : changes_) {
    if (entry) {
      entries[key] = *entry;
    } else {
      entries.erase(key);
    }
  }
}

Result<void> Lock::save() {
  const std::lock_guard lock(mutex_);
  if (changes_.empty() || path_.empty()) return {};
  Result<void> saved =
      codegen::update_lock(path_, [&](codegen::LockEntries& entries) { apply_changes(entries); });
  changes_.clear();
  // Trying again would not help, and a script must not catch it.
  if (!saved) saved.error().kind = ErrorKind::usage;
  return saved;
}

void Lock::judge(const LocatorAnchor& anchor, std::optional<std::string> repair) {
  const std::lock_guard lock(mutex_);
  verdicts_[&anchor].insert(std::move(repair));
}

Lock::Verdicts Lock::verdicts_on(const LocatorAnchor& anchor) const {
  const std::lock_guard lock(mutex_);
  const auto found = verdicts_.find(&anchor);
  return found != verdicts_.end() ? found->second : Verdicts();
}

void Lock::note_new_look(const LockKey& key, Value fingerprint) {
  const std::lock_guard lock(mutex_);
  new_looks_[key] = std::move(fingerprint);
}

std::optional<Value> Lock::new_look(const LockKey& key) const {
  const std::lock_guard lock(mutex_);
  const auto found = new_looks_.find(key);
  return found != new_looks_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace hag::interpreter
