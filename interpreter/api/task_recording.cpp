#include "interpreter/api/task_recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/recording.hpp>

#include "codegen/lock/body_compiler.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/ir/file.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag {

namespace library {
namespace {

constexpr const char* origin_param = "base";

// That of the first address on the web that is opened; "" if there is none.
std::string first_origin(const std::vector<agent::Move>& moves) {
  for (const agent::Move& move : moves) {
    const auto* on_page = std::get_if<agent::PageMove>(&move);
    const Value* address = on_page != nullptr ? operand_of(on_page->step, OperandRole::address) : nullptr;
    const std::optional<net::Url> url =
        address != nullptr ? net::parse_url(address->text_or_empty()) : std::nullopt;
    if (url && url->scheme.starts_with("http")) return url->origin();
  }
  return "";
}

// A lock asks a model about values that its body was not made for. A recording can only stop.
ir::Statement only_for(const std::string& name, const Value& value) {
  const ir::Term differs{ir::Operation{"!=", {ir::Term{ir::Variable{name}}, ir::term_of(value)}}};
  const ir::Statement stop{ir::Fail{fmt::format(
      "this recording is only for the value that `{}` had: a step spells it out, perhaps by chance", name)}};
  return {ir::If{{ir::If::Branch{differs, {stop}}}}};
}

// Puts around a compiled body what a script has around an AI step: its params, and the page to begin on.
class TaskRecorder {
 public:
  TaskRecorder(agent::Task task, const std::string& start_url, const Secrets& secrets)
      : task_(std::move(task)), secrets_(secrets) {
    // A param's value is stored.
    std::erase_if(task_.variables, [&](const auto& variable) {
      return conceal_value(secrets, variable.second) != variable.second;
    });
    if (!start_url.starts_with("about:"))
      opening_.emplace_back(agent::PageMove{{"open", {conceal(secrets, start_url)}}});
  }

  ir::Recording write(agent::Routine routine) && {
    routine.moves.insert(routine.moves.begin(), opening_.begin(), opening_.end());
    const std::string origin = is_taken(origin_param) ? "" : first_origin(routine.moves);
    ir::Recording made{.description = conceal(secrets_, task_.instruction)};
    const codegen::CompiledBody body = compile(std::move(routine), origin);
    const bool needs_model = !body.needs_model.empty();
    made.flow = needs_model ? left_to_model(body.needs_model, origin) : flow_of(body);

    if (!origin.empty()) made.inputs.push_back({.name = origin_param, .fallback = ir::term_of(origin)});
    for (const auto& [name, value] : task_.variables)
      made.inputs.push_back({.name = name, .fallback = ir::term_of(value)});
    const std::set<std::string> used = ir::variables_in(made.flow);
    for (const std::string& name : secret_names(secrets_)) {
      if (used.contains(name) || needs_model) made.inputs.push_back({.name = name, .is_secret = true});
    }
    return made;
  }

 private:
  bool is_taken(const std::string& name) const {
    return Value(task_.variables).find(name) != nullptr ||
           std::ranges::count(secret_names(secrets_), name) > 0;
  }

  codegen::CompiledBody compile(agent::Routine routine, const std::string& origin) const {
    routine.origin = origin;
    routine.base_url.clear();  // A replay's page may have another, or none.
    codegen::CompiledBody body = codegen::compile_body(
        task_, {.routine = std::move(routine)}, secrets_,
        {.origin_variable = origin_param, .scope = task_.scope, .actions_take_an_object = true});
    // The last look for a secret, in the very text that may be saved.
    if (!holds_secret(secrets_, ir::dump_recording({.flow = flow_of(body)}))) return body;
    return {.needs_model = "a locator or a text would have to hold a secret"};
  }

  ir::Flow flow_of(const codegen::CompiledBody& body) const {
    ir::Flow flow = body.steps;
    // After the opening, which ReplayOptions::starts_here looks for in the first place.
    auto place = flow.begin() + (flow.empty() ? 0 : std::ssize(opening_));
    for (const auto& [name, value] : task_.variables) {
      if (body.doubted_variables.contains(name)) place = std::next(flow.insert(place, only_for(name, value)));
    }
    flow.insert(flow.end(), body.end_check.begin(), body.end_check.end());
    return flow;
  }

  ir::Flow left_to_model(const std::string& reason, const std::string& origin) const {
    std::vector<ir::Known> known;
    known.reserve(task_.variables.size());
    for (const auto& [name, value] : task_.variables) known.push_back({name, value});
    for (const std::string& name : secret_names(secrets_)) known.push_back({name, stand_in(name), true});
    const ir::Term instruction = ir::term_of(conceal(secrets_, task_.instruction), known);
    ir::Flow flow = compile({.moves = opening_}, origin).steps;
    flow.push_back({ir::AiStep{task_.verb, instruction}, "Needs a model: " + reason});
    return flow;
  }

  agent::Task task_;
  const Secrets& secrets_;
  std::vector<agent::Move> opening_;  // One or none.
};

}  // namespace

ir::Recording recording_of(const agent::Task& task, const agent::Routine& routine,
                           const std::string& start_url, const Secrets& secrets) {
  return TaskRecorder(task, start_url, secrets).write(routine);
}

}  // namespace library
}  // namespace hag
