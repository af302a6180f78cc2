#include "interpreter/author/wordings.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "interpreter/author/value_flow.hpp"
#include "interpreter/lock/words.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

using By = grammar::Selector::By;
using Operator = grammar::Operator;
using Wordings = std::set<agent::Wording>;

void add_literal(const grammar::Expression& literal, bool is_part, Wordings& words) {
  static const RE2 syntax(R"(\\[pP]\{\w+\}|\\.|\[[^\]]*\]|.\?)");
  static const RE2 run(R"((\pL[\pL ]+\pL|[^\P{L}a-zA-Z]+))");
  if (const auto* text = literal.as<grammar::TextLiteral>(); text != nullptr && has_letter(text->value))
    words.insert({lower_ascii(trimmed(text->value)), is_part});
  const auto* pattern = literal.as<grammar::PatternLiteral>();
  if (pattern == nullptr) return;
  std::string plain = pattern->source;
  RE2::GlobalReplace(&plain, syntax, "|");
  re2::StringPiece rest(plain);
  for (std::string found; RE2::FindAndConsume(&rest, run, &found);) words.insert({lower_ascii(found), true});
}

class WordingFinder {
 public:
  explicit WordingFinder(const Offer& offer) : flow_(offer.code), variables_(offer.task.variables) {
    walk_body(offer.code, visitor_);
    std::erase_if(deciding, [&](const agent::Wording& word) {
      const auto is_sought = [&](const codegen::Claim& claim) {
        return claim.kind == "sought" && has_words(claim.text, word.text);
      };
      return has_words(offer.task.instruction, word.text) &&
             (offer.tape.item_names().contains(word.text) || std::ranges::any_of(offer.claims, is_sought));
    });
  }

  Wordings deciding;
  Wordings mentioned;

 private:
  bool visit(const grammar::Statement& statement) {
    if (const auto* step = statement.as<grammar::StepStatement>()) {
      for (const grammar::Child& operand : step->operands) {
        if (operand && !step->is_optional && !is_fail(statement)) mention(*operand);
      }
      return false;
    }
    if (const auto* loop = statement.as<grammar::For>();
        loop != nullptr && flow_.may_be(*loop->items, is_locator_form))
      add_names(*loop->items);
    const auto* choice = statement.as<grammar::If>();
    if (choice == nullptr) return true;
    const auto fails = [](const grammar::If::Branch& branch) {
      return !branch.block.statements.empty() && is_fail(branch.block.statements.front());
    };
    // With an `else` that fails, each branch names a value that is known.
    const bool is_exhaustive = !choice->branches.back().condition && fails(choice->branches.back());
    for (const grammar::If::Branch& branch : choice->branches) {
      if (branch.condition && (is_exhaustive || fails(branch))) mention(*branch.condition);
    }
    return true;
  }

  bool visit(const grammar::Expression& part) {
    using State = grammar::StateTest::State;
    const auto* test = part.as<grammar::StateTest>();
    const auto* read = part.as<grammar::Read>();
    const auto* binary = part.as<grammar::Binary>();
    if (test != nullptr &&
        (test->state == State::visible || test->state == State::hidden || test->state == State::present))
      add_names(*test->locator);
    if (read != nullptr &&
        (read->what == grammar::Read::What::count || read->what == grammar::Read::What::all))
      add_names(*read->locator);
    if (const auto* each = part.as<grammar::Each>()) add_names(*each->locator);
    if (const auto* pages = part.as<grammar::EveryPage>()) add_names(*pages->items);
    if (binary == nullptr) return true;
    const bool looks_inside = binary->op == Operator::contains || binary->op == Operator::matches;
    if (looks_inside || binary->op == Operator::equal || binary->op == Operator::not_equal) {
      add_compared(*binary->left, *binary->right, false);
      add_compared(*binary->right, *binary->left, looks_inside);
    }
    return true;
  }

  void mention(const grammar::Expression& whole) {
    flow_.rests_on(whole, [&](const grammar::Expression& part) {
      add_literal(part, false, mentioned);
      return false;
    });
  }

  // A heading or a label that is missing is found by the test on a blank page.
  void add_names(const grammar::Expression& locator) {
    flow_.rests_on(locator, [&](const grammar::Expression& part) {
      const auto* selector = part.as<grammar::Selector>();
      if (selector != nullptr && selector->operand &&
          (selector->by == By::text || selector->by == By::role || selector->by == By::alt ||
           selector->by == By::title))
        add_literal(*selector->operand, false, deciding);
      if (const auto* binary = part.as<grammar::Binary>(); binary && goes_by_text(binary->op))
        add_literal(*binary->right, true, deciding);
      return false;
    });
  }

  void add_compared(const grammar::Expression& side, const grammar::Expression& other, bool is_part) {
    const auto is_from_page = [&](const grammar::Expression& part) {
      const auto* variable = part.as<grammar::Variable>();
      return part.as<grammar::Read>() != nullptr ||
             (variable != nullptr &&
              std::ranges::count(variables_, variable->name, &Value::Object::value_type::first) == 0);
    };
    if (!flow_.rests_on(other, is_from_page) || has_part(other, is_address)) return;
    if (!flow_.is_constant(side)) return;
    flow_.rests_on(side, [&](const grammar::Expression& value) {
      add_literal(value, is_part, deciding);
      return false;
    });
  }

  ValueFlow flow_;
  const Value::Object& variables_;
  const grammar::Visitor visitor_{[this](const grammar::Statement& statement) { return visit(statement); },
                                  [this](const grammar::Expression& part) { return visit(part); }};
};

}  // namespace

std::set<agent::Wording> deciding_wordings(const Offer& offer) {
  return WordingFinder(offer).deciding;
}

std::set<agent::Wording> unguarded_wordings(const Offer& offer) {
  WordingFinder finder(offer);
  std::erase_if(finder.deciding, [&](const agent::Wording& word) {
    return std::ranges::any_of(finder.mentioned, [&](const agent::Wording& other) {
      return other.text.find(word.text) != std::string::npos ||
             word.text.find(other.text) != std::string::npos;
    });
  });
  return std::move(finder.deciding);
}

}  // namespace hag::interpreter
