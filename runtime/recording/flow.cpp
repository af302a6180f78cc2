#include "runtime/recording/flow.hpp"

namespace hag::recording {
namespace {

struct VariableFinder {
  std::set<std::string> names;

  template <class Item>
  void each(const std::vector<Item>& items) {
    for (const Item& item : items) (*this)(item);
  }

  void operator()(const Statement& statement) { std::visit(*this, statement.form); }
  void operator()(std::monostate /*comment*/) {}
  void operator()(const Fail& /*fail*/) {}
  void operator()(const AiStep& step) { (*this)(step.instruction); }
  void operator()(const ToolCall& call) { each(call.arguments); }
  void operator()(const Act& act) {
    each(act.operands);
    (*this)(act.with);
  }

  void operator()(const Term& term) { std::visit(*this, term.form); }
  void operator()(const Value& /*constant*/) {}
  void operator()(const Variable& variable) { names.insert(variable.name); }
  void operator()(const ListTerm& list) { each(list.items); }
  void operator()(const ObjectTerm& object) { each(object.fields); }
  void operator()(const Field& field) { (*this)(field.value); }
  void operator()(const LocatorTerm& locator) {
    each(locator.text);
    each(locator.parts);
  }
  void operator()(const Interpolation& text) {
    for (const auto& piece : text.pieces) {
      if (const auto* variable = std::get_if<Variable>(&piece)) (*this)(*variable);
    }
  }
};

}  // namespace

Act act_of(const Step& step, const std::vector<Known>& known) {
  Act act{.verb = step.verb, .within = step.options.within};
  for (const Value& operand : step.operands) act.operands.push_back(term_of(operand, known));
  for (const auto& [name, value] : step.options.with) act.with.fields.push_back({name, term_of(value)});
  return act;
}

std::set<std::string> variables_in(const Flow& flow) {
  VariableFinder finder;
  finder.each(flow);
  return std::move(finder.names);
}

}  // namespace hag::recording
