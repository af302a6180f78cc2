// What the word under the cursor means, and for an AI step, what its lock holds.
#include <fmt/format.h>

#include <algorithm>

#include "cli/lsp/features.hpp"
#include "cli/lsp/positions.hpp"
#include "cli/lsp/symbols.hpp"
#include "cli/lsp/words.hpp"
#include "interpreter/check/lock.hpp"

namespace hag::cli::lsp {
namespace {

// Without its fingerprints.
std::string locked_body(const codegen::LockKey& key, const codegen::LockEntry& entry) {
  std::vector<std::string> lines;
  if (key.is_computed) lines.push_back("# For: " + key.step);
  if (!key.values.empty()) lines.push_back("# Only for: " + key.values);
  for (const codegen::LockLine& line : entry.body) lines.push_back(line.text);
  if (entry.is_unconfirmed)
    lines.emplace_back("# Not confirmed, so it does not replay: see `hag lock show`.");
  if (!entry.needs_model.empty()) lines.push_back("# Still needs a model: " + entry.needs_model);
  if (lines.empty()) lines.emplace_back("# There is nothing to do.");
  return code_block(fmt::format("{}", fmt::join(lines, "\n")));
}

// Nothing unless the cursor is in the head of an AI step that has no body of its own.
std::vector<std::string> lock_paragraphs(const Question& question) {
  const Checked checked = check(question);
  if (!checked.program || !checked.program->main().lock) return {};
  interpreter::Lock& lock = *checked.program->main().lock;
  const interpreter::AiAnchor* innermost = nullptr;
  for (const interpreter::AiAnchor& anchor : lock.anchors().ai_steps) {
    if (anchor.step->head.begin <= question.offset && question.offset < anchor.step->head.end)
      innermost = &anchor;
  }
  if (innermost == nullptr || innermost->step->body) return {};
  std::vector<std::string> paragraphs = {"Its body in the lock:"};
  for (const auto& [key, entry] : lock.entries()) {
    if (innermost->owns(key)) paragraphs.push_back(locked_body(key, entry));
  }
  if (paragraphs.size() == 1) return {"The lock has no body for it yet, so it needs a model."};
  return paragraphs;
}

}  // namespace

Value hover(const Question& question) {
  std::vector<std::string> paragraphs;
  const std::optional<Symbol> symbol = meaning_of(question);
  if (symbol) paragraphs.push_back(code_block(symbol->code));
  if (symbol && !symbol->summary.empty()) paragraphs.push_back(symbol->summary);
  if (!symbol || !symbol->home) std::ranges::move(lock_paragraphs(question), std::back_inserter(paragraphs));
  if (paragraphs.empty()) return nullptr;
  const std::string text = fmt::format("{}", fmt::join(paragraphs, "\n\n"));
  const grammar::Source& source = *question.document->source;
  return Value::Object{{"contents", Value::Object{{"kind", "markdown"}, {"value", text}}},
                       {"range", range_of(source, word_at(source.text(), question.offset))}};
}

}  // namespace hag::cli::lsp
