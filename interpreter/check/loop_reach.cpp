#include "interpreter/check/loop_reach.hpp"

#include <fmt/format.h>

#include "grammar/format.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/scopes.hpp"

namespace hag::interpreter {
namespace {

class ReachFinder {
 public:
  ReachFinder(const Module& module, const stdlib::Library& library)
      : home_(module), library_(library), module_(&module) {}

  LoopReach find(const grammar::ParallelFor& loop) && {
    add_code({loop.name.text}, loop.block);
    // The list grows as the functions in it call others.
    for (size_t next = 0; next < calls_.size();) {
      call_ = calls_[next++];
      module_ = call_->function.module;
      std::vector<std::string_view> parameters;
      for (const grammar::TypeField& parameter : call_->function.declaration->parameters) {
        if (parameter.fallback) add_default(parameters, *parameter.fallback);
        parameters.push_back(parameter.name.text);
      }
      add_code(parameters, call_->function.declaration->block);
    }
    return std::move(reach_);
  }

 private:
  struct Reached {
    Declared<grammar::Function> function;
    grammar::Span from;  // The place in the block that leads to it.
  };

  void add_code(const std::vector<std::string_view>& parameters, const grammar::Block& block) {
    reach_.code += fmt::format("({}) {}\n", fmt::join(parameters, ", "), on_one_line(module_->script, block));
    visit_with(parameters, block);
  }

  void add_default(const std::vector<std::string_view>& earlier, const grammar::Expression& fallback) {
    reach_.code += fmt::format("= {}\n", on_one_line(module_->script, fallback));
    const Scopes<bool>::Block scope(names_);
    for (const std::string_view name : earlier) names_.declare(name, true);
    grammar::walk(fallback, visitor_);
  }

  bool visit_with(const std::vector<std::string_view>& names, const grammar::Block& block) {
    const Scopes<bool>::Block scope(names_);
    for (const std::string_view name : names) names_.declare(name, true);
    for (const grammar::Statement& statement : block.statements) grammar::walk(statement, visitor_);
    return false;
  }

  void follow(const grammar::Child& part) {
    if (part) grammar::walk(*part, visitor_);
  }

  void forbid(grammar::Span span, const std::string& what, std::string hint) {
    Diagnostic problem{"a `parallel for` cannot " + what, home_.script.source, call_ ? call_->from : span};
    if (call_) {
      problem.hints.push_back(fmt::format("`{}` does so, at {}:{}", call_->function.declaration->name.text,
                                          module_->source().name(),
                                          module_->source().position(span.begin).line));
    }
    problem.hints.push_back(std::move(hint));
    reach_.problems.push_back(std::move(problem));
  }

  void call(const Declared<grammar::Function>& function, grammar::Span span) {
    if (!library_.modules.contains(function.module->source().name()) &&
        called_.insert(function.declaration).second)
      calls_.push_back({function, call_ ? call_->from : span});
  }

  void note_change(const grammar::Name& name) {
    if (names_.find(name.text) != nullptr) return;
    forbid(name.span, fmt::format("change `{}`, which is outside it", name.text),
           "`return` a value from each item; the loop gives the list of them");
  }

  bool visit(const grammar::Statement& statement) {
    if (const auto* let = statement.as<grammar::Let>()) {
      follow(let->value);
      follow(statement.within);
      names_.declare(let->name.text, true);
      return false;
    }
    if (const auto* loop = statement.as<grammar::For>()) {
      follow(loop->items);
      return visit_with({loop->name.text}, loop->block);
    }
    if (const auto* attempt = statement.as<grammar::Try>()) {
      visit_with({}, attempt->block);
      if (attempt->finally) visit_with({}, *attempt->finally);
      return visit_with({attempt->error.text}, attempt->handler);
    }
    if (const auto* change = statement.as<grammar::Assignment>()) note_change(change->name);
    if (const auto* context = statement.as<grammar::Context>()) {
      forbid({statement.span.begin, context->name->span.end}, "have a `context`",
             "put the loop inside the `context`; each worker is then that user");
    }
    if (const auto* session = statement.as<grammar::Session>()) {
      forbid({statement.span.begin, session->name->span.end}, "have a `session`",
             "sign in before the loop; each worker is then signed in too");
    }
    return true;
  }

  void note_read(std::string_view name) {
    if (names_.find(name) != nullptr) return;
    if (call_) {
      reach_.globals.emplace(module_->top_level(), name);
    } else {
      reach_.outer_names.insert(name);
    }
  }

  // A model or a lock may call any action.
  void note_ai_step(const grammar::AiStep& step) {
    reach_.has_ai_step = true;
    for (const Module* module : {&home_, module_}) {
      for (const auto& [name, function] : module->functions) {
        if (function.declaration->is_action && step.verb == grammar::AiStep::Verb::ai)
          call(function, step.head);
      }
    }
  }

  bool visit(const grammar::Expression& part) {
    if (const auto* loop = part.as<grammar::ParallelFor>()) {
      forbid({part.span.begin, loop->name.span.end}, "run inside another",
             "make the inner one a plain `for`");
      return false;
    }
    if (const auto* variable = part.as<grammar::Variable>()) note_read(variable->name);
    if (const auto* step = part.as<grammar::AiStep>()) note_ai_step(*step);
    if (const auto* named = part.as<grammar::Call>()) {
      const auto found = module_->functions.find(named->function.text);
      if (found != module_->functions.end()) call(found->second, named->function.span);
    }
    return true;
  }

  const Module& home_;
  const stdlib::Library& library_;
  const Module* module_;         // Of the code that is being walked.
  std::optional<Reached> call_;  // Nothing while that is the block.
  std::vector<Reached> calls_;
  std::set<const grammar::Function*> called_;
  Scopes<bool> names_;
  LoopReach reach_;
  const grammar::Visitor visitor_{[this](const grammar::Statement& statement) { return visit(statement); },
                                  [this](const grammar::Expression& part) { return visit(part); },
                                  [this](const grammar::Block& block) { return visit_with({}, block); }};
};

}  // namespace

LoopReach reach_of(const grammar::ParallelFor& loop, const Module& module, const stdlib::Library& library) {
  return ReachFinder(module, library).find(loop);
}

}  // namespace hag::interpreter
