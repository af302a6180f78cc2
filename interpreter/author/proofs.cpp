#include "interpreter/author/proofs.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "interpreter/author/value_flow.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::interpreter {
namespace {

using By = grammar::Selector::By;
using Operator = grammar::Operator;

// Whether a message with one more word in it could match too. /^Order \d+ saved\.$/ could not, nor could
// /^“.+” was saved$/, whose wildcard stands for a name.
bool admits_words(std::string pattern) {
  static const RE2 quoted(R"(([\p{Pi}\p{Pf}"'„‚「『])(?:\.|\[\^[^\]]+\])[*+]\??\\?([\p{Pi}\p{Pf}"'」』]))");
  static const RE2 code(
      R"([#@-]\\[wS][*+]|\[(?:A-[FZ]|a-f|[_.,:/ -])*(?:\\d|0-9)(?:A-[FZ]|a-f|[_.,:/ -])*\])");
  static const RE2 no_letter(R"(\\P\{?L\}?|\\p\{?[NPSZ]\w?\}?|\[(?:\\[sd]|\\?[^\pL^\]\\])+\])");
  static const RE2 foreign_letter(R"([^\P{L}a-zA-Z])");
  static const RE2 escape(R"(\\[^wSDp])");
  static const RE2 wildcard(R"(\.[*+{]|\\[wSDp]|\[[^\]]*\][*+{])");
  static const RE2 group(R"(\([^()]*\))");
  static const RE2 anchored(R"(\^[^|]*\$(\|\^[^|]*\$)*)");
  if (pattern.find("\\W") != std::string::npos && RE2::PartialMatch(pattern, foreign_letter)) return true;
  for (const RE2* harmless : {&quoted, &code, &no_letter, &escape})
    RE2::GlobalReplace(&pattern, *harmless, "_");
  if (RE2::PartialMatch(pattern, wildcard)) return true;
  while (RE2::GlobalReplace(&pattern, group, "_") > 0) continue;
  return !RE2::FullMatch(pattern, anchored);
}

bool is_loose_pattern(const grammar::Expression& expression) {
  const auto* pattern = expression.as<grammar::PatternLiteral>();
  return pattern != nullptr && admits_words(pattern->source);
}

bool finds_part_of_text(const grammar::Expression& part) {
  const auto* selector = part.as<grammar::Selector>();
  const auto* binary = part.as<grammar::Binary>();
  if (binary != nullptr && binary->op == Operator::containing)
    return !binary->right->as<grammar::PatternLiteral>() || is_loose_pattern(*binary->right);
  return selector != nullptr && selector->operand && is_loose_pattern(*selector->operand) &&
         selector->by != By::label && selector->by != By::column;
}

bool says_what(const grammar::Expression& part) {
  const auto* selector = part.as<grammar::Selector>();
  const auto* binary = part.as<grammar::Binary>();
  return (binary != nullptr && binary->op == Operator::containing) ||
         (selector != nullptr && selector->operand && selector->by != By::css && selector->by != By::xpath &&
          selector->by != By::testid);
}

// A refusal is a message too, and may come in the same box.
bool may_match_refusal(const grammar::Expression& locator, const ValueFlow& flow) {
  return flow.rests_on(locator, finds_part_of_text) || !flow.rests_on(locator, says_what);
}

// `contains` on a list compares whole items.
bool is_shown_text(const grammar::Expression& expression, const ValueFlow& flow) {
  const auto is_list = [](const grammar::Expression& part) {
    const auto* read = part.as<grammar::Read>();
    return part.as<grammar::ListLiteral>() || part.as<grammar::ListOperation>() || part.as<grammar::Each>() ||
           (read != nullptr && read->what == grammar::Read::What::all);
  };
  return !flow.rests_on(expression, is_address) && !flow.rests_on(expression, is_list);
}

bool is_text_equality(const grammar::Expression& expression) {
  const auto* binary = expression.as<grammar::Binary>();
  const auto* read = binary != nullptr ? binary->left->as<grammar::Read>() : nullptr;
  return read != nullptr && read->what == grammar::Read::What::text && binary->op == Operator::equal;
}

bool is_loose(const grammar::Expression& condition, const ValueFlow& flow) {
  if (const auto* group = condition.as<grammar::Parenthesized>()) return is_loose(*group->inner, flow);
  if (const auto* test = condition.as<grammar::StateTest>()) {
    using State = grammar::StateTest::State;
    const bool asks_for_match = test->negated
                                    ? test->state == State::hidden
                                    : test->state == State::visible || test->state == State::present;
    return asks_for_match && may_match_refusal(*test->locator, flow);
  }
  if (const auto* denial = condition.as<grammar::Unary>())
    return flow.may_be(*denial->operand, is_text_equality);
  const auto* binary = condition.as<grammar::Binary>();
  if (binary == nullptr) return false;
  if (binary->op == Operator::logical_or)
    return is_loose(*binary->left, flow) || is_loose(*binary->right, flow);
  if (binary->op == Operator::logical_and)
    return is_loose(*binary->left, flow) && is_loose(*binary->right, flow);
  if (binary->op == Operator::contains || binary->op == Operator::matches) {
    const bool is_whole = binary->right->as<grammar::PatternLiteral>() && !is_loose_pattern(*binary->right);
    return !is_whole && is_shown_text(*binary->left, flow);
  }
  const auto* read = binary->left->as<grammar::Read>();
  if (read == nullptr) return false;
  if (read->what == grammar::Read::What::text) return binary->op == Operator::not_equal;
  const auto* number = binary->right->as<grammar::NumberLiteral>();
  const bool asks_for_some = number != nullptr && (number->value > 0 || binary->op != Operator::equal);
  return read->what == grammar::Read::What::count && asks_for_some && may_match_refusal(*read->locator, flow);
}

void add_firm_parts(const grammar::Expression& condition, const ValueFlow& flow,
                    std::vector<const grammar::Expression*>& parts) {
  const auto* both = condition.as<grammar::Binary>();
  if (both != nullptr && both->op == Operator::logical_and) {
    add_firm_parts(*both->left, flow, parts);
    add_firm_parts(*both->right, flow, parts);
  } else if (!is_loose(condition, flow)) {
    parts.push_back(&condition);
  }
}

// Follows each path through a body, with the step on it that still awaits a check.
class PathCheck {
 public:
  explicit PathCheck(const LockedCode& code) : code_(code) {}

  const grammar::Statement* run() {
    const grammar::Statement* last = after(*code_.block, nullptr);
    return found_ != nullptr ? found_ : last;
  }

 private:
  const grammar::Statement* after(const grammar::Block& block, const grammar::Statement* open) {
    for (const grammar::Statement& statement : block.statements) {
      if (statement.as<grammar::Return>() != nullptr && open != nullptr) found_ = open;
      if (statement.as<grammar::Return>() != nullptr || is_fail(statement)) return nullptr;
      open = after(statement, open);
    }
    return open;
  }

  const grammar::Statement* after(const grammar::Statement& statement, const grammar::Statement* open) {
    if (const auto* step = statement.as<grammar::StepStatement>()) {
      if (is_check(statement)) return firm_parts(*step->operands[0], code_).empty() ? open : nullptr;
      if (proves_itself(step->step->verb) && !step->is_optional) return nullptr;
      return commits(step->step->verb) ? &statement : open;
    }
    if (const auto* choice = statement.as<grammar::If>()) {
      const grammar::Statement* any = choice->branches.back().condition ? open : nullptr;
      for (const grammar::If::Branch& branch : choice->branches) {
        if (const grammar::Statement* left = after(branch.block, open)) any = left;
      }
      return any;
    }
    if (const auto* loop = statement.as<grammar::For>()) return after(loop->block, open);
    if (const auto* loop = statement.as<grammar::While>()) return after(loop->block, open);
    return open;
  }

  const LockedCode& code_;
  const grammar::Statement* found_ = nullptr;
};

}  // namespace

bool commits(std::string_view verb) {
  return has_trait(verb, Trait::clicks) || operand_index(verb, OperandRole::key) ||
         operand_index(verb, OperandRole::destination);
}

bool proves_itself(std::string_view verb) {
  return has_trait(verb, Trait::replaces | Trait::ticks | Trait::unticks);
}

std::string unchecked_step(const LockedCode& code) {
  const grammar::Statement* step = PathCheck(code).run();
  return step != nullptr ? std::string(code.module.source().slice(step->span)) : "";
}

std::vector<const grammar::Expression*> firm_parts(const grammar::Expression& condition,
                                                   const LockedCode& code) {
  std::vector<const grammar::Expression*> parts;
  add_firm_parts(condition, ValueFlow(code), parts);
  return parts;
}

std::string loose_check(const LockedCode& code) {
  std::string source;
  walk_body(code, {[&](const grammar::Statement& statement) {
              if (source.empty() && is_check(statement) &&
                  firm_parts(*statement.as<grammar::StepStatement>()->operands[0], code).empty())
                source = code.module.source().slice(statement.span);
              return true;
            }});
  return source;
}

}  // namespace hag::interpreter
