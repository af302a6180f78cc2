#include "cli/mcp/test_run.hpp"

#include "cli/mcp/rules.hpp"
#include "cli/scripts/batch_run.hpp"
#include "cli/scripts/test_lines.hpp"
#include "interpreter/report/collector.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::cli::mcp_server {
namespace {

// Clients give a call a minute.
constexpr Duration longest_wait = std::chrono::seconds(45);
constexpr size_t most_mistakes_shown = 10;
// These tries cost the user no further key, and a step that is left without a body has to be done again.
constexpr int body_calls_for_agents = 10;
// Clients cut a long reply short.
constexpr size_t snapshot_bytes_for_agents = 30'000;

}  // namespace

TestRun::TestRun(Project& project, const std::string& path, Mode mode)
    : project_(project),
      mode_(mode),
      stop_(project.arguments.interruption.child()),
      model_(std::make_shared<AgentModel>(stop_)),
      log_(project, *model_),
      thread_([this, path] {
        const Result<int> status = run({{path}, project_.arguments.flags, stop_});
        if (!status) log_.add(error_lines("error:", status.error().message, status.error().hints));
        status_ = status ? *status : status.error().exit_status();
        has_ended_ = true;
      }) {}

TestRun::~TestRun() {
  stop();
}

Result<int> TestRun::run(Arguments arguments) {
  arguments.flags[mode_ == Mode::update ? "--update" : "--frozen"] = {"true"};
  TestLines lines(arguments.positional);
  HAG_TRY(check_in_project(arguments.positional.front()));
  interpreter::Diagnostics mistakes;
  const std::vector<Batch>& batches = read_scripts(arguments, mistakes);
  for (size_t at = 0; at < std::min(mistakes.size(), most_mistakes_shown); ++at)
    log_.add(set_off(grammar::render(mistakes[at])));
  if (!mistakes.empty()) return usage_error("nothing was run; mend the above first");
  HAG_TRY(lines.find_tests(batches));

  int status = 0;
  if (mode_ != Mode::list)
    status =
        run_tests(batches, {.selection = {.admits = [&](const auto& test) { return lines.admits(test); }}});
  if (const std::string steps = steps_in_need(batches, project_); !steps.empty()) {
    log_.add("AI steps that need a body:\n" + steps +
             "To write them, call `test` with `update`. It runs each test from its start, so all that a test "
             "does is done again; a `path` of FILE:LINE runs one.\n");
  } else if (mode_ == Mode::list) {
    log_.add("No AI step lacks a body. A broken one shows only when its test runs.\n");
  }
  return status;
}

int TestRun::run_tests(const std::vector<Batch>& batches, interpreter::RunPolicy policy) {
  // It writes the evidence that the log reads.
  report::Collector collector(
      report::Collector::Detail::evidence, [](const report::Test& /*test*/) {}, report::TravelFor::failures);
  interpreter::Reporters reporters;
  reporters.add(collector);
  reporters.add(log_);
  interpreter::Runner runner(std::move(policy), reporters, stop_);
  BatchRun batch_run{runner, project_.application};
  batch_run.complain = [&](const Error& error) {
    log_.add(error_lines("error:", error.message, error.hints));
  };
  batch_run.adjust = [&](interpreter::RunOptions& options) { adjust(options, batches); };
  const int status = batch_run.run(batches);
  for (const std::string& file : batch_run.claims->written()) log_.add(labelled("wrote", file));
  log_.add(log_.totals());
  return runner.has_found_tests() ? status : std::max(status, static_cast<int>(ErrorKind::usage));
}

void TestRun::adjust(interpreter::RunOptions& options, const std::vector<Batch>& batches) const {
  options.write_line = [](std::string_view /*line*/) { return Result<void>(); };
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs) {
      const auto saved =
          project_.saved.find(absolute_path(program.main().source().name()).lexically_normal());
      if (saved != project_.saved.end())
        options.inputs.inventory.insert(saved->second.passwords.begin(), saved->second.passwords.end());
    }
  }
  if (mode_ != Mode::update) return;
  options.agent.open_model = [model = model_]() -> Result<std::shared_ptr<llm::Model>> { return model; };
  options.agent.max_body_calls = body_calls_for_agents;
  options.agent.max_snapshot_bytes = std::min(options.agent.max_snapshot_bytes, snapshot_bytes_for_agents);
  options.retries = 0;  // A retry would repeat the test's effects unasked.
  options.test_timeout.reset();
}

Reply TestRun::await(const Cancellation& cancellation, bool in_full) {
  const Deadline patience(longest_wait, {});
  while (!has_ended_ && (stop_.is_cancelled() || (!model_->is_waiting() && !patience.is_over()))) {
    if (cancellation.is_cancelled()) stop();
    std::this_thread::sleep_for(Duration(10));
  }
  if (has_ended_) {
    thread_.join();
    return {log_.take(), status_ != 0};
  }
  if (!model_->is_waiting())
    return {log_.take() + "The run goes on. `look` waits for it, and `answer` with `stop` ends it.\n"};
  Reply reply = model_->question(in_full);
  reply.text.insert(0, log_.take() + "The run is paused in an AI step, and you are its model.\n\n");
  return reply;
}

}  // namespace hag::cli::mcp_server
