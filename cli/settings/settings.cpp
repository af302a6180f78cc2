#include "cli/settings/settings.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <set>

#include "cli/settings/browser_choice.hpp"
#include "cli/settings/choices.hpp"
#include "cli/settings/model_choice.hpp"
#include "cli/settings/projects.hpp"
#include "cli/settings/secrets_file.hpp"
#include "interpreter/check/names.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::cli {
namespace {

constexpr int max_jobs = 64;
constexpr size_t least_snapshot_bytes = 2000;

Result<int> jobs_from(const std::string& text) {
  int jobs = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, jobs).ptr == end && jobs >= 1 && jobs <= max_jobs) return jobs;
  return usage_error(fmt::format("--jobs needs a number from 1 to {}, not {}", max_jobs, quote(text)));
}

Result<bool> is_frozen(const Arguments& arguments) {
  if (arguments.has("--frozen") && arguments.has("--update")) {
    return usage_error("--frozen forbids a model and --update allows one", {"give only one of them"});
  }
  const std::string ci = lower_ascii(environment_variable("CI"));
  return arguments.has("--frozen") ||
         (!arguments.has("--update") && !ci.empty() && ci != "false" && ci != "0");
}

Result<interpreter::Inputs> inputs_from(const Arguments& arguments) {
  interpreter::Inputs inputs;
  for (const std::string& param : arguments.all("--param")) {
    const size_t equals = param.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return usage_error(fmt::format("--param needs NAME=VALUE, not {}", quote(param)));
    }
    inputs.params[param.substr(0, equals)] = param.substr(equals + 1);
  }
  for (const std::string& file : arguments.all("--secrets-file")) {
    auto secrets = HAG_TRY(read_secrets_file(file));
    secrets.merge(inputs.secrets);
    inputs.secrets = std::move(secrets);
  }
  return inputs;
}

std::map<std::string, Value> params_from(const Choices& choices) {
  std::map<std::string, Value> params;
  for (const Origin origin : {Origin::project, Origin::file}) {
    const Value& said = choices.from(origin, "params");
    if (said.is_null()) continue;
    for (const auto& [name, value] : said.as_object()) {
      if (name != "//") params.emplace(name, value);
    }
  }
  return params;
}

// An item may have no value, and leave that to the environment.
Result<std::map<std::string, std::string>> inventory_from(const Choices& choices, const SettingsFile& file) {
  std::map<std::string, std::string> inventory;
  std::set<std::string> seen;
  for (const Value& item : choices["inventory"].list_or_empty()) {
    const std::string list = choices.way_to("inventory");
    const std::string way = fmt::format("{}/{}", list, seen.size());
    const auto wrong = [&](std::string_view what) {
      return usage_error(fmt::format("{}: {}", file.place_of(file.places.contains(way) ? way : list), what),
                         {R"(an item is written {"name": "password", "value": "…"})"});
    };
    if (!item.is(Value::Type::object)) return wrong("an inventory item must be an object");
    HAG_TRY(check_keys(file, way, item, {"name", "value", "type"}));
    if (item["name"].text_or_empty().empty()) return wrong("an inventory item needs a `name`");
    const std::string name = interpreter::as_name(item["name"].as_text());
    if (!seen.insert(lower_ascii(name)).second) return wrong(fmt::format("two items are named `{}`", name));
    const Value& value = item["value"];
    // A longer number has lost digits by now.
    constexpr double largest_exact = 9007199254740991.0;
    const bool is_number = value.is(Value::Type::number) && std::abs(value.as_number()) <= largest_exact;
    if (!is_number && !value.is(Value::Type::text) && !value.is_null())
      return wrong(fmt::format("the value of `{}` must be text", name));
    inventory[name] = is_number ? format_number(value.as_number()) : value.text_or_empty();
  }
  return inventory;
}

Result<std::vector<interpreter::Server>> servers_from(const Choices& choices, const SettingsFile& file) {
  std::vector<interpreter::Server> servers;
  if (choices["mcpServers"].is_null()) return servers;
  std::set<std::string> names;
  for (const auto& [name, entry] : choices["mcpServers"].as_object()) {
    const std::string place = file.place_of("/mcpServers/" + name);
    Result<interpreter::Server> server = interpreter::describe_server(name, entry, file.path.parent_path());
    if (!server) return usage_error(place + ": " + server.error().message, server.error().hints);
    if (!names.insert(server->config.name).second)
      return usage_error(fmt::format("{}: two servers are named `{}`", place, server->config.name));
    servers.push_back(std::move(*server));
  }
  return servers;
}

Result<agent::Settings> agent_from(const Choices& choices) {
  agent::Settings agent{.system_message = choices["system_message"].text_or_empty()};
  for (const Value& host : choices["allowed_hosts"].list_or_empty()) {
    if (host.text_or_empty().empty()) {
      return usage_error(choices.subject_of("allowed_hosts") + " needs a list of hosts",
                         {R"(write it as ["example.com", "*.example.com"])"});
    }
    agent.allowed_hosts.push_back(host.as_text());
  }
  const auto take = [&]<class Count>(std::string_view key, Count& count) {
    const double given = choices[key].number_or(static_cast<double>(count));
    count = static_cast<Count>(std::min(given, static_cast<double>(std::numeric_limits<Count>::max())));
  };
  take("max_task_steps", agent.max_task_steps);
  take("max_run_steps", agent.max_run_steps);
  take("max_task_tokens", agent.max_task_tokens);
  take("max_run_tokens", agent.max_run_tokens);
  take("max_snapshot_bytes", agent.max_snapshot_bytes);
  if (agent.max_snapshot_bytes < least_snapshot_bytes) {
    return usage_error(fmt::format("{} must be at least {}", choices.subject_of("max_snapshot_bytes"),
                                   least_snapshot_bytes));
  }
  return agent;
}

Result<SettingsFile> file_or_none(const std::filesystem::path& file) {
  return file.empty() ? SettingsFile() : read_settings_file(file);
}

Result<Settings> settings_of(const Arguments& arguments, const SettingsFile& written,
                             const std::string& project) {
  const Choices choices = HAG_TRY(Choices::read(arguments, written, project));
  Settings settings{.file = written.path,
                    .quiet = arguments.has("--quiet"),
                    .debug = choices["debug"].is_true(),
                    .objective = choices["objective"].text_or_empty(),
                    .start_url = choices["startUrl"].text_or_empty()};
  interpreter::RunOptions& run = settings.run;
  run.browser = HAG_TRY(choose_browser(choices, arguments, run.page.secrets));
  HAG_TRY(choose_page_setup(choices, run.page));
  run.page.base_url = choices["base_url"].text_or_empty();
  run.page.cancellation = arguments.interruption;
  if (const Value& limit = choices["timeout"]; !limit.is_null()) run.page.timeout = limit.as_duration();
  const Value& load_limit = choices["load_timeout"];
  run.page.load_timeout = load_limit.is_null() ? 3 * run.page.timeout : load_limit.as_duration();
  run.model = choose_model(choices, run.page.secrets);
  run.model.ca_file = choices.path("ca_file");
  run.agent = HAG_TRY(agent_from(choices));
  run.servers = HAG_TRY(servers_from(choices, written));
  run.inputs = HAG_TRY(inputs_from(arguments));
  run.inputs.inventory = HAG_TRY(inventory_from(choices, written));
  run.inputs.params_in_settings = params_from(choices);
  run.project = HAG_TRY(project_named(project, written));
  if (!project.empty()) {
    run.page.results_folder /= project;
    run.page.baselines.folder /= project;
  }
  run.page.baselines.updates = arguments.has("--update-screenshots");
  settings.overridden = override_of(choices, run.inputs);
  run.frozen = HAG_TRY(is_frozen(arguments));
  run.update = arguments.has("--update");
  run.heal = arguments.has("--heal");
  if (arguments.has("--write") && !run.heal)
    return usage_error("--write needs --heal, whose repairs it writes");
  run.jobs = HAG_TRY(jobs_from(arguments.last("--jobs").value_or("1")));
  settings.suite = HAG_TRY(suite_from(choices, written, arguments));
  if (run.jobs > 1 && !run.browser.user_data_dir.empty())
    return usage_error("one browser at a time can use --user-data-dir",
                       {"leave out --jobs, or share a session file"});
  return settings;
}

}  // namespace

Flag config_flag() {
  return {"--config", "FILE", "The settings, instead of the nearest hag.json"};
}

std::vector<Flag> settings_flags() {
  std::vector<Flag> flags = {
      config_flag(),
      project_flag(),
      {"--secrets-file", "FILE", "Secrets, as NAME=VALUE lines or a JSON object"},
      {"--quiet,-q", "", "Show only errors"},
      {"--headed,--no-headless", "", "Show the browser's window"},
  };
  std::ranges::move(choice_flags(), std::back_inserter(flags));
  return flags;
}

Result<std::filesystem::path> settings_file_for(const std::filesystem::path& start,
                                                const Arguments& arguments) {
  if (const auto named = arguments.last("--config")) return *named;
  return find_settings_file(start);
}

Result<Settings> read_settings(const Arguments& arguments, const std::filesystem::path& file) {
  const SettingsFile written = HAG_TRY(file_or_none(file));
  if (!arguments.has("--project")) return settings_of(arguments, written, "");
  const std::vector<std::string> names = HAG_TRY(chosen_projects(arguments, written));
  if (names.size() > 1) return usage_error("only `hag run` takes several projects");
  return settings_of(arguments, written, names.front());
}

Result<std::vector<Settings>> read_projects(const Arguments& arguments, const std::filesystem::path& file) {
  const SettingsFile written = HAG_TRY(file_or_none(file));
  std::vector<std::string> names = HAG_TRY(chosen_projects(arguments, written));
  if (names.empty()) names.emplace_back();
  std::vector<Settings> projects;
  const auto spent = std::make_shared<agent::Spending>();
  for (const std::string& name : names) {
    projects.push_back(HAG_TRY(settings_of(arguments, written, name)));
    projects.back().run.agent.spent = spent;
  }
  return projects;
}

Result<interpreter::RunOptions> start_run(const Settings& settings) {
  interpreter::RunOptions run = settings.run;
  if (!settings.debug) return run;
  std::filesystem::path& folder = run.agent.debug_folder;
  std::error_code problem;
  int number = 0;
  do {
    folder = run.page.results_folder / "debug" / fmt::format("run-{}", ++number);
  } while (!std::filesystem::create_directories(in_working_folder(folder), problem) && !problem);
  if (problem) return failure(fmt::format("cannot make {}: {}", folder.string(), problem.message()));
  if (!settings.quiet) interpreter::write_error_output(fmt::format("debug files: {}\n", folder.string()));
  return run;
}

}  // namespace hag::cli
