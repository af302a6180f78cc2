// Writes lock files, and keeps runs from losing each other's entries.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>

#include <algorithm>
#include <cerrno>

#include "codegen/lock/lock.hpp"
#include "grammar/characters.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/ir/ai_verb.hpp"
#include "runtime/platform/descriptor.hpp"

namespace hag::codegen {
namespace {

namespace fs = std::filesystem;

std::string with_line_break(std::string_view text, std::string_view line_break) {
  std::string changed;
  for (const char c : text) c == '\n' ? changed.append(line_break) : changed.append(1, c);
  return changed;
}

// The folder is locked, since the file is replaced when it is written and may not exist yet.
Result<platform::Descriptor> hold_folder_of(const fs::path& path) {
  const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
  platform::Descriptor held(::open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  while (!held.is_open() || ::flock(held.number(), LOCK_EX) != 0) {
    if (held.is_open() && errno == EINTR) continue;
    return failure(fmt::format("cannot write {}: {}", path.string(), platform::system_message()));
  }
  return held;
}

}  // namespace

bool LockKey::is_ai_step() const {
  return ir::ai_verb_named(grammar::leading_word(step)).has_value();
}

fs::path lock_path(const fs::path& script) {
  return script.string() + ".lock";
}

std::string lock_json(const Value& value) {
  std::vector<std::string> items;
  if (value.is(Value::Type::list)) {
    std::ranges::transform(value.as_list(), std::back_inserter(items), lock_json);
    return fmt::format("[{}]", fmt::join(items, ", "));
  }
  if (!value.is(Value::Type::object)) return dump_value(value);
  for (const auto& [name, field] : value.as_object())
    items.push_back(dump_value(name) + ": " + lock_json(field));
  return fmt::format("{{{}}}", fmt::join(items, ", "));
}

std::string print_entry(const LockKey& key, const LockEntry& entry) {
  std::string text = key.step + "\n";
  const auto note = [&](bool is_wanted, std::string_view name, const std::string& argument = "") {
    if (is_wanted) text += fmt::format("  @{}{}{}\n", name, argument.empty() ? "" : " ", argument);
  };
  note(!key.owner.empty(), "in", key.owner);
  note(!key.type.empty(), "type", key.type);
  note(key.is_computed, "computed");
  note(key.rank != 1, "rank", std::to_string(key.rank));
  note(!key.caller.empty(), "from", key.caller);
  note(!key.values.empty(), "only", key.values);
  note(key.visit != 1, "visit", std::to_string(key.visit));
  note(entry.repeats, "repeats");
  note(entry.is_recorded, "recorded");
  for (const std::string& fallback : entry.fallbacks) note(true, "or", fallback);
  note(!entry.sentence.empty(), "said", dump_value(entry.sentence));
  note(!entry.needs_model.empty(), "needs-model", dump_value(entry.needs_model));
  note(!entry.replacement.empty(), "now", entry.replacement);
  note(!entry.fingerprint.is_null(), "element", lock_json(entry.fingerprint));
  for (const LockLine& line : entry.body) {
    text += "  " + with_line_break(line.source, "\n  ") + "\n";
    for (const Value& fingerprint : line.fingerprints)
      text += "    @element " + lock_json(fingerprint) + "\n";
  }
  return text;
}

std::string print_lock(const LockEntries& entries) {
  std::string text = fmt::format(
      "# Written by hag. Review it like code, and commit it with its script.\nversion {}\n", lock_version);
  for (const auto& [key, entry] : entries) text += "\n" + print_entry(key, entry);
  return text;
}

tl::expected<LockFile, grammar::Diagnostic> read_lock(const fs::path& path) {
  std::error_code ignored;
  if (fs::symlink_status(path, ignored).type() == fs::file_type::not_found) return LockFile();
  Result<std::string> text = read_file(path);
  if (!text) return tl::unexpected(grammar::Diagnostic{text.error().message});
  const auto source = std::make_shared<const grammar::Source>(path, std::move(*text));
  auto lock = HAG_TRY(parse_lock(source));
  return LockFile{source, std::move(lock)};
}

Result<void> update_lock(const fs::path& path, const std::function<void(LockEntries&)>& change) {
  const platform::Descriptor held = HAG_TRY(hold_folder_of(path));
  const auto before = read_lock(path);
  if (!before) {
    const grammar::Diagnostic& problem = before.error();
    if (!problem.source) return usage_error(problem.message);
    const int line = problem.source->position(problem.span.begin).line;
    return usage_error(fmt::format("{}:{}: {}", path.string(), line, problem.message), problem.hints);
  }
  LockEntries entries = before->entries;
  change(entries);
  if (entries == before->entries) return {};
  if (entries.empty()) {
    std::error_code problem;
    fs::remove(path, problem);
    return problem ? failure(fmt::format("cannot remove {}: {}", path.string(), problem.message()))
                   : Result<void>();
  }
  const bool has_crlf = before->source && before->source->text().find("\r\n") != std::string::npos;
  return write_file(path, with_line_break(print_lock(entries), has_crlf ? "\r\n" : "\n"));
}

}  // namespace hag::codegen
