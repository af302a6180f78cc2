#include "interpreter/policy/entry_writer.hpp"

#include "interpreter/author/rules.hpp"
#include "interpreter/lock/placeholders.hpp"

namespace hag::interpreter {

Value::Object pinned_variables(const agent::Task& task, const LockedCode& code) {
  const std::set<std::string> followed = variables_followed(code);
  Variables pinned = task.variables;
  std::erase_if(pinned, [&](const auto& variable) { return followed.contains(variable.first); });
  return pinned;
}

Result<LockEntry> write_entry(Lock& lock, const Host& host, const agent::Task& task, LockEntry entry,
                              const OldEntry& old) {
  const std::optional<Locked>& known = old.known;
  LockKey key = old.key;
  if (entry.needs_model.empty()) {
    const LockedCode& code = *HAG_TRY(lock.code(codegen::source_of(entry.body), host.library));
    const std::optional<std::string> values = values_key(pinned_variables(task, code), host.secrets());
    key.values = values.value_or("");
    if (!values) entry = {.needs_model = "it depends on a value that is computed from a secret"};
  }
  // An old body either does the right thing or stops, and an old reason still holds.
  if (known && !entry.needs_model.empty()) return entry;
  // One for other values, or for none in particular, may serve others still. An unconfirmed one serves
  // nobody.
  if (known && (!known->key.values.empty() || known->entry.is_unconfirmed))
    lock.put(known->key, std::nullopt);
  lock.put(key, entry);
  HAG_TRY(lock.save());
  return entry;
}

}  // namespace hag::interpreter
