#include "interpreter/check/only_reads.hpp"

#include "grammar/walk.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::interpreter {
namespace {

class EffectFinder {
 public:
  EffectFinder(const Module& module, const stdlib::Library& library, std::set<const grammar::Function*>& seen)
      : module_(module), library_(library), seen_(seen) {}

  template <class Code>
  bool finds_in(const Code& code) {
    const auto goes_on = [this](const auto& part) { return !(has_found_ = has_found_ || is_effect(part)); };
    grammar::walk(code, {.statement = goes_on, .expression = goes_on});
    return has_found_;
  }

 private:
  bool is_effect(const grammar::Statement& statement) {
    if (const auto* let = statement.as<grammar::Let>()) own_.insert(let->name.text);
    if (const auto* change = statement.as<grammar::Assignment>()) return !own_.contains(change->name.text);
    if (const auto* step = statement.as<grammar::StepStatement>())
      return !has_trait(step->step->verb, Trait::fails);
    return statement.as<grammar::Session>() || statement.as<grammar::Context>() ||
           statement.as<grammar::CleanUp>();
  }

  bool is_effect(const grammar::Expression& part) {
    if (const auto* call = part.as<grammar::Call>()) return has_effect(call->function.text);
    return part.as<grammar::JavaScript>() != nullptr || part.as<grammar::AiStep>() != nullptr ||
           part.as<grammar::Awaited>() != nullptr || part.as<grammar::EveryPage>() != nullptr ||
           part.as<grammar::ParallelFor>() != nullptr;
  }

  bool has_effect(const std::string& name) {
    const auto found = module_.functions.find(name);
    if (found == module_.functions.end()) {
      const stdlib::Builtin* builtin = library_.find(name);
      return builtin == nullptr || builtin->may_change_page() ||
             builtin->effect == stdlib::Builtin::Effect::writes;
    }
    const grammar::Function& function = *found->second.declaration;
    if (!seen_.insert(&function).second) return false;
    EffectFinder inner(*found->second.module, library_, seen_);
    for (const grammar::TypeField& parameter : function.parameters) {
      if (parameter.fallback && inner.finds_in(*parameter.fallback)) return true;
      inner.own_.insert(parameter.name.text);
    }
    return std::ranges::any_of(function.block.statements,
                               [&](const grammar::Statement& one) { return inner.finds_in(one); });
  }

  const Module& module_;
  const stdlib::Library& library_;
  std::set<const grammar::Function*>& seen_;
  std::set<std::string_view> own_;
  bool has_found_ = false;
};

}  // namespace

bool only_reads(const grammar::Expression& code, const Module& module, const stdlib::Library& library) {
  std::set<const grammar::Function*> seen;
  return !EffectFinder(module, library, seen).finds_in(code);
}

}  // namespace hag::interpreter
