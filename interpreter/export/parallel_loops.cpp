// The exporter's `parallel for`. Its block becomes a function, which gives a list with the item's result or
// with nothing.
#include <fmt/format.h>

#include <algorithm>

#include "interpreter/check/loop_reach.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/export/exporter.hpp"
#include "interpreter/parallel/checkpoint.hpp"

namespace hag::interpreter {
namespace {

void end_items_in(ir::Flow& flow, bool is_in_loop) {
  for (ir::Statement& statement : flow) {
    auto* jump = std::get_if<ir::Jump>(&statement.form);
    if (jump != nullptr && jump->word == "return") jump->value = {ir::ListTerm{{jump->value}}};
    if (jump != nullptr && jump->word == "continue" && !is_in_loop) *jump = {"return", {ir::ListTerm()}};
    const auto* block = statement.as<ir::Block>();
    const bool loops = block != nullptr && (block->kind == ir::Block::Kind::for_loop ||
                                            block->kind == ir::Block::Kind::while_loop);
    ir::for_each_flow(statement, [&](ir::Flow& inner) { end_items_in(inner, is_in_loop || loops); });
  }
}

bool may_have_checkpoint(const ir::Term& options) {
  const auto* object = options.as<ir::ObjectTerm>();
  return object != nullptr ? std::ranges::count(object->fields, "checkpoint", &ir::Field::name) > 0
                           : !options.is_null();
}

}  // namespace

ir::Term Exporter::call_of(const grammar::ParallelFor& loop) {
  const Override inside(scope_, std::nullopt);
  const Override items(items_, {});
  const Override outside_each(is_in_each_, false);
  const Override names(hides_page_, hides_page_ || loop.name.text == "page");
  ir::Function function{
      fmt::format("do_{}_{}", loop.name.text, ++answers_), {loop.name.text}, flow_of(loop.block)};
  end_items_in(function.flow, false);
  // After a `fail` too, since a function with no `return` would not have the type of a list.
  if (function.flow.empty() || function.flow.back().as<ir::Jump>() == nullptr)
    append(function.flow, ir::Jump{"return", {ir::ListTerm()}});
  ir::CallTerm call{function.name, {{ir::Variable{codegen::form::given}}}};
  for (const std::string& variable : free_names_of(function.flow, {loop.name.text}).read) {
    function.parameters.push_back(variable);
    call.arguments.push_back({ir::Variable{variable}});
  }
  append(bodies_, std::move(function));
  return {std::move(call)};
}

ir::Term Exporter::term_of(const grammar::ParallelFor& loop) {
  const LoopReach reach = reach_of(loop, *module_, library_);
  if ((is_in_each_ || items_.contains("it")) && reach.outer_names.contains("it"))
    return unsupported("it (from outside a `parallel for`)");
  ir::CallTerm made{codegen::form::parallel};
  made.arguments.push_back(term(*loop.items));
  made.arguments.push_back(loop.options ? term(*loop.options) : Term());
  made.arguments.push_back(call_of(loop));
  if (!may_have_checkpoint(made.arguments[1])) return {std::move(made)};

  const std::vector<std::string>& parameters = bodies_.back().as<ir::Function>()->parameters;
  std::set<std::string> read(parameters.begin() + 1, parameters.end());
  for (const auto& [module, name] : reach.globals) {
    if (name != "it" && name != "page") read.emplace(name);
  }
  for (const ir::Input& input : imported_.recording.inputs) {
    if (input.is_secret) read.erase(input.name);
  }
  ir::ObjectTerm variables;
  for (const std::string& name : read) variables.fields.push_back({name, {ir::Variable{name}}});
  made.arguments.insert(made.arguments.end(),
                        {Term{Value(digest_of(reach.code))}, Term{std::move(variables)}});
  return {std::move(made)};
}

}  // namespace hag::interpreter
