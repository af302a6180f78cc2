#include "interpreter/lock/edits.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "grammar/format.hpp"
#include "interpreter/check/lock.hpp"
#include "interpreter/lock/inlining.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

std::string place_in(const Module& module, grammar::Span span) {
  return fmt::format("{}:{}", module.source().name(), module.source().position(span.begin).line);
}

std::string counted_entries(size_t count) {
  return counted(count, "entry", "entries");
}

// What a person should look for in a body that was inferred from clicks, as comments.
std::string doubts_about(const LockKey& key, const LockEntry& entry) {
  static const RE2 constant_entry(R"((?m)^(fill .* with|type|select) "[^$]*?")");
  static const RE2 named_item(R"((?m)^(\w+ )+link "[^$]*"|(containing|row) ["/])");
  const std::string source = codegen::source_of(entry.body);
  const auto has = [&](const char* pattern) { return includes(source, Pattern{pattern, "m"}); };
  const bool acts = key.step.starts_with("ai ") || key.step.starts_with("perform ");
  const std::array<std::pair<bool, const char*>, 7> doubts = {{
      {true, acts ? "it has no condition and no loop: does the instruction have one?"
                  : "it filters and compares nothing: does the instruction?"},
      {source.empty(), "it does nothing: was the job already done that day?"},
      {RE2::PartialMatch(source, constant_entry), "it enters a constant: was that worked out from the page?"},
      {RE2::PartialMatch(source, named_item), "it names an item: was that only that day's choice?"},
      {has("containing"), "`containing` matches a part of a text, so a longer name passes too"},
      {has(R"(:nth-| nth | first| last)"), "it goes by position, which other rows or columns would change"},
      {key.step.starts_with("ai ") && !source.empty() && !has("^expect "),
       "it does not check that it worked"},
  }};
  std::string text =
      "# Not confirmed. Read it, and then run `hag lock accept`, or delete it. Look for this:\n";
  for (const auto& [applies, doubt] : doubts) text += applies ? fmt::format("#   {}\n", doubt) : "";
  return text;
}

// Finds the place in the script that an entry is for.
class AnchorIndex {
 public:
  explicit AnchorIndex(const LockAnchors& anchors) {
    for (const LocatorAnchor& anchor : anchors.locators) fixed_[anchor.key] = anchor.locator->span;
    for (const AiAnchor& anchor : anchors.ai_steps) {
      if (anchor.step->body) continue;
      if (anchor.key.is_computed) computed_.push_back(&anchor);
      if (!anchor.key.is_computed) fixed_[anchor.key] = anchor.step->head;
    }
  }

  std::optional<grammar::Span> find(const LockKey& key) const {
    if (const auto found = fixed_.find(key.site()); found != fixed_.end()) return found->second;
    const auto owner =
        std::ranges::find_if(computed_, [&](const AiAnchor* anchor) { return anchor->owns(key); });
    return owner != computed_.end() ? std::optional((*owner)->step->head) : std::nullopt;
  }

 private:
  std::map<LockKey, grammar::Span> fixed_;
  std::vector<const AiAnchor*> computed_;
};

// The script with these edits, if it is still right, and the file is still as it was read.
Result<Program> edited_program(const Module& module, std::vector<Edit> edits,
                               const stdlib::Library& library) {
  const grammar::Source& source = module.source();
  if (read_file(source.name()) != source.text())
    return usage_error(fmt::format("{} has changed since it was read, so it was left alone", source.name()));
  std::string text = with_edits(source.text(), std::move(edits));
  // A formatted script stays so, and any other keeps its own layout.
  if (grammar::format(module.script) == source.text()) text = grammar::laid_out(std::move(text));
  auto program = load_program(source.name(), std::move(text), library);
  if (program) return std::move(*program);
  return usage_error(fmt::format("{} was left alone, because the change would break it: {}", source.name(),
                                 program.error().front().message));
}

// The one repair that suited every visit; "" if there is none; nothing if the locator never healed.
std::optional<std::string> agreed_repair(std::span<const Module* const> copies, size_t index) {
  Lock::Verdicts verdicts;
  for (const Module* copy : copies)
    verdicts.merge(copy->lock->verdicts_on(copy->lock->anchors().locators[index]));
  if (verdicts.size() > 1) return "";
  return verdicts.empty() ? std::nullopt : *verdicts.begin();
}

// A repair renames its own entries, and may change the rank of a twin's.
void follow_repairs(codegen::LockEntries& entries, const std::map<LockKey, LockKey>& moves,
                    std::span<const Module* const> copies) {
  codegen::LockEntries moved;
  for (auto at = entries.begin(); at != entries.end();) {
    const auto move = moves.find(at->first.site());
    if (move == moves.end()) {
      ++at;
      continue;
    }
    auto node = entries.extract(at++);
    LockKey& key = node.key();
    if (key.step != move->second.step) {
      if (!key.values.empty()) continue;  // They spell out the old locator.
      node.mapped().replacement.clear();
      for (const Module* copy : copies)
        node.mapped().fingerprint = copy->lock->new_look(key).value_or(node.mapped().fingerprint);
    }
    key.step = move->second.step;
    key.rank = move->second.rank;
    moved.insert(std::move(node));
  }
  moved.merge(entries);
  entries = std::move(moved);
}

}  // namespace

std::string show_lock(const Module& module) {
  Lock& lock = *module.lock;
  const AnchorIndex index(lock.anchors());
  std::multimap<size_t, std::string> in_order;
  for (const auto& [key, entry] : lock.entries()) {
    const std::optional<grammar::Span> span = index.find(key);
    const std::string place = span ? place_in(module, *span) : lock.path().string() + ": no step uses this";
    in_order.emplace(span ? span->begin : module.source().text().size(),
                     fmt::format("# {}\n{}{}", place, entry.is_unconfirmed ? doubts_about(key, entry) : "",
                                 codegen::print_entry(key, entry)));
  }
  for (const AiAnchor& anchor : lock.anchors().ai_steps) {
    const grammar::Span head = anchor.step->head;
    if (anchor.step->body || in_order.contains(head.begin)) continue;
    in_order.emplace(head.begin, fmt::format("# {}: no entry yet\n{}\n", place_in(module, head),
                                             grammar::on_one_line(module.script, *anchor.step)));
  }
  std::string text;
  for (const auto& [offset, shown] : in_order) text += (text.empty() ? "" : "\n") + shown;
  return text;
}

Result<std::string> prune_lock(const Module& module) {
  Lock& lock = *module.lock;
  if (lock.entries().empty()) return "";
  const AnchorIndex index(lock.anchors());
  size_t removed = 0;
  HAG_TRY(codegen::update_lock(lock.path(), [&](codegen::LockEntries& entries) {
    removed = std::erase_if(entries, [&](const auto& entry) { return !index.find(entry.first); });
  }));
  return fmt::format("{}: removed {}\n", lock.path().string(), counted_entries(removed));
}

Result<std::string> confirm_lock(const Module& module) {
  Lock& lock = *module.lock;
  if (lock.entries().empty()) return "";
  size_t confirmed = 0;
  HAG_TRY(codegen::update_lock(lock.path(), [&](codegen::LockEntries& entries) {
    for (auto& [key, entry] : entries) confirmed += std::exchange(entry.is_unconfirmed, false) ? 1 : 0;
  }));
  if (confirmed == 0) return "";
  return fmt::format("{}: confirmed {}\n", lock.path().string(), counted_entries(confirmed));
}

Result<std::string> inline_lock(const Module& module, const stdlib::Library& library) {
  Lock& lock = *module.lock;
  Inliner inliner(module, library);
  std::vector<LockKey> inlined;
  std::string told;
  for (const AiAnchor& anchor : lock.anchors().ai_steps) {
    if (anchor.step->body) continue;
    const Result<void> added = inliner.add(anchor);
    if (added) inlined.push_back(anchor.key);
    told += fmt::format("{}: {}\n", place_in(module, anchor.step->head),
                        added ? "inlined" : "left as it is: " + added.error().message);
  }
  if (inlined.empty()) return told;
  const Program program = HAG_TRY(edited_program(module, inliner.edits(), library));
  HAG_TRY(write_file(module.source().name(), program.main().source().text()));
  HAG_TRY(codegen::update_lock(lock.path(), [&](codegen::LockEntries& entries) {
    for (const LockKey& key : inlined) entries.erase(key);
  }));
  return told;
}

Result<std::string> write_repairs(std::span<const Module* const> copies, const stdlib::Library& library,
                                  bool frozen) {
  const Module& module = *copies.front();
  const std::vector<LocatorAnchor>& before = module.lock->anchors().locators;
  std::vector<Edit> edits;
  std::string told;
  for (size_t index = 0; index < before.size(); ++index) {
    const std::optional<std::string> repair = agreed_repair(copies, index);
    if (!repair) continue;
    const grammar::Span span = before[index].locator->span;
    if (!repair->empty()) edits.push_back({span, *repair});
    told += fmt::format("{}: {}\n", place_in(module, span),
                        repair->empty() ? "not rewritten, since no one locator suits every use of this step"
                                        : "wrote " + *repair);
  }
  if (edits.empty()) return told;

  const Program program = HAG_TRY(edited_program(module, std::move(edits), library));
  const std::vector<LocatorAnchor>& after = program.main().lock->anchors().locators;
  std::map<LockKey, LockKey> moves;
  for (size_t index = 0; index < before.size(); ++index) {
    if (before[index].key != after.at(index).key) moves[before[index].key] = after[index].key;
  }
  const auto takes_anothers_entry = [&](const auto& move) { return moves.contains(move.second); };
  if (frozen && std::ranges::any_of(moves, takes_anothers_entry)) {
    return usage_error(
        fmt::format("{} was left alone, because its lock would have to change too", module.source().name()),
        {"run with --update"});
  }
  HAG_TRY(write_file(module.source().name(), program.main().source().text()));
  if (frozen) return told;
  HAG_TRY(codegen::update_lock(
      module.lock->path(), [&](codegen::LockEntries& entries) { follow_repairs(entries, moves, copies); }));
  return told;
}

}  // namespace hag::interpreter
