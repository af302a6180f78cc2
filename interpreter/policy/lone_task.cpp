#include "interpreter/policy/lone_task.hpp"

#include "interpreter/author/value_flow.hpp"
#include "interpreter/author/workbench.hpp"
#include "interpreter/eval/servers.hpp"
#include "interpreter/eval/stack.hpp"
#include "interpreter/policy/lock_runner.hpp"
#include "interpreter/policy/recorded_step.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/builtins.hpp"

namespace hag::interpreter {
namespace {

bool returns_early(const LockedCode& code) {
  bool is_found = false;
  walk_body(code, {[&](const grammar::Statement& statement) {
              is_found = is_found ||
                         (statement.as<grammar::Return>() && &statement != &code.block->statements.back());
              return true;
            }});
  return is_found;
}

}  // namespace

Result<LoneResult> run_lone_task(Page& page, LoneTask lone) {
  agent::Task& task = lone.task;
  if (!lone.wants_body && !(task.acts() && page.context().observer))
    return LoneResult{HAG_TRY(lone.agent.run(page, task)).answer};

  Program program = load_hosted("task", "", stdlib::library(), {}).value();
  Module& script = *program.modules.back();
  script.lock = std::make_shared<Lock>(script, codegen::LockEntries());
  const PageOptions& options = page.options();
  Redactor redactor(options.secrets);
  for (const std::string& name : secret_names(options.secrets))
    redactor.declared(name, reveal(options.secrets, stand_in(name)).as_text());
  for (auto& variable : task.variables) variable.second = redactor.noticed(std::move(variable.second));
  Servers no_servers({}, options.secrets, options.cancellation);
  const Host host{.library = stdlib::library(),
                  .redactor = redactor,
                  .agent = lone.agent,
                  .servers = &no_servers,
                  .new_lock_policy = new_lock_runner,
                  .allowed_hosts = std::move(lone.allowed_hosts),
                  .named_hosts = task.named_hosts,
                  .page_options = options};
  const BorrowedStack stack;
  Evaluator evaluator(program, host, {});
  evaluator.borrow_page(page);

  Workbench bench(evaluator, {}, task);
  task.author = &bench;
  LoneResult result;
  HAG_TRY(record_as_one(evaluator, task, [&]() -> Result<LockEntry> {
    result.answer = HAG_TRY(lone.agent.run(page, task)).answer;
    return bench.entry();
  }));
  const LockEntry& entry = bench.entry();
  result.body = codegen::source_of(entry.body);
  const LockedCode& code = *script.lock->code(result.body, host.library).value();
  result.gives_answer = code.answers;
  result.returns_early = returns_early(code);
  result.needs_model = entry.needs_model;
  result.flow = flow_of_step(evaluator, task, entry, task.uses_answer);
  return result;
}

}  // namespace hag::interpreter
