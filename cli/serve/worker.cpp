#include "cli/serve/worker.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <thread>

#include "cli/scripts/kept_script.hpp"
#include "cli/serve/examination.hpp"
#include "cli/serve/network_fence.hpp"
#include "cli/serve/order.hpp"
#include "cli/serve/problem.hpp"
#include "cli/serve/uplink.hpp"
#include "interpreter/check/names.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli::serve {
namespace {

// The server's messages, a line each.
class Downlink {
 public:
  std::optional<std::string> next() {
    size_t end = unread_.find('\n');
    while (end == std::string::npos) {
      std::array<char, size_t{16} << 10> buffer;
      const size_t count = socket_.read(buffer).value_or(0);
      if (count == 0) return std::nullopt;
      unread_.append(buffer.data(), count);
      end = unread_.find('\n', unread_.size() - count);
    }
    std::string line = unread_.substr(0, end);
    unread_.erase(0, end + 1);
    return line;
  }

  // Until the server cancels the job or goes, or hang_up().
  void obey(const Cancellation& control) {
    while (const std::optional<std::string> word = next()) {
      if (*word == "cancel") break;
      *word == "pause" ? control.pause() : control.resume();
    }
    // The handler cancels the run, and ends the process if that takes too long.
    if (!is_hung_up_) std::raise(SIGTERM);
  }

  void hang_up() {
    is_hung_up_ = true;
    socket_.shut_down();
  }

 private:
  net::Socket socket_{platform::Descriptor(worker_input)};
  std::string unread_;
  std::atomic<bool> is_hung_up_ = false;
};

interpreter::RunOptions options_for(const Value& job, const Terms& terms,
                                    const std::filesystem::path& folder) {
  const Value& order = job["order"];
  interpreter::RunOptions run = terms.settings.run;
  run.frozen = false;
  run.page.results_folder = terms.allowed.contains(Privilege::files)
                                ? run.page.results_folder / job["id"].as_text()
                                : folder / "results";
  if (!order["base_url"].is_null()) run.page.base_url = order["base_url"].as_text();
  if (!terms.allowed.contains(Privilege::environment)) {
    run.inputs = {};
    // A job chooses the site that these would go to.
    run.page.headers.clear();
    run.page.credentials.clear();
  }
  if (!terms.allowed.contains(Privilege::processes)) run.servers.clear();
  for (const Value& item : order["inventory"].list_or_empty()) {
    const std::string name = interpreter::as_name(item["name"].as_text());
    run.inputs.inventory[name] = run.inputs.secrets[name] = item["value"].as_text();
  }
  if (!order["params"].is_null()) {
    for (const auto& [name, value] : order["params"].as_object())
      run.inputs.params[name] = value.is(Value::Type::text) ? value.as_text() : dump_value(value);
  }
  return run;
}

// Each of these two gives the job's problem, or null.
Value run_script(const Value& order, interpreter::RunOptions run, const Terms& terms, Uplink& uplink) {
  const stdlib::Library library = confined_library(terms.server_names);
  const auto program = load_submitted(order["script"].as_text(), library);
  if (!program) return with_kind(problem_of(program.error()), ErrorKind::usage);
  run.adjust_host = [&](interpreter::Host& host, const interpreter::TestCase& /*test*/) {
    host.keep_result = [&](std::string_view verb, const Value& value) { uplink.send(verb, value); };
  };
  interpreter::run_programs({&*program, 1}, library, run, uplink);
  uplink.send_recording("The steps of a job.");
  return uplink.problem();
}

Value pursue_objective(const Value& order, interpreter::RunOptions run, Uplink& uplink) {
  TaskRequest task_request{.script = "script"};
  agent::Task& task = task_request.task;
  // The server keeps the time.
  task = {.instruction = order["objective"].as_text(), .within = std::chrono::hours(24), .uses_answer = true};
  if (!order["schema"].is_null()) task.type = order["schema"];
  task.answer_is_optional = !task.type;
  if (const auto steps = static_cast<int>(order["max_steps"].number_or(0)); steps > 0)
    task.max_steps = run.agent.max_task_steps > 0 ? std::min(steps, run.agent.max_task_steps) : steps;
  if (const auto url = net::parse_typed_url(order["start_url"].text_or_empty())) {
    task_request.url = url->text();
    task.named_hosts = {url->host};
  }
  interpreter::Redactor redactor(run.page.secrets);
  declare_secrets(run.inputs, redactor);
  run.page.listener = [&](const Event& event) { uplink.on_event(0, event); };

  const Result<interpreter::LoneResult> outcome = carry_out(task_request, run, uplink);
  uplink.send_recording(task.instruction);
  if (!outcome) {
    Error error = outcome.error();
    error.message = run.page.secrets.mask(error.message);
    for (std::string& hint : error.hints) hint = run.page.secrets.mask(hint);
    std::erase_if(error.hints, [](const std::string& hint) { return hint.starts_with("allow more"); });
    return with_kind(problem_of(error), error.kind);
  }
  uplink.send("output", redactor.masked(redactor.noticed(outcome->answer)));
  if (const Result<KeptScript> kept = write_script(task_request, *outcome, run)) {
    Value::List notes;
    if (!kept->shortfall.empty()) notes.emplace_back(run.page.secrets.mask("the script " + kept->shortfall));
    uplink.send("script", Value::Object{{"source", kept->source}, {"notes", notes}});
  }
  return {};
}

Value carry_out_order(const Value& order, interpreter::RunOptions run, const Terms& terms, Uplink& uplink) {
  NetworkFence fence([&](const Event& event) { uplink.on_event(0, event); }, run.page.secrets);
  if (!terms.allowed.contains(Privilege::private_network)) {
    if (const Result<void> fenced = fence.surround(run.browser); !fenced)
      return with_kind(problem_of(fenced.error()), fenced.error().kind);
  }
  return fence.explained(order["script"].is_null() ? pursue_objective(order, std::move(run), uplink)
                                                   : run_script(order, std::move(run), terms, uplink));
}

}  // namespace

Result<Terms> read_terms(const Arguments& arguments) {
  Terms terms;
  terms.settings = HAG_TRY(read_settings(arguments, HAG_TRY(settings_file_for(".", arguments))));
  if (!terms.settings.run.browser.user_data_dir.empty())
    return usage_error("jobs share no browser state, so a server takes no `user_data_dir`");
  for (const interpreter::Server& server : terms.settings.run.servers)
    terms.server_names.push_back(server.config.name);
  for (const std::string& list : arguments.all("--allow")) {
    for (size_t start = 0, end = 0; start <= list.size(); start = end + 1) {
      end = std::min(list.find(',', start), list.size());
      const std::string name = list.substr(start, end - start);
      const auto* const known = std::ranges::find(privilege_names, name);
      if (known == privilege_names.end())
        return usage_error(
            fmt::format("--allow takes {}, not {}", fmt::join(privilege_names, ", "), quote(name)));
      terms.allowed.insert(static_cast<Privilege>(known - privilege_names.begin()));
    }
  }
  if (!terms.allowed.contains(Privilege::private_network))
    HAG_TRY(check_can_be_fenced(terms.settings.run.browser));
  return terms;
}

int work_on_job(const Cancellation& interruption) {
  Downlink downlink;
  Uplink uplink{platform::Descriptor(worker_output)};
  const Result<Value> job = parse_value(downlink.next().value_or(""));
  if (!job) {
    // What the server puts around an order can take it past the limit on nesting.
    uplink.send("end", with_kind(problem_of(job.error()), ErrorKind::usage));
    return static_cast<int>(ErrorKind::usage);
  }
  Arguments arguments{.interruption = interruption};
  for (const auto& [name, values] : (*job)["flags"].as_object()) {
    for (const Value& value : values.as_list()) arguments.flags[name].push_back(value.as_text());
  }
  const Result<Terms> terms = read_terms(arguments);
  if (!terms) {
    uplink.send("end", with_kind(problem_of(Error{.message = "the server's settings can no longer be read"}),
                                 ErrorKind::unavailable));
    return terms.error().exit_status();
  }

  const std::filesystem::path folder = environment_variable(worker_variable);
  confine_process(terms->allowed, folder);
  exempt_named_hosts(terms->settings.run);
  const std::jthread listener([&] { downlink.obey(interruption); });
  const Value& order = (*job)["order"];
  if (is_question(order)) {
    // This work looks at no cancellation, and has nothing to clean up.
    std::ignore = std::signal(SIGTERM, SIG_DFL);
    uplink.send("output", examine(order, confined_library(terms->server_names)));
    uplink.send("end", {});
  } else {
    uplink.send("end", carry_out_order(order, options_for(*job, *terms, folder), *terms, uplink));
  }
  downlink.hang_up();
  return 0;
}

}  // namespace hag::cli::serve
