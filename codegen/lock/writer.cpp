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

std::string joined_lines(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + "\n";
  return text;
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

std::string source_of(const LockBody& body) {
  std::string source;
  for (const LockLine& line : body) source += line.text + "\n";
  return source;
}

LockBody lines_of(std::string_view source) {
  LockBody body;
  while (!source.empty()) {
    const size_t end = std::min(source.find('\n'), source.size());
    body.push_back({std::string(source.substr(0, end))});
    source.remove_prefix(std::min(end + 1, source.size()));
  }
  return body;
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
  std::string text = joined_lines(entry.comments) + key.step + "\n";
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
  note(entry.is_unconfirmed, "unconfirmed");
  for (const Claim& claim : entry.claims) note(true, claim.kind, dump_value(claim.text));
  note(!entry.replacement.empty(), "now", entry.replacement);
  note(!entry.fingerprint.is_null(), "element", lock_json(entry.fingerprint));
  for (const LockLine& line : entry.body) {
    text += (line.text.empty() ? "" : "  ") + line.text + "\n";
    const std::string indent = line.text.substr(0, line.text.find_first_not_of(' '));
    for (const Value& fingerprint : line.fingerprints)
      text += fmt::format("    {}@element {}\n", indent, lock_json(fingerprint));
  }
  return text;
}

std::string print_lock(const LockFile& file) {
  std::string text = fmt::format("{}version {}\n", joined_lines(file.head), lock_version);
  for (const auto& [key, entry] : file.entries) text += "\n" + print_entry(key, entry);
  return file.tail.empty() ? text : text + "\n" + joined_lines(file.tail);
}

tl::expected<LockFile, grammar::Diagnostic> read_lock(const fs::path& path) {
  std::error_code ignored;
  if (fs::symlink_status(path, ignored).type() == fs::file_type::not_found) return LockFile();
  Result<std::string> text = read_file(path);
  if (!text) return tl::unexpected(grammar::Diagnostic{text.error().message});
  const auto source = std::make_shared<const grammar::Source>(path, std::move(*text));
  return parse_lock(source);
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
  LockFile after = *before;
  LockEntries& entries = after.entries;
  change(entries);
  for (const auto& [key, old] : before->entries) {
    const auto kept = entries.find(key);
    if (kept != entries.end() && kept->second.comments.empty()) kept->second.comments = old.comments;
  }
  if (entries == before->entries) return {};
  if (entries.empty()) {
    std::error_code problem;
    fs::remove(path, problem);
    return problem ? failure(fmt::format("cannot remove {}: {}", path.string(), problem.message()))
                   : Result<void>();
  }
  const bool has_crlf = before->source && before->source->text().find("\r\n") != std::string::npos;
  return write_file(path, with_line_break(print_lock(after), has_crlf ? "\r\n" : "\n"));
}

}  // namespace hag::codegen
