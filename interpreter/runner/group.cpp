#include "interpreter/runner/group.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>

#include "interpreter/eval/stack.hpp"
#include "interpreter/runner/attempts.hpp"

namespace hag::interpreter {
namespace {

constexpr size_t max_planned_tests = 1'000'000;

struct File {
  Job top;
  FileKind kind = FileKind::script;
  Diagnostics missing_values;
  size_t first_turn = 0;   // Of its tests, in the dealing to shards.
  std::vector<Job> tests;  // Those selected, with their repeats. A script is its own.
  bool is_set_up = false;  // Its top level has passed, and `top.globals` are what that left.
  bool is_refused = false;
  bool is_in_order = false;
  Job tear_down;        // Due once it has leftovers.
  size_t finished = 0;  // Of its tests.

  bool needs_running() const {
    if (kind == FileKind::computed_tests && !is_set_up) return true;
    return std::ranges::any_of(tests, [](const Job& job) { return standing_skip(job) == nullptr; });
  }
};

// For tests in order, the first of them stands for all.
struct Turn {
  File* file;
  const Job* job;
};

Job tear_down_of(Job top, std::shared_ptr<const Leftovers> leftovers) {
  top.about.name = "(after all)";
  top.retries = 0;
  top.results_folder /= "after-all";
  top.leftovers = std::move(leftovers);
  return top;
}

std::vector<Turn> turns_of(File& file) {
  std::vector<Turn> turns;
  for (const Job& job : file.tests) {
    if (turns.empty() || !file.is_in_order) turns.push_back({&file, &job});
  }
  return turns;
}

class Group {
 public:
  explicit Group(RunEnvironment& environment)
      : environment_(environment), run_(environment.run()), policy_(run_.policy) {
    for (int number = 0; number < environment.options().jobs; ++number)
      lanes_.push_back({number, BrowserSlot(environment.options().browser)});
  }

  void run(std::span<const Program> programs) {
    for (const Program& program : programs) read(program);
    for (File& file : files_) {
      const bool will_run = policy_.only_plans ? file.kind == FileKind::computed_tests : file.needs_running();
      if (will_run && !file.missing_values.empty()) refuse(file, ErrorKind::usage, file.missing_values);
    }

    for (File& file : files_) {
      if (file.kind == FileKind::computed_tests && !file.is_refused) waiting_.push_back({&file, &file.top});
    }
    work_through_queue();
    Plan plan{.shard = policy_.selection.shard, .jobs = environment_.options().jobs, .selected = selected_};
    for (const File& file : files_) {
      for (const Job& job : file.tests) plan.tests.push_back(job.about);
    }
    run_.tell(&Reporter::on_plan, plan);
    for (File& file : files_) {
      // A top level that ran only to tell its tests may have made something all the same.
      const bool is_done = policy_.only_plans || file.tests.empty();
      if (is_done && file.tear_down.leftovers && has_top_level_code(*file.top.program))
        waiting_.push_back({&file, &file.tear_down});
    }
    if (policy_.only_plans) return work_through_queue();

    has_planned_ = true;
    for (File& file : files_) {
      if (file.kind == FileKind::plain_tests && file.needs_running() && !file.is_refused) {
        waiting_.push_back({&file, &file.top});
      } else if (file.kind != FileKind::script || !file.is_refused) {
        std::ranges::copy(turns_of(file), std::back_inserter(waiting_));
      } else {
        for (const Job& job : file.tests) conclude_refused(job, ErrorKind::usage, file.missing_values);
      }
    }
    work_through_queue();
  }

 private:
  TestCase about_file(const std::string& name, bool is_set_up) const {
    return {.file = name, .is_set_up = is_set_up, .project = environment_.options().project.name};
  }

  // Runs nothing but the defaults of params.
  void read(const Program& program) {
    const FileKind kind = kind_of(program);
    if (kind == FileKind::library) return;
    const RunOptions& options = environment_.options();
    const std::string& name = program.main().source().name();
    File& file = files_.emplace_back(
        File{.kind = kind, .first_turn = run_.next_turn, .is_in_order = has_tests_in_order(program)});
    file.top = {.program = &program,
                .about = about_file(name, kind != FileKind::script),
                .time_limit = options.test_timeout,
                .retries = options.retries,
                .results_folder = run_.new_results_folder(options.page.results_folder,
                                                          std::filesystem::path(name).stem().string())};
    Host host = environment_.host_for(0, options.page.results_folder);
    host.new_page = [] { return usage_error("a param's default cannot use the browser"); };
    if (options.adjust_host) options.adjust_host(host, file.top.about);
    auto globals = bind_inputs(program, options.inputs, host);
    if (!globals) file.missing_values = globals.error();
    file.top.globals = std::make_shared<Globals>(std::move(globals).value_or(Globals()));

    // How many rows a file has, or whether it fails, must not move the tests of later files.
    if (kind == FileKind::computed_tests) {
      run_.next_turn += count_test_declarations(program);
      return;
    }
    Evaluator evaluator(program, host, {});
    auto tests = kind == FileKind::script ? std::vector{file.top}
                                          : tests_of(file.top, evaluator, environment_.redactor());
    if (tests) {
      run_.next_turn += select(file, std::move(*tests));
    } else {
      refuse(file, tests.error().kind, {environment_.problem_from(tests.error())});
    }
  }

  // Gives how many turns they take, in all shards together.
  size_t select(File& file, std::vector<Job> tests) {
    const Shard& shard = policy_.selection.shard;
    const Project& project = environment_.options().project;
    const Selection of_project{.tags = project.tags, .unwanted_tags = project.unwanted_tags};
    for (Job& job : tests) {
      if (job.test != nullptr) {
        job.results_folder = run_.new_results_folder(
            job.results_folder.parent_path(), job.results_folder.filename().string() + "-" + job.about.name);
      }
    }
    tests = selected_of(selected_of(std::move(tests), of_project), policy_.selection);
    if (!tests.empty()) run_.has_found_tests = true;
    std::vector<Job> ours;
    for (size_t at = 0; at < tests.size(); ++at) {
      const size_t turn = file.first_turn + (file.is_in_order ? 0 : at);
      if (static_cast<int>(turn % shard.count) == shard.index - 1) ours.push_back(std::move(tests[at]));
    }
    selected_ += tests.size() * static_cast<size_t>(policy_.repeat);
    planned_ += ours.size() * static_cast<size_t>(policy_.repeat);
    if (!ours.empty() && planned_ > max_planned_tests) {
      run_.stop(fmt::format("a run can have {} tests at most", max_planned_tests));
      conclude_refused(file.top, ErrorKind::usage, {{run_.reason_to_stop()}});
      ours.clear();
    }
    for (const Job& job : ours) {
      for (int repeat = 1; repeat <= policy_.repeat; ++repeat) {
        Job& copy = file.tests.emplace_back(job);
        copy.about.repeat = policy_.repeat > 1 ? repeat : 0;
        if (repeat > 1) copy.results_folder /= fmt::format("repeat-{}", repeat);
      }
    }
    if (!file.is_in_order) return tests.size();
    std::ranges::stable_sort(file.tests, {}, [](const Job& job) { return job.about.repeat; });
    return tests.empty() ? 0 : 1;
  }

  // A script's verdict waits for the plan that has it.
  void refuse(File& file, ErrorKind kind, const Diagnostics& problems) {
    if (std::exchange(file.is_refused, true)) return;
    refusal_ = file.top.about.file + " could not start";
    if (file.top.about.is_set_up) conclude_refused(file.top, kind, problems);
  }

  void conclude_refused(const Job& job, ErrorKind kind, const Diagnostics& problems) {
    Verdict verdict{
        .test = job.about, .status = Verdict::Status::failed, .exit_status = static_cast<int>(kind)};
    for (const Diagnostic& problem : problems) verdict.problems.push_back(environment_.masked(problem));
    run_.conclude(0, verdict);
  }

  std::string reason_not_to_run() const { return refusal_.empty() ? run_.reason_to_stop() : refusal_; }

  void start_application() {
    const auto first = std::ranges::find_if(waiting_, [&](const Turn& turn) {
      return has_planned_ ? standing_skip(*turn.job) == nullptr
                          : has_top_level_code(*turn.job->program) || !policy_.only_plans;
    });
    if (first == waiting_.end() || !reason_not_to_run().empty()) return;
    const Result<void> started = environment_.start_application();
    if (started || started.error().kind == ErrorKind::interrupted) return;
    refusal_ = "the application did not start";
    const Job stand_in{.about = about_file(first->job->about.file, true)};
    conclude_refused(stand_in, started.error().kind,
                     {{.message = started.error().message, .hints = started.error().hints}});
  }

  void work_through_queue() {
    if (waiting_.empty()) return;
    start_application();
    const size_t most = has_planned_ ? std::max(planned_, waiting_.size()) : waiting_.size();
    const Result<void> ran = run_on_threads(static_cast<int>(std::min(most, lanes_.size())),
                                            [this](int number) { work(lanes_[number]); });
    if (ran) return;
    refusal_ = ran.error().message;
    conclude_refused({.about = about_file("", true)}, ran.error().kind, {{ran.error().message}});
    work(lanes_[0]);
  }

  void work(Lane& lane) {
    while (const std::optional<Turn> turn = take_turn(lane)) {
      if (!turn->job->about.is_set_up) {
        run_tests(*turn, lane);
        continue;
      }
      const bool is_over = turn->job == &turn->file->tear_down;
      if (is_over) tear_down(*turn->file, lane);
      const std::vector<Turn> tests = is_over ? std::vector<Turn>() : set_up(*turn->file, lane);
      const std::lock_guard lock(mutex_);
      waiting_.insert(waiting_.begin(), tests.begin(), tests.end());
      --setting_up_;
      changed_.notify_all();
    }
    // On this thread, so that the browsers end side by side.
    if (has_planned_) lane.browser.close();
  }

  // Waits while a top level that is running may yet add tests.
  std::optional<Turn> take_turn(Lane& lane) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty() || setting_up_ == 0; });
    if (waiting_.empty()) return std::nullopt;
    const Turn turn = waiting_.front();
    waiting_.pop_front();
    if (turn.job->about.is_set_up) ++setting_up_;
    lane.has_more_to_do = !waiting_.empty() || turn.job->about.is_set_up;
    return turn;
  }

  // The lane that ends a file's last test cleans up after them all.
  void run_tests(const Turn& turn, Lane& lane) {
    File& file = *turn.file;
    if (file.is_in_order) {
      run_in_order(file, lane);
    } else {
      run_test(*turn.job, file.top.globals, reason_not_to_run(), lane);
      const std::lock_guard lock(mutex_);
      if (++file.finished < file.tests.size()) return;
    }
    tear_down(file, lane);
  }

  void run_in_order(File& file, Lane& lane) {
    std::shared_ptr<const Globals>& variables = file.tear_down.globals;
    std::string failure;
    for (const Job& job : file.tests) {
      // Each repeat starts afresh.
      if (job.about.rank == file.tests.front().about.rank) {
        variables = file.top.globals;
        failure.clear();
      }
      const std::string stop = reason_not_to_run();
      const JobResult result = run_test(job, variables, stop.empty() ? failure : stop, lane);
      if (result.verdict.status == Verdict::Status::failed) failure = "an earlier test of its file failed";
      if (result.globals) variables = result.globals;
    }
  }

  JobResult run_test(Job job, std::shared_ptr<const Globals> variables, const std::string& obstacle,
                     Lane& lane) {
    JobResult result{{.test = job.about, .status = Verdict::Status::not_run, .reason = obstacle}};
    if (const std::string* why = standing_skip(job)) {
      result.verdict.status = Verdict::Status::skipped;
      result.verdict.reason = environment_.redactor().secrets().mask(*why);
    } else if (obstacle.empty()) {
      if (job.test == nullptr && plainly_uses_browser(*job.program)) lane.browser.start_early();
      job.globals = std::move(variables);
      result = run_job(job, environment_, lane);
    }
    run_.conclude(lane.number, result.verdict);
    return result;
  }

  // Even in a run that has been stopped.
  void tear_down(const File& file, Lane& lane) {
    if (!file.tear_down.leftovers) return;
    const Verdict verdict = run_job(file.tear_down, environment_, lane).verdict;
    if (verdict.exit_status != 0) run_.conclude(lane.number, verdict);
  }

  // Runs a file's top level, and gives the tests that can then run.
  std::vector<Turn> set_up(File& file, Lane& lane) {
    JobResult result{
        {.test = file.top.about, .status = Verdict::Status::not_run, .reason = reason_not_to_run()}};
    if (result.verdict.reason.empty()) {
      if (!policy_.only_plans && plainly_uses_browser(*file.top.program)) lane.browser.start_early();
      result = run_job(file.top, environment_, lane);
    }
    if (!result.globals) {
      pass_over(file, result.verdict, lane);
      return {};
    }
    file.top.globals = result.globals;
    file.is_set_up = true;
    file.tear_down = tear_down_of(file.top, std::move(result.leftovers));
    if (has_planned_) return turns_of(file);
    const std::lock_guard lock(mutex_);
    select(file, std::move(result.computed_tests));
    return {};
  }

  // What becomes of a file's tests when its top level has not passed.
  void pass_over(const File& file, const Verdict& top, const Lane& lane) {
    const bool has_failed = top.status == Verdict::Status::failed;
    run_.has_found_tests = true;
    if (top.exit_status != 0 || file.tests.empty()) run_.conclude(lane.number, top);
    const auto status = top.status == Verdict::Status::skipped ? top.status : Verdict::Status::not_run;
    const std::string reason = has_failed ? "the file's top level failed" : top.reason;
    for (const Job& job : file.tests) run_.conclude(lane.number, {job.about, status, reason});
  }

  RunEnvironment& environment_;
  RunState& run_;
  const RunPolicy& policy_;
  std::vector<Lane> lanes_;
  std::deque<File> files_;
  std::string refusal_;  // If set, why nothing of the group runs.
  size_t planned_ = 0;
  size_t selected_ = 0;
  bool has_planned_ = false;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Turn> waiting_;
  int setting_up_ = 0;
};

}  // namespace

void run_group(std::span<const Program> programs, RunEnvironment& environment) {
  Group(environment).run(programs);
}

}  // namespace hag::interpreter
