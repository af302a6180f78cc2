#include "interpreter/check/locked_code.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "grammar/characters.hpp"
#include "grammar/parse.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/checker.hpp"
#include "interpreter/check/lock_anchors.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::interpreter {
namespace {

// `retry` would repeat an effect, and `try` would pass over a check that failed.
bool is_lockable(const grammar::Statement& statement) {
  if (const auto* step = statement.as<grammar::StepStatement>())
    return has_trait(step->step->verb, Trait::lockable) && !(step->options && is_check(statement));
  return statement.as<grammar::ExpressionStatement>() || statement.as<grammar::Let>() ||
         statement.as<grammar::Assignment>() || statement.as<grammar::If>() || statement.as<grammar::For>() ||
         statement.as<grammar::While>() || statement.as<grammar::Break>() ||
         statement.as<grammar::Continue>() || statement.as<grammar::Return>();
}

// Notes what the code uses, and the first thing in it that a lock may not have.
class CodeSurvey {
 public:
  CodeSurvey(LockedCode& code, const Module& script, const stdlib::Library& library)
      : code_(code), source_(code.module.source()), script_(script), library_(library) {}

  std::optional<Diagnostic> run(const grammar::Block& block) {
    const grammar::Visitor visitor{[this](const grammar::Statement& one) { return visit(one); },
                                   [this](const grammar::Expression& one) { return visit(one); },
                                   [this](const grammar::Block& one) { return visit(one); }};
    visit(block);
    for (const grammar::Statement& statement : block.statements) grammar::walk(statement, visitor);
    // Trying one piece after another against a page would spell out a secret that it shows.
    if ((has_loop_ || code_.has_list_operation) && computed_part_)
      forbid(*computed_part_, "`containing` with a computed text, in a body that loops");
    code_.names.erase("it");
    code_.names.erase("page");
    std::ranges::set_difference(code_.names, declared_,
                                std::inserter(code_.free_names, code_.free_names.end()));
    return problem_;
  }

  // The checker cannot know a step's tools, so it is left to the run to find one missing.
  bool is_about_a_name_called(const Diagnostic& problem) const {
    return called_.contains(problem.span.begin);
  }

 private:
  void forbid(grammar::Span span, std::string_view what) {
    if (problem_) return;
    problem_ = {fmt::format("a lock may do only what a model may, and cannot use {}", what),
                code_.module.script.source,
                span,
                {"put that in the script itself, or in an `action`"}};
  }

  void forbid_word(grammar::Span span) {
    forbid(span, fmt::format("`{}`", grammar::leading_word(source_.slice(span))));
  }

  bool visit(const grammar::Block& block) {
    for (size_t at = 1; at < block.statements.size(); ++at) {
      const auto* step = block.statements[at - 1].as<grammar::StepStatement>();
      if (step != nullptr && is_check(block.statements[at])) code_.checked_steps.insert(step);
    }
    return true;
  }

  bool visit(const grammar::Statement& statement) {
    if (!is_lockable(statement)) forbid_word(statement.span);
    if (const auto* let = statement.as<grammar::Let>()) declared_.insert(let->name.text);
    if (const auto* assignment = statement.as<grammar::Assignment>()) {
      code_.names.insert(assignment->name.text);
      // The review follows values from name to name, and not into their parts.
      if (assignment->part) forbid(assignment->part->span, "an assignment to a field or an item");
    }
    if (const auto* loop = statement.as<grammar::For>()) declared_.insert(loop->name.text);
    if (const auto* given = statement.as<grammar::Return>(); given && given->value) code_.answers = true;
    has_loop_ = has_loop_ || statement.as<grammar::For>() || statement.as<grammar::While>();
    const auto* step = statement.as<grammar::StepStatement>();
    if (step == nullptr || has_trait(step->step->verb, Trait::script_only)) return true;
    code_.acts = true;
    const auto line = static_cast<size_t>(source_.position(statement.span.end).line - 1);
    for (const size_t at : locator_operands(step->step->verb)) {
      const size_t rank = ranks_[line]++;
      if (step->operands[at]) code_.slots[step->operands[at].get()] = {line, rank};
    }
    return true;
  }

  bool visit(const grammar::Expression& part) {
    using By = grammar::Selector::By;
    if (const auto* variable = part.as<grammar::Variable>()) code_.names.insert(variable->name);
    if (part.as<grammar::JavaScript>() || part.as<grammar::Awaited>() || part.as<grammar::AiStep>() ||
        part.as<grammar::ParallelFor>())
      forbid_word(part.span);
    code_.has_list_operation = code_.has_list_operation || part.as<grammar::ListOperation>();
    code_.acts = code_.acts || part.as<grammar::EveryPage>();
    // A body is tested on copies of the page, which are not scrolled as it was.
    if (const auto* test = part.as<grammar::StateTest>();
        test && test->state == grammar::StateTest::State::in_viewport)
      forbid(part.span, "`is in viewport`");
    // In a selector, a page's text would be read as syntax.
    if (const auto* selector = part.as<grammar::Selector>();
        selector && (selector->by == By::css || selector->by == By::xpath) &&
        !selector->operand->as<grammar::TextLiteral>())
      forbid(part.span, "a selector that is not a literal");
    if (const auto* binary = part.as<grammar::Binary>(); binary && goes_by_text(binary->op) &&
                                                         !binary->right->as<grammar::TextLiteral>() &&
                                                         !binary->right->as<grammar::PatternLiteral>())
      computed_part_ = part.span;
    if (const auto* call = part.as<grammar::Call>()) visit(call->function);
    return true;
  }

  void visit(const grammar::Name& function) {
    called_.insert(function.span.begin);
    const stdlib::Builtin* builtin =
        script_.functions.contains(function.text) ? nullptr : library_.find(function.text);
    if (builtin == nullptr) code_.tools.insert(function.text);
    if (builtin != nullptr && !interpreter::is_lockable(*builtin)) forbid_word(function.span);
  }

  LockedCode& code_;
  const grammar::Source& source_;
  const Module& script_;
  const stdlib::Library& library_;
  std::optional<Diagnostic> problem_;
  std::set<std::string> declared_;
  std::set<std::uint32_t> called_;  // Where the names of functions begin.
  std::map<size_t, size_t> ranks_;  // Of the next locator, by line.
  bool has_loop_ = false;
  std::optional<grammar::Span> computed_part_;
};

// Makes the statements the body of an AI step, which is how the checker must see them.
const grammar::Block* as_body(grammar::Script& script) {
  grammar::AiStep step{.verb = grammar::AiStep::Verb::ai, .body = std::make_unique<grammar::Block>()};
  step.body->statements = std::exchange(script.statements, {});
  const grammar::Block* block = step.body.get();
  auto whole = std::make_unique<grammar::Expression>(grammar::Expression{{}, std::move(step)});
  script.statements.push_back({{}, grammar::ExpressionStatement{std::move(whole)}});
  return block;
}

}  // namespace

const grammar::Expression& LockedCode::expression() const {
  return *block->statements.front().as<grammar::Return>()->value;
}

Value LockedCode::fingerprint_in(const codegen::LockBody& body, const grammar::Expression& locator) const {
  const auto slot = slots.find(&locator);
  if (slot == slots.end()) return nullptr;
  const std::vector<Value>& fingerprints = body.at(slot->second.line).fingerprints;
  return slot->second.rank < fingerprints.size() ? fingerprints[slot->second.rank] : Value();
}

void LockedCode::set_fingerprint(codegen::LockBody& body, const grammar::Expression& locator,
                                 Value fingerprint) const {
  const auto [line, rank] = slots.at(&locator);
  std::vector<Value>& fingerprints = body.at(line).fingerprints;
  fingerprints.resize(std::max(fingerprints.size(), rank + 1));
  fingerprints[rank] = std::move(fingerprint);
}

bool is_check(const grammar::Statement& statement) {
  const auto* step = statement.as<grammar::StepStatement>();
  return step != nullptr && has_trait(step->step->verb, Trait::checks);
}

bool is_locator_form(const grammar::Expression& expression) {
  if (const auto* group = expression.as<grammar::Parenthesized>()) return is_locator_form(*group->inner);
  const auto* binary = expression.as<grammar::Binary>();
  return expression.as<grammar::Selector>() || expression.as<grammar::EndOf>() ||
         (binary != nullptr && binary->op >= grammar::Operator::either);
}

// A pattern that is made from a page's text would read that text as syntax.
bool is_lockable(const stdlib::Builtin& builtin) {
  return builtin.returns.type != Value::Type::pattern &&
         (builtin.reach == stdlib::Builtin::Reach::nothing ||
          builtin.effect == stdlib::Builtin::Effect::describes);
}

tl::expected<std::unique_ptr<LockedCode>, Diagnostic> read_locked_code(const std::string& source,
                                                                       const Module& script,
                                                                       const stdlib::Library& library) {
  const auto text = std::make_shared<const grammar::Source>(script.source().name(), source);
  if (source.size() > max_body_bytes) return tl::unexpected(Diagnostic{"this body is over 1 MB", text});
  auto code = std::make_unique<LockedCode>();
  Module& module = code->module;
  module.script = HAG_TRY(grammar::parse(text));
  code->block = as_body(module.script);
  CodeSurvey survey(*code, script, library);
  if (std::optional<Diagnostic> problem = survey.run(*code->block))
    return tl::unexpected(std::move(*problem));

  module.inherited_names.assign(code->names.begin(), code->names.end());
  module.inherited_names.emplace_back("it");
  Diagnostics problems;
  check_module(module, library, problems);
  std::erase_if(problems, [&](const Diagnostic& problem) { return survey.is_about_a_name_called(problem); });
  if (!problems.empty()) return tl::unexpected(std::move(problems.front()));
  if (module.turns_pages) {
    code->paging =
        load_hosted("lock", "for _ in every page of role row by role link {}", library, {}).value();
    module.paging = code->paging.main().paging;
  }
  return code;
}

}  // namespace hag::interpreter
