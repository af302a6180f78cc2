#include "codegen/lock/migration.hpp"

#include <fmt/format.h>

#include "grammar/characters.hpp"
#include "grammar/format.hpp"
#include "grammar/parse.hpp"
#include "runtime/ir/ai_verb.hpp"

namespace hag::codegen {
namespace {

// Null unless the statement is `if … { return true }`, or false.
const grammar::BooleanLiteral* answer_shown_by(const grammar::Statement& statement) {
  const auto* choice = statement.as<grammar::If>();
  if (choice == nullptr || choice->branches.front().block.statements.empty()) return nullptr;
  const auto* given = choice->branches.front().block.statements.front().as<grammar::Return>();
  return given != nullptr && given->value ? given->value->as<grammar::BooleanLiteral>() : nullptr;
}

// Version 1 waited for evidence, and failed if the page showed none, or some for each answer.
void weigh_evidence(LockBody& body) {
  const auto script = grammar::parse(std::make_shared<const grammar::Source>("", source_of(body)));
  if (!script) return;  // Whoever checks the code reports it.
  std::map<bool, std::vector<std::string>> evidence;
  std::optional<int> first_line;
  for (const grammar::Statement& statement : script->statements) {
    const grammar::BooleanLiteral* answer = answer_shown_by(statement);
    if (answer == nullptr) continue;
    const grammar::Expression& condition = *statement.as<grammar::If>()->branches.front().condition;
    evidence[answer->value].push_back(grammar::on_one_line(*script, condition));
    if (!first_line) first_line = script->source->position(statement.span.begin).line;
  }
  if (!first_line) return;
  if (evidence.size() == 2) {
    body.insert(body.begin() + *first_line - 1,
                {fmt::format(R"(if ({}) and ({}) {{ fail "the page shows evidence for both answers" }})",
                             fmt::join(evidence[true], " or "), fmt::join(evidence[false], " or "))});
  }
  std::vector<std::string> all;
  for (const auto& [answer, conditions] : evidence)
    all.insert(all.begin(), conditions.begin(), conditions.end());
  body.insert(body.begin() + *first_line - 1, {fmt::format("wait until {}", fmt::join(all, " or "))});
  body.push_back({R"(fail "the page shows no evidence for an answer")"});
}

}  // namespace

void migrate_from_version_1(const LockKey& key, LockEntry& entry) {
  const std::optional<ir::AiVerb> verb = ir::ai_verb_named(grammar::leading_word(key.step));
  entry.is_unconfirmed = verb && entry.needs_model.empty();
  if (verb == ir::AiVerb::ask) weigh_evidence(entry.body);
}

}  // namespace hag::codegen
