#include "cli/serve/supervisor.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <future>

#include "cli/serve/problem.hpp"
#include "cli/serve/process_tree.hpp"
#include "cli/serve/worker.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/temporary.hpp"
#include "runtime/net/process.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::cli::serve {
namespace {

// For a worker to close its browser and hand in its recording.
constexpr Duration time_to_wind_up = std::chrono::seconds(5);

class Supervisor {
 public:
  Supervisor(Job& job, net::Process& worker, size_t memory_bytes)
      : job_(job), worker_(worker), tree_(worker.id()), memory_bytes_(memory_bytes) {}

  Value see_through() {
    std::future<std::optional<Value>> ending = std::async(std::launch::async, [this] { return listen(); });
    while (ending.wait_for(Duration(25)) != std::future_status::ready) look();
    if (!worker_.wait(time_to_wind_up)) tree_.kill();
    std::optional<Value> told = ending.get();
    if (is_result_full_)
      return limit_problem(fmt::format("the result is over {} MiB", max_result_bytes >> 20));
    if (!breach_.is_null()) return breach_;
    if (told) return std::move(*told);
    return with_kind(
        problem_of(Error{.message = "the job's process " + worker_.wait({}).value_or("was killed")}),
        ErrorKind::unavailable);
  }

 private:
  // Gives the job's problem or null, or nothing if the worker ended without a word.
  std::optional<Value> listen() {
    while (const Result<std::string> message = worker_.receive()) {
      const std::string_view word = std::string_view(*message).substr(0, message->find(' '));
      const std::string json = message->substr(std::min(word.size() + 1, message->size()));
      if (word == "end") return parse_value(json).value_or(Value());
      if (word == "event") job_.add_event(json);
      if (word == "recording") job_.keep_recording(json);
      if (word == "script") job_.keep_script(json);
      const auto add = [&](Job::Part part) {
        is_result_full_ = is_result_full_ || !job_.add_part(part, json);
      };
      if (word == "output") add(Job::Part::output);
      if (word == "print") add(Job::Part::print);
      if (word == "test") add(Job::Part::test);
      if (word == "overflow") is_result_full_ = true;
    }
    return std::nullopt;
  }

  void look() {
    if (job_.control().is_paused() != is_paused_) {
      is_paused_ = !is_paused_;
      std::ignore = worker_.send(is_paused_ ? "pause" : "resume");
    }
    if (breach_.is_null() && elapsed_since(start_) > job_.time_limit())
      breach_ = limit_problem(fmt::format("the job ran for over {}", to_string(Value(job_.time_limit()))));
    if (!stopped_ && (job_.control().is_cancelled() || !breach_.is_null() || is_result_full_)) {
      stopped_ = Clock::now();
      std::ignore = worker_.send("cancel");
    }
    const bool is_too_large = tree_.private_bytes() > memory_bytes_;
    if (is_too_large)
      breach_ = limit_problem(fmt::format("the job took over {} MiB of memory", memory_bytes_ >> 20));
    if (is_too_large || (stopped_ && elapsed_since(*stopped_) > time_to_wind_up)) tree_.kill();
  }

  Job& job_;
  net::Process& worker_;
  ProcessTree tree_;
  size_t memory_bytes_;
  Clock::time_point start_ = Clock::now();
  std::optional<Clock::time_point> stopped_;
  bool is_paused_ = false;
  std::atomic<bool> is_result_full_ = false;
  Value breach_;
};

// The model's keys must stay. No script can read them without `env`.
std::vector<std::string> environment_for_workers(bool shares_inputs) {
  std::vector<std::string> variables;
  for (const std::string& entry : current_environment()) {
    const std::string_view variable = entry;
    const bool is_input = variable.starts_with("HAG_PARAM_") || variable.starts_with("HAG_SECRET_");
    if (variable.starts_with("TMPDIR=") || variable.starts_with("HAG_SERVER_TOKEN=")) continue;
    if (shares_inputs || !is_input) variables.emplace_back(variable);
  }
  return variables;
}

}  // namespace

Executor worker_executor(const Arguments& arguments, const std::set<Privilege>& allowed,
                         const Limits& limits) {
  Value::Object flags;
  for (const auto& [name, values] : arguments.flags)
    flags.emplace_back(name, Value::List(values.begin(), values.end()));
  const net::Command common{.program = platform::running_program(),
                            .arguments = {"serve"},
                            .environment = environment_for_workers(allowed.contains(Privilege::environment)),
                            .reads_from = worker_input,
                            .writes_to = worker_output};
  return [common, flags_json = dump_value(flags), limits](Job& job, const std::string& order) {
    const auto run_in = [&](const std::filesystem::path& folder) -> Result<Value> {
      net::Command command = common;
      for (const char* name : {"TMPDIR", worker_variable})
        command.environment->push_back(fmt::format("{}={}", name, folder.string()));
      const std::unique_ptr<net::Process> worker = HAG_TRY(net::Process::start(command));
      HAG_TRY(
          worker->send(fmt::format(R"({{"id":"{}","flags":{},"order":{}}})", job.id(), flags_json, order)));
      return Supervisor(job, *worker, limits.memory_bytes).see_through();
    };
    const Result<std::filesystem::path> folder = make_temporary_folder();
    const Result<Value> problem = folder.and_then(run_in);
    if (folder) remove_folder(*folder);
    return problem ? *problem : with_kind(problem_of(problem.error()), ErrorKind::unavailable);
  };
}

Examiner worker_examiner(const Executor& executor, const Limits& limits, const Cancellation& stopping) {
  const Duration limit = std::min(limits.run_time, max_examination_time);
  return [executor, limit, stopping](const Value& question) -> Value {
    Job job("", limit, stopping.child());
    Value problem = executor(job, dump_value(question));
    if (problem.is_null()) return parse_value(job.result()).value_or(Value())["value"];
    if (problem["kind"] == "limit") {
      problem.edit_object().emplace_back(
          "hints", Value::List{"a request is checked or converted in a short job of its own",
                               "`hag check` and `hag gen` have no such limit"});
    }
    return problem;
  };
}

}  // namespace hag::cli::serve
