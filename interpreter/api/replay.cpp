#include "interpreter/api/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/json.hpp>

#include "interpreter/check/names.hpp"
#include "interpreter/eval/servers.hpp"
#include "interpreter/eval/stack.hpp"
#include "interpreter/lock/recorded_script.hpp"
#include "interpreter/policy/lock_runner.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/builtins.hpp"

namespace hag::library {
namespace {

void leave_out_opening(ir::Flow& flow) {
  const auto* first = flow.empty() ? nullptr : flow.front().as<ir::Act>();
  if (first != nullptr && operand_index(first->verb, OperandRole::address) &&
      !has_trait(first->verb, Trait::opens_tab))
    flow.erase(flow.begin());
}

// A program may give a variable or an action a name that a script cannot have, such as "first name" or "try".
std::string script_name(const std::string& name) {
  return name.find('.') == std::string::npos ? interpreter::as_name(name) : name;
}

// Gives a flow the names that a script can have, and notes what it declares and calls.
class FlowSurvey {
 public:
  explicit FlowSurvey(ir::Flow& flow) { visit(flow); }

  Result<void> check(const std::set<std::string>& tools) const {
    if (has_tests_) {
      return usage_error("this recording has tests, which replay() does not run",
                         {"each needs a page of its own, so run it with `hag replay`"});
    }
    for (const std::string& name : called_) {
      if (functions_.contains(name) || tools.contains(name) || stdlib::library().find(name) != nullptr)
        continue;
      return usage_error(fmt::format("this recording uses `{}`, which the agent does not have", name),
                         {"if it is an action or a server's tool, add it first"});
    }
    return {};
  }

 private:
  void visit(ir::Flow& flow) {
    for (ir::Statement& statement : flow) {
      const auto* block = statement.as<ir::Block>();
      has_tests_ = has_tests_ || (block != nullptr && block->kind == ir::Block::Kind::test);
      if (const auto* function = statement.as<ir::Function>()) functions_.insert(function->name);
      if (auto* call = std::get_if<ir::CallTerm>(&statement.form)) visit(*call);
      ir::for_each_term(statement, [this](ir::Term& term) { visit(term); });
      ir::for_each_flow(statement, [this](ir::Flow& inner) { visit(inner); });
    }
  }

  void visit(ir::Term& term) {
    if (auto* call = std::get_if<ir::CallTerm>(&term.form)) visit(*call);
    if (auto* variable = std::get_if<ir::Variable>(&term.form)) visit(*variable);
    if (auto* text = std::get_if<ir::Interpolation>(&term.form)) {
      for (auto& piece : text->pieces) {
        if (auto* variable = std::get_if<ir::Variable>(&piece)) visit(*variable);
      }
    }
    ir::for_each_child(term, [this](ir::Term& child) { visit(child); });
  }

  void visit(ir::CallTerm& call) {
    call.name = script_name(call.name);
    called_.insert(call.name);
  }

  static void visit(ir::Variable& variable) { variable.name = interpreter::as_name(variable.name); }

  std::set<std::string> functions_;
  std::set<std::string> called_;
  bool has_tests_ = false;
};

// The values that the caller and the page have for the inputs, by their names in the script.
Result<Value> given_inputs(const std::vector<ir::Input>& inputs, const Value::Object& variables,
                           interpreter::Redactor& redactor) {
  std::vector<std::string> params;
  for (const ir::Input& input : inputs) {
    if (!input.is_secret) params.push_back(input.name);
  }
  Value::Object given;
  for (const auto& [name, value] : variables) {
    if (std::ranges::count(params, name) + std::ranges::count(params, interpreter::as_name(name)) == 0)
      return usage_error(fmt::format("this recording has no param `{}`", name), did_you_mean(name, params));
    given.emplace_back(interpreter::as_name(name), value);
  }
  // All of the page's secrets are followed through the run, whether or not the recording declares them.
  const Secrets& secrets = redactor.secrets();
  std::map<std::string, Value> declared;
  for (const std::string& name : secret_names(secrets))
    declared[name] = redactor.declared(name, reveal(secrets, stand_in(name)).as_text());
  for (const ir::Input& input : inputs) {
    if (input.is_secret && declared.contains(input.name)) {
      given.emplace_back(interpreter::as_name(input.name), declared.at(input.name));
    } else if (!input.fallback &&
               std::ranges::count(variables, input.name, &Value::Object::value_type::first) == 0) {
      return usage_error(
          fmt::format("this recording needs a value for `{}`", input.name),
          {input.is_secret ? "add it to PageOptions::secrets" : "give it in ReplayOptions::variables"});
    }
  }
  return given;
}

// A param that is not given takes its default, which may use those before it.
Result<void> bind_given(interpreter::Evaluator& evaluator, const interpreter::Module& script,
                        const Value& given) {
  for (const grammar::Statement& statement : script.script.statements) {
    const auto* param = statement.as<grammar::Param>();
    const auto* secret = statement.as<grammar::Secret>();
    if (param == nullptr && secret == nullptr) continue;
    const std::string& name = (param != nullptr ? param->name : secret->name).text;
    const bool takes_default = param != nullptr && given.find(name) == nullptr;
    Value value = takes_default ? HAG_TRY(evaluator.evaluate_in(script, *param->fallback)) : given[name];
    evaluator.globals()[&script][name] = {std::move(value)};
  }
  return {};
}

Result<interpreter::Program> script_of(ir::Recording recording, const std::vector<Tool>& tools) {
  std::set<std::string> tool_names;
  for (const Tool& tool : tools) tool_names.insert(tool.name);
  HAG_TRY(FlowSurvey(recording.flow).check(tool_names));
  for (ir::Input& input : recording.inputs) input.name = interpreter::as_name(input.name);
  auto program = interpreter::load_recorded(recording, "recording", stdlib::library(), std::move(tool_names));
  if (!program) return usage_error(program.error().front().message, program.error().front().hints);
  return std::move(*program);
}

}  // namespace

Result<void> replay(Page& page, ir::Recording recording, const ReplayOptions& options, ReplayMeans means) {
  if (options.starts_here) leave_out_opening(recording.flow);
  for (Tool& tool : means.tools) tool.name = script_name(tool.name);
  const interpreter::Program program = HAG_TRY(script_of(recording, means.tools));

  const PageOptions& page_options = page.options();
  interpreter::Redactor redactor(page_options.secrets);
  const Value given = HAG_TRY(given_inputs(recording.inputs, options.variables, redactor));
  interpreter::Servers no_servers({}, page_options.secrets, page_options.cancellation);
  interpreter::Host host{.library = stdlib::library(),
                         .redactor = redactor,
                         .agent = means.agent,
                         .servers = &no_servers,
                         .tools = std::move(means.tools),
                         .new_lock_policy = interpreter::new_lock_runner,
                         // Only the recording's own AI steps call a model, and there is no lock to keep.
                         .locks = {.heals_by_model = false, .locks_ai_steps = false},
                         .allowed_hosts = std::move(means.allowed_hosts),
                         .named_hosts = std::move(means.named_hosts),
                         .page_options = page_options,
                         // The agent opens its model when a step needs it, and says then if it has none.
                         .check_model = [] { return Result<void>(); }};
  host.keep_result = [&host](std::string_view /*verb*/, const Value& value) {
    host.emit(Note{value.is(Value::Type::text) ? value.as_text() : dump_value(value)});
  };

  // Actions and the listener are called on the caller's thread, so the script runs there.
  const interpreter::BorrowedStack stack;
  interpreter::Evaluator evaluator(program, host, {});
  evaluator.borrow_page(page);
  return bind_given(evaluator, program.main(), given)
      .and_then([&] { return evaluator.clean_up_all(evaluator.run_top_level()); })
      .map_error([&](Error error) { return host.masked(std::move(error)); });
}

}  // namespace hag::library
