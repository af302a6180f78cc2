#include "interpreter/author/rules.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "interpreter/author/source.hpp"
#include "interpreter/author/value_flow.hpp"
#include "interpreter/author/wordings.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/lock/words.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::interpreter {
namespace {

using By = grammar::Selector::By;

// The words that a pattern spells out.
std::string plain_text_of(std::string pattern) {
  static const RE2 space(R"(\\s[+*]?)");
  static const RE2 syntax(R"(\\[bdwBDWS][+*]?|[\\^$])");
  RE2::GlobalReplace(&pattern, space, " ");
  RE2::GlobalReplace(&pattern, syntax, "");
  return pattern;
}

class RuleCheck {
 public:
  explicit RuleCheck(const Offer& offer) : offer_(offer), flow_(offer.code), words_(offer.task.instruction) {
    for (const auto& variable : offer.task.variables) {
      for (const std::string& text : spellings_in(variable.second))
        words_ = without_words(std::move(words_), text);
    }
    if (offer.task.type) words_ += "\n" + dump_value(*offer.task.type);
  }

  std::vector<std::string> run() && {
    walk_body(offer_.code, visitor_);
    // With no branch, a body whose last line gives a constant has only ever one answer.
    const std::vector<grammar::Statement>& statements = offer_.code.block->statements;
    const auto* last = statements.empty() ? nullptr : statements.back().as<grammar::Return>();
    if (!offer_.task.acts() && last != nullptr && last->value && flow_.is_constant(*last->value) &&
        std::ranges::all_of(statements, [](const grammar::Statement& one) {
          return is_check(one) || one.as<grammar::Let>() || one.as<grammar::Return>();
        }))
      add("it always gives the same answer: return what the page shows");
    for (const agent::Wording& word : unguarded_wordings(offer_)) {
      add("it decides by the site's word {}, and would go on unawares if the site renamed that: first "
          "`expect` the word, or that each value is one that you know",
          quote(word.text));
    }
    for (const std::string& tool : offer_.code.tools) {
      if (std::ranges::count(offer_.task.tools, tool, &Tool::name) == 0)
        add("there is no function `{}`", tool);
    }
    return std::move(breaches_);
  }

 private:
  template <class... Parts>
  void add(fmt::format_string<const Parts&...> sentence, const Parts&... parts) {
    std::string breach = fmt::format(sentence, parts...);
    if (std::ranges::count(breaches_, breach) == 0) breaches_.push_back(std::move(breach));
  }

  std::string_view source_of(grammar::Span span) const { return offer_.code.module.source().slice(span); }
  bool is_in_task(const std::string& text) const { return has_words(words_, trimmed(text)); }

  bool is_claimed(std::string_view kind, const std::string& text) const {
    return std::ranges::any_of(offer_.claims, [&](const codegen::Claim& claim) {
      return claim.kind == kind && has_words(claim.text, trimmed(text));
    });
  }

  bool visit(const grammar::Statement& statement) {
    chooses_ = true;
    if (is_fail(statement) || is_page_guard(offer_.code, statement)) return false;
    if (const auto* given = statement.as<grammar::Return>(); given != nullptr && given->value)
      check_answer(*given->value);
    const auto* step = statement.as<grammar::StepStatement>();
    if (step == nullptr) return true;
    const std::string_view verb = step->step->verb;
    if (has_trait(verb, Trait::by_coordinates)) add("`{}` picks by position: name the element", verb);
    for (const OperandRole role : {OperandRole::text, OperandRole::choice, OperandRole::answer}) {
      const std::optional<size_t> at = operand_index(verb, role);
      if (at && step->operands[*at]) check_entered(*step->operands[*at]);
    }
    if (const auto at = operand_index(verb, OperandRole::address); at && step->operands[*at])
      check_address(*step->operands[*at]);
    chooses_ = !operand_index(verb, OperandRole::text) && !operand_index(verb, OperandRole::choice);
    if (!is_check(statement)) return true;
    const Override checking(is_in_check_, true);
    grammar::walk(*step->operands[0], visitor_);
    return false;
  }

  bool visit(const grammar::Expression& part) {
    if (const auto* text = part.as<grammar::TextLiteral>()) check_text(text->value);
    if (const auto* pattern = part.as<grammar::PatternLiteral>()) check_text(plain_text_of(pattern->source));
    if (const auto* joined = part.as<grammar::Interpolation>()) {
      for (const std::string& piece : joined->texts) check_text(std::string(trimmed(piece)));
    }
    if (const auto* call = part.as<grammar::Call>();
        call != nullptr && offer_.code.tools.contains(call->function.text)) {
      for (const grammar::Child& argument : call->arguments) check_entered(*argument);
    }
    if (!is_in_check_) check_pick(part);
    if (const auto* css = part.as<grammar::Selector>();
        css != nullptr && !is_in_check_ && (css->by == By::css || css->by == By::xpath)) {
      static const RE2 keyed(R"(=\s*["']?[^\]]*\d|#[\w-]*\d+\b)");
      const std::string& selector = css->operand->as<grammar::TextLiteral>()->value;
      if (RE2::PartialMatch(selector, keyed)) check_key(selector);
    }
    // A heading is no item's text. Nor is a field's label, though that of a radio button may be.
    const auto* selector = part.as<grammar::Selector>();
    return selector == nullptr || !(selector->by == By::column || (selector->by == By::label && !chooses_));
  }

  // A figure in an address or a selector is most often the key of one of today's items.
  void check_key(const std::string& text) {
    if (text.find_first_of("0123456789") == std::string::npos || is_in_task(text) ||
        is_claimed("fixed", text))
      return;
    add("{} has a figure that may be one item's key: read it from the page, or declare the text `fixed`",
        quote(text));
  }

  void check_address(const grammar::Expression& address) {
    has_part(address, [&](const grammar::Expression& part) {
      if (const auto* text = part.as<grammar::TextLiteral>()) check_key(text->value);
      return false;
    });
  }

  // Every entered value has a source.
  void check_entered(const grammar::Expression& operand) {
    for (const Value& literal : flow_.literals_of(operand)) {
      const std::string text = spelling_of(literal);
      const bool has_figure = text.find_first_of("0123456789") != std::string::npos;
      if ((!has_figure && !has_letter(text)) || is_in_task(text)) continue;
      if (is_claimed("made-up", text) && has_letter(text) && !is_items(text)) continue;
      if (is_claimed("fixed", text) && (has_letter(text) || may_restate_task(text))) continue;
      add("{} is entered, but has no source: take it from a variable or the page, compute it, or declare it",
          quote(text));
    }
  }

  // A figure that the task may give in words or in another form: "one", or "1 March 2026" for "2026-03-01".
  bool may_restate_task(const std::string& figure) const {
    static const RE2 small(R"(\d{1,2}|100)");
    static const RE2 first_digits(R"((\d{2,}))");
    static const RE2 separator(R"((\d)[., ](\d))");
    std::string digits;
    std::string words = words_;
    RE2::GlobalReplace(&words, separator, R"(\1\2)");
    return RE2::FullMatch(figure, small) ||
           (RE2::PartialMatch(figure, first_digits, &digits) && words.find(digits) != std::string::npos);
  }

  bool is_items(const std::string& text) const {
    return offer_.tape.item_texts().contains(lower_ascii(text));
  }

  // An item among its like is picked by a rule.
  void check_text(const std::string& text) {
    if (text.empty() || is_in_task(text)) return;
    if (!offer_.origin.empty() && text.starts_with(offer_.origin))
      return add("{} names today's host: write resolve_url(page.url, PATH)", quote(text));
    const bool is_declared = is_claimed("fixed", text) || is_claimed("made-up", text);
    for (const auto& [name, value] : offer_.task.variables) {
      for (const std::string& spelt : spellings_in(value)) {
        const bool is_spelt = is_commonplace(spelt) ? text == spelt : has_words(text, spelt);
        if (is_spelt && !is_declared) return add("{} spells out today's value of `{}`", quote(text), name);
      }
    }
    const std::string lower = lower_ascii(text);
    const auto is_named = [&](const std::string& name) {
      return lower.find(name) != std::string::npos &&
             (is_commonplace(name) ? lower == name : has_words(lower, name)) && !is_in_task(name);
    };
    if (std::ranges::any_of(offer_.tape.item_names(), is_named))
      return add("{} names one of today's items: pick it by a rule", quote(text));
    if (!is_in_check_ && !is_declared && is_items(text))
      add("{} is the text of one entry of a list: pick that by a rule, or declare it `fixed` if no data "
          "changes it",
          quote(text));
  }

  void check_pick(const grammar::Expression& part) {
    const auto* binary = part.as<grammar::Binary>();
    if (binary != nullptr && goes_by_text(binary->op) && !binary->right->as<grammar::PatternLiteral>())
      add("`containing` also matches a longer name: write `having`, with a locator that matches whole");
    const auto is_in_page_order = [](const grammar::Expression& list) {
      return list.as<grammar::Read>() != nullptr || list.as<grammar::Each>() != nullptr;
    };
    const auto* item = part.as<grammar::IndexAccess>();
    const bool counts = item != nullptr && item->index->as<grammar::NumberLiteral>() &&
                        flow_.may_be(*item->object, is_in_page_order);
    const auto is_asked_for = [&](const codegen::Claim& claim) {
      return claim.kind == "position" && is_in_task(claim.text);
    };
    if ((counts || goes_by_position(part)) && std::ranges::none_of(offer_.claims, is_asked_for))
      add("`{}` goes by position, and `position` quotes no words of the task that ask for that",
          source_of(part.span));
  }

  // A reading holds no part of its answer. A count of none is what a branch for an empty list gives.
  void check_answer(const grammar::Expression& value) {
    const std::vector<std::string> answer = spellings_in(offer_.answer);
    for (const Value& literal : flow_.literals_of(value)) {
      const std::string text = spelling_of(literal);
      if (text.empty() || text == "0" || is_in_task(text)) continue;
      if (!literal.is(Value::Type::number) && std::ranges::count(answer, text) == 0) continue;
      add("{} is a part of today's answer: read it from the page", quote(text));
    }
  }

  const Offer& offer_;
  ValueFlow flow_;
  std::string words_;  // Those of the task that are the same in every run.
  bool is_in_check_ = false;
  bool chooses_ = true;  // False in a step that enters something into a field.
  std::vector<std::string> breaches_;
  const grammar::Visitor visitor_{[this](const grammar::Statement& statement) { return visit(statement); },
                                  [this](const grammar::Expression& part) { return visit(part); }};
};

}  // namespace

std::vector<std::string> breaches_of(const Offer& offer) {
  return RuleCheck(offer).run();
}

// The place of a cell is left to the test with moved columns, since a table may have no headings.
bool goes_by_position(const grammar::Expression& part) {
  static const RE2 cell(R"(\bt[dh][\w.-]*:(nth|first|last)-[a-z-]+)");
  static const RE2 in_css(R"(:(nth|first|last)-)");
  static const RE2 in_xpath(R"(\[\s*\d+\s*\]|\b(position|last)\()");
  if (const auto* binary = part.as<grammar::Binary>();
      binary != nullptr && binary->op == grammar::Operator::nth) {
    const auto* among = binary->left->as<grammar::Selector>();
    return binary->right->as<grammar::NumberLiteral>() != nullptr &&
           (among == nullptr || among->role.text != "cell");
  }
  const auto* selector = part.as<grammar::Selector>();
  if (selector == nullptr || (selector->by != By::css && selector->by != By::xpath))
    return part.as<grammar::EndOf>() != nullptr;
  std::string source = selector->operand->as<grammar::TextLiteral>()->value;
  RE2::GlobalReplace(&source, cell, "td");
  return RE2::PartialMatch(source, selector->by == By::css ? in_css : in_xpath);
}

// Where there are steps, a check does not steer them.
std::set<std::string> variables_followed(const LockedCode& code) {
  std::set<std::string> names;
  const auto note_statement = [&](const grammar::Statement& statement) {
    return !is_fail(statement) && !(is_check(statement) && code.acts);
  };
  const auto note_name = [&](const grammar::Expression& part) {
    if (const auto* variable = part.as<grammar::Variable>()) names.insert(variable->name);
    return true;
  };
  walk_body(code, {note_statement, note_name});
  return names;
}

}  // namespace hag::interpreter
