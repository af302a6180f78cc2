#include "interpreter/policy/recorded_step.hpp"

#include <fmt/format.h>

#include "interpreter/export/exporter.hpp"
#include "interpreter/lock/model_calls.hpp"
#include "interpreter/lock/placeholders.hpp"
#include "interpreter/policy/entry_writer.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::interpreter {
namespace {

// A lock asks a model about values that its body was not made for. A recording can only stop.
ir::Statement only_for(const std::string& name, const Value& value) {
  const ir::Term differs{ir::Operation{"!=", {ir::Term{ir::Variable{name}}, ir::term_of(value)}}};
  const ir::Statement stop{ir::Fail{fmt::format(
      "this recording is only for the value that `{}` had, since its steps do not follow it", name)}};
  return {ir::If{{ir::If::Branch{differs, {stop}}}}};
}

}  // namespace

ir::Flow flow_of_step(const Evaluator& evaluator, const agent::Task& task, const LockEntry& entry,
                      bool outputs_answer) {
  const Host& host = evaluator.host();
  const Module& script = evaluator.module();
  if (!entry.needs_model.empty()) {
    std::vector<ir::Known> known;
    for (const auto& [name, value] : with_secrets(task.variables, host.secrets()))
      known.push_back({name, conceal_value(host.secrets(), value), value.is_secret()});
    const ir::Term instruction = ir::term_of(conceal(host.secrets(), task.instruction), known);
    return {{ir::AiStep{task.verb, instruction, outputs_answer}, "Needs a model: " + entry.needs_model}};
  }
  const LockedCode& code = *script.lock->code(codegen::source_of(entry.body), host.library).value();
  ir::Flow flow;
  for (const auto& [name, value] : pinned_variables(task, code)) {
    if (!value.is_secret()) flow.push_back(only_for(name, value));
  }
  std::ranges::move(Exporter(evaluator.program(), host.library)
                        .flow_of_body(script, code, entry.body, task.variables, task.scope, outputs_answer),
                    std::back_inserter(flow));
  return flow;
}

Result<void> record_as_one(Evaluator& evaluator, const agent::Task& task,
                           const std::function<Result<LockEntry>()>& work) {
  // A step with neither a model nor a lock's entry can only fail, and needs no browser for that.
  const auto& lock = evaluator.module().lock;
  const bool can_run = evaluator.page_in_use() != nullptr || can_ask_model(evaluator.host()) ||
                       (lock && !lock->entries().empty());
  Page* page = task.acts() && can_run ? HAG_TRY(evaluator.page({})) : nullptr;
  const auto observer = page != nullptr ? page->context().observer : nullptr;
  if (observer) observer->before_ai_step();
  const Result<LockEntry> entry = work();
  if (observer && !entry) observer->after_ai_step(nullptr);
  if (!entry) return tl::unexpected(entry.error());
  if (!observer) return {};

  const Secrets& secrets = evaluator.host().secrets();
  ir::Block block{.kind = ir::Block::Kind::task, .head = {Value(task.instruction)}};
  for (const auto& [name, value] : task.variables) {
    if (!(value.is_secret() && reveal(secrets, stand_in(name)) == value))
      block.flow.push_back({ir::Let{name, ir::term_of(value)}});
  }
  ir::Recording step;
  // The script's actions, which can stand only at the top level.
  for (ir::Statement& statement : flow_of_step(evaluator, task, *entry, false))
    (statement.as<ir::Function>() != nullptr ? step.flow : block.flow).push_back(std::move(statement));
  const bool is_bare = !entry->needs_model.empty() && block.flow.size() == 1;
  step.flow.push_back(is_bare ? std::move(block.flow.front()) : ir::Statement{std::move(block)});
  observer->after_ai_step(&step);
  return {};
}

}  // namespace hag::interpreter
