#include "interpreter/api/task_recording.hpp"

#include <algorithm>

#include "interpreter/check/names.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::library {
namespace {

constexpr const char* origin_param = "base";

// The step that opens the page, with `base` for its origin unless that name is taken.
void add_opening(ir::Recording& made, const std::string& address, const std::vector<ir::Known>& known) {
  const std::optional<net::Url> url = net::parse_url(address);
  const bool has_param = url && url->scheme.starts_with("http") && address.starts_with(url->origin()) &&
                         std::ranges::count(known, origin_param, &ir::Known::name) == 0;
  std::vector<ir::Known> secrets = known;
  std::erase_if(secrets, [](const ir::Known& one) { return !one.is_secret; });
  ir::Term opened = ir::term_of(address.substr(has_param ? url->origin().size() : 0), secrets);
  if (has_param) {
    made.inputs.push_back({.name = origin_param, .fallback = ir::term_of(url->origin())});
    opened = ir::joined_text({ir::Term{ir::Variable{origin_param}}, std::move(opened)});
  }
  made.flow.insert(made.flow.begin(), {ir::Act{.verb = "open", .operands = {std::move(opened)}}});
}

}  // namespace

Value::Object with_script_names(Value::Object variables) {
  for (auto& variable : variables) variable.first = interpreter::as_name(variable.first);
  return variables;
}

ir::Recording recording_of(const agent::Task& task, ir::Flow flow, const std::string& start_url,
                           const Secrets& secrets) {
  ir::Recording made{.description = conceal(secrets, task.instruction), .flow = std::move(flow)};
  std::vector<ir::Known> known;
  for (const auto& [name, value] : task.variables) known.push_back({name, value});
  for (const std::string& name : secret_names(secrets)) known.push_back({name, stand_in(name), true});
  if (!start_url.starts_with("about:")) add_opening(made, conceal(secrets, start_url), known);

  std::vector<ir::Known> named = known;
  std::erase_if(named, [](const ir::Known& one) { return !one.is_secret; });
  for (const auto& [name, value] : task.variables) {
    // A param's value is stored, so one that holds a secret is made from that secret.
    const Value shown = conceal_value(secrets, value);
    if (shown == value) made.inputs.push_back({.name = name, .fallback = ir::term_of(value)});
    if (shown != value && shown != Value(stand_in(name)))
      made.flow.insert(made.flow.begin() + (start_url.starts_with("about:") ? 0 : 1),
                       {ir::Let{name, ir::term_of(shown, named)}});
  }
  const std::set<std::string> used = ir::variables_in(made.flow);
  const bool needs_model = std::ranges::any_of(
      made.flow, [](const ir::Statement& one) { return one.as<ir::AiStep>() != nullptr; });
  for (const ir::Known& secret : named) {
    if (used.contains(secret.name) || needs_model)
      made.inputs.push_back({.name = secret.name, .is_secret = true});
  }
  return made;
}

}  // namespace hag::library
