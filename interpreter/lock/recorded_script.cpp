#include "interpreter/lock/recorded_script.hpp"

#include <algorithm>

#include "codegen/writers.hpp"
#include "grammar/parse.hpp"
#include "interpreter/check/lock.hpp"
#include "runtime/core/files.hpp"

namespace hag::interpreter {
namespace {

struct RecordedScript {
  std::string source;
  codegen::LockEntries entries;
};

// A fallback with a variable in it stays on its line, since a lock cannot see the variable.
codegen::LockEntry take_entry(ir::Act& act, size_t operand) {
  codegen::LockEntry entry{.repeats = true, .is_recorded = true, .sentence = act.sentence};
  if (operand >= act.clues.size()) return entry;
  ir::Clues& clues = act.clues[operand];
  entry.fingerprint = clues.fingerprint;
  std::erase_if(clues.fallbacks, [&](const ir::Term& fallback) {
    const std::optional<Value> constant = ir::constant_of(fallback);
    if (constant) entry.fallbacks.push_back(to_string(*constant));
    return constant.has_value();
  });
  return entry;
}

// An entry for each locator of a step, in the order of the script.
void take_entries(ir::Flow& flow, std::vector<codegen::LockEntry>& entries) {
  for (ir::Statement& statement : flow) {
    ir::for_each_flow(statement, [&](ir::Flow& inner) { take_entries(inner, entries); });
    auto* act = std::get_if<ir::Act>(&statement.form);
    if (act == nullptr || act->is_optional) continue;
    bool is_clear = false;
    for (const size_t operand : locator_operands(act->verb)) {
      if (operand >= act->operands.size() || act->operands[operand].is_null()) continue;
      entries.push_back(take_entry(*act, operand));
      const auto* locator = act->operands[operand].as<ir::LocatorTerm>();
      is_clear = locator != nullptr && !codegen::is_nameless(*locator);
    }
    codegen::hold_to_recorded_name(*act);
    // A path or a selector tells a reader nothing, so its line keeps the sentence as a comment.
    if (is_clear) act->sentence.clear();
  }
}

tl::expected<RecordedScript, Diagnostic> split_recording(ir::Recording recording,
                                                         const std::filesystem::path& file) {
  std::vector<codegen::LockEntry> entries;
  take_entries(recording.flow, entries);
  Result<std::string> source = codegen::write_hag(recording);
  if (!source) return tl::unexpected(Diagnostic{source.error().message});
  RecordedScript script{std::move(*source)};
  Module module;
  module.script = HAG_TRY(grammar::parse(std::make_shared<const grammar::Source>(file, script.source)));
  const LockAnchors anchors = find_anchors(module);
  for (size_t at = 0; at < std::min(entries.size(), anchors.locators.size()); ++at) {
    codegen::LockEntry& entry = entries[at];
    if (!entry.fingerprint.is_null() || !entry.fallbacks.empty() || !entry.sentence.empty())
      script.entries.emplace(anchors.locators[at].key, std::move(entry));
  }
  return script;
}

}  // namespace

Result<std::string> script_text(const ir::Recording& recording, const std::filesystem::path& file) {
  auto script = split_recording(recording, file);
  if (!script) return usage_error(script.error().message);
  return std::move(script->source);
}

Result<void> save_script(const ir::Recording& recording, const std::filesystem::path& file) {
  std::error_code ignored;
  // A pipe or a terminal has no place beside it for a lock.
  if (file.extension() != ".hag" || (exists(file, ignored) && !is_regular_file(file, ignored)))
    return write_file(file, HAG_TRY(codegen::write_hag(codegen::with_checks_in_steps(recording))));
  const auto script = split_recording(recording, file);
  if (!script) return usage_error(script.error().message);
  const std::filesystem::path lock = codegen::lock_path(file);
  if (const auto before = codegen::read_lock(lock); !before)
    return usage_error(lock.string() + ": " + before.error().message, before.error().hints);
  HAG_TRY(write_file(file, script->source));
  return codegen::update_lock(lock, [&](codegen::LockEntries& entries) {
    std::erase_if(entries, [](const auto& entry) { return entry.second.is_recorded; });
    for (const auto& [key, entry] : script->entries) entries[key] = entry;
  });
}

tl::expected<Program, Diagnostics> load_recorded(const ir::Recording& recording,
                                                 const std::filesystem::path& file,
                                                 const stdlib::Library& library,
                                                 std::set<std::string> host_tools) {
  auto script = split_recording(recording, file);
  if (!script) return tl::unexpected(Diagnostics{std::move(script.error())});
  Program program = HAG_TRY(load_hosted(file, std::move(script->source), library, std::move(host_tools)));
  Module& main = *program.modules.back();
  main.lock = std::make_shared<Lock>(main, std::move(script->entries));
  return program;
}

}  // namespace hag::interpreter
