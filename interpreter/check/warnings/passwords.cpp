// Warns of passwords that are written into a script.
#include <re2/re2.h>

#include <algorithm>

#include "interpreter/check/scopes.hpp"
#include "interpreter/check/warnings/rules.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/secrets/names.hpp"

namespace hag::interpreter {
namespace {

// `admin_password` does, and `password_field` does not.
bool names_password(const std::string& name) {
  static const RE2 ending(secret_words(Suspicion::sure) + R"([\d\W_]*$)");
  return RE2::PartialMatch(name, ending);
}

bool describes_password_field(const std::string& text) {
  static const RE2 other_field(R"((?i)hint|e-?mail|user ?name|search|length|question|(key|token) name)");
  return looks_secret(text, Suspicion::sure) && !RE2::PartialMatch(text, other_field);
}

// Of the element itself, not of what it is in or beside.
bool finds_password_field(const grammar::Expression& locator) {
  if (const auto* group = locator.as<grammar::Parenthesized>()) return finds_password_field(*group->inner);
  if (const auto* end = locator.as<grammar::EndOf>()) return finds_password_field(*end->locator);
  if (const auto* binary = locator.as<grammar::Binary>()) {
    return finds_password_field(*binary->left) ||
           (binary->op == grammar::Operator::either && finds_password_field(*binary->right));
  }
  if (const auto* variable = locator.as<grammar::Variable>()) return describes_password_field(variable->name);
  const auto* selector = locator.as<grammar::Selector>();
  if (selector == nullptr || !selector->operand) return false;
  if (!selector->role.text.empty() && selector->role.text != "textbox") return false;
  if (const auto* pattern = selector->operand->as<grammar::PatternLiteral>())
    return describes_password_field(pattern->source);
  const auto* literal = selector->operand->as<grammar::TextLiteral>();
  static const RE2 abbreviated(R"((?i)[#.='"]((user|login|new|old)[_-]?)?(pass|pw)['"\]]*$)");
  return literal != nullptr &&
         (describes_password_field(literal->value) ||
          (selector->by == grammar::Selector::By::css && RE2::PartialMatch(literal->value, abbreviated)));
}

bool is_written_out(const grammar::Expression& value) {
  const auto* literal = value.as<grammar::TextLiteral>();
  return literal != nullptr && literal->value.find_first_not_of(" \t\r\n") != std::string::npos;
}

// Such as "#password" or "/reset-password", which lead to one.
bool is_selector_or_path(const grammar::Expression& value) {
  static const RE2 form(R"(^([#./]|https?://|\w*[\[#])[^\s!]*(?i:pass|pwd)[a-zA-Z_./'"\]-]*$)");
  return RE2::PartialMatch(value.as<grammar::TextLiteral>()->value, form);
}

// Whether the pattern is in one of the stretches between a text's `${…}`.
bool is_in_text(const grammar::Expression& text, const RE2& pattern) {
  const auto has_it = [&](const std::string& stretch) { return RE2::PartialMatch(stretch, pattern); };
  if (const auto* literal = text.as<grammar::TextLiteral>()) return has_it(literal->value);
  const auto* joined = text.as<grammar::Interpolation>();
  return joined != nullptr && std::ranges::any_of(joined->texts, has_it);
}

class PasswordRule {
 public:
  explicit PasswordRule(Findings& findings) : findings_(findings) {}

  bool visit(const grammar::Statement& statement) {
    if (const auto* step = statement.as<grammar::StepStatement>()) check_step(*step);
    if (const auto* let = statement.as<grammar::Let>()) note_value(let->name, let->value);
    if (const auto* change = statement.as<grammar::Assignment>(); change != nullptr && !change->part)
      note_value(change->name, change->value);
    if (const auto* param = statement.as<grammar::Param>()) note_value(param->name, param->fallback);
    if (const auto* function = statement.as<grammar::Function>()) {
      for (const grammar::TypeField& parameter : function->parameters)
        heads_.emplace(&function->block, parameter.name.text);
    }
    if (const auto* loop = statement.as<grammar::For>()) heads_.emplace(&loop->block, loop->name.text);
    return true;
  }

  bool visit(const grammar::Block& block) {
    const Scopes<const grammar::Expression*>::Block scope(values_);
    for (auto [head, end] = heads_.equal_range(&block); head != end; ++head)
      values_.declare(head->second, nullptr);
    for (const grammar::Statement& statement : block.statements) grammar::walk(statement, visitor());
    return false;
  }

  grammar::Visitor visitor() {
    const auto each = [this](const auto& node) { return visit(node); };
    return {each, each, each};
  }

  bool visit(const grammar::Expression& part) {
    static const RE2 in_address(R"(^\s*\w+://[^/?#:\s]*:[^/?#@\s]+@)");
    // After the word comes something that is in quotes, or has both letters and digits.
    static const RE2 in_sentence(
        R"((?i)\bpass(word|code|phrase)( is|:| =)?\s+(["']\S+["']|\S*(\pL\S*\d|\d\S*\pL)))");
    static const RE2 in_query(R"((?i)[?&](api_?key|access_token|client_secret|password)=[^&#\s]{6})");
    if (is_in_text(part, in_address) || is_in_text(part, in_query)) warn(part);
    const auto* step = part.as<grammar::AiStep>();
    if (step != nullptr && step->instruction && is_in_text(*step->instruction, in_sentence))
      warn(*step->instruction);
    if (const auto* object = part.as<grammar::ObjectLiteral>()) {
      for (const auto& field : object->fields) check_named(field.name, field.value);
    }
    if (const auto* call = part.as<grammar::Call>()) check_arguments(*call);
    if (const auto* loop = part.as<grammar::ParallelFor>()) heads_.emplace(&loop->block, loop->name.text);
    return true;
  }

 private:
  void warn(const grammar::Expression& literal) {
    if (!warned_.insert(&literal).second) return;
    findings_.add(
        "literal-password", literal.span, "a password or a key is written in the script",
        "declare `secret password` and use that name, which keeps the value out of logs and from models");
  }

  void check_named(const grammar::Name& name, const grammar::Child& value) {
    if (value && is_written_out(*value) && names_password(name.text) && !is_selector_or_path(*value))
      warn(*value);
  }

  void note_value(const grammar::Name& name, const grammar::Child& value) {
    check_named(name, value);
    values_.declare(name.text, value ? &origin_of(*value) : nullptr);
  }

  // What a variable was last given, in the order of the text.
  const grammar::Expression& origin_of(const grammar::Expression& value) {
    const auto* variable = value.as<grammar::Variable>();
    const auto* found = variable != nullptr ? values_.find(variable->name) : nullptr;
    return found != nullptr && *found != nullptr ? **found : value;
  }

  void check_arguments(const grammar::Call& call) {
    const auto function = findings_.module.functions.find(call.function.text);
    if (function == findings_.module.functions.end()) return;
    for (size_t at = 0; at < call.arguments.size(); ++at)
      check_named(function->second.declaration->parameters.at(at).name, call.arguments[at]);
  }

  void check_step(const grammar::StepStatement& step) {
    const std::string_view verb = step.step->verb;
    const grammar::Expression* target = nullptr;
    if (const auto at = operand_index(verb, OperandRole::target)) target = step.operands[*at].get();
    if (const auto text = operand_index(verb, OperandRole::text)) {
      if (target != nullptr) focused_ = target;
      const grammar::Expression& entered = *step.operands[*text];
      const grammar::Expression& origin = origin_of(entered);
      const bool is_literal = is_written_out(origin) || origin.as<grammar::NumberLiteral>() != nullptr;
      if (focused_ != nullptr && is_literal && !warned_.contains(&origin) &&
          (finds_password_field(*focused_) || finds_password_field(origin_of(*focused_))))
        warn(entered);
    } else {
      focused_ =
          has_trait(verb, Trait::takes_focus) && !has_trait(verb, Trait::strikes_keys) ? target : nullptr;
    }
  }

  Findings& findings_;
  Scopes<const grammar::Expression*> values_;
  std::multimap<const grammar::Block*, std::string_view> heads_;  // The names that a block starts with.
  std::set<const grammar::Expression*> warned_;
  const grammar::Expression* focused_ = nullptr;  // The locator to which the last step gave the focus.
};

}  // namespace

void warn_of_passwords(Findings& findings) {
  PasswordRule rule(findings);
  findings.walk(rule.visitor());
}

}  // namespace hag::interpreter
