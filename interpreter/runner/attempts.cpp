#include "interpreter/runner/attempts.hpp"

#include <fmt/format.h>

#include "interpreter/report/evidence.hpp"
#include "interpreter/runner/console.hpp"
#include "runtime/core/files.hpp"

namespace hag::interpreter {
namespace {

using Status = Verdict::Status;

// One attempt, from its fresh context to the end of its clean-up.
class Trial {
 public:
  Trial(const Job& job, RunEnvironment& environment, Lane& lane, int number)
      : job_(job),
        environment_(environment),
        run_(environment.run()),
        lane_(lane),
        attempt_{number, std::chrono::system_clock::now(),
                 number == 1 ? job.results_folder : job.results_folder / fmt::format("retry-{}", number - 1)},
        host_(environment.host_for(lane.number, attempt_.results_folder)),
        evaluator_(*job.program, host_, *job.globals) {
    host_.new_page = [this] { return open_page(); };
    host_.page_options.listener = [this](const Event& event) { relay(event); };
    host_.write_line = [this](std::string_view line) { return write_line(line); };
    host_.keeps_scenes = static_cast<bool>(environment.options().pause_on_failure);
    host_.clean_up = {run_.overtime.cancellation(), job.time_limit,
                      [this](const Cancellation& own) { host_.page_options.cancellation = own; },
                      [this](const Error& error) { keep_evidence(explained(error)); }};
    if (environment.options().adjust_host) environment.options().adjust_host(host_, job.about);
  }

  // Gives whether another attempt should follow.
  bool run(JobResult& result) {
    const TestCase& about = job_.about;
    const GroupStarted group{job_.test != nullptr ? GroupStarted::Kind::test : GroupStarted::Kind::script,
                             job_.test != nullptr ? about.name : about.file,
                             {about.file, about.line, about.column}};
    const auto start = Clock::now();
    run_.tell(&Reporter::on_attempt_started, lane_.number, about, attempt_);
    host_.page_options.listener(group);
    run_parts(result);
    const Duration elapsed = elapsed_since(start) - time_at_prompt_;
    show_page(false);
    host_.page_options.listener(GroupFinished{group, elapsed, first_error_});
    attempt_.elapsed = elapsed;
    attempt_.will_retry = deserves_retry();
    if (!attempt_.will_retry && lacked_page_ && !environment_.has_had_page)
      run_.stop("the browser could not be used");
    run_.tell(&Reporter::on_attempt_ended, lane_.number, about, attempt_);

    Verdict& verdict = result.verdict;
    verdict.elapsed += elapsed;
    verdict.attempts.push_back(attempt_);
    // Skipping a retry does not excuse the failure before it.
    if (status_ == Status::skipped && attempt_.number > 1) return false;
    verdict.status = status_ == Status::passed && attempt_.number > 1 ? Status::flaky : status_;
    verdict.reason = reason_;
    verdict.exit_status = attempt_.exit_status;
    verdict.problems = attempt_.problems;
    return attempt_.will_retry;
  }

 private:
  bool deserves_retry() const {
    return status_ == Status::failed && may_pass_again_ && attempt_.number <= job_.retries &&
           run_.reason_to_stop().empty();
  }

  void run_parts(JobResult& result) {
    const Cancellation& stop = run_.time_limit.cancellation();
    if (job_.test != nullptr) {
      run_part(stop, [&] { return evaluator_.run_test(*job_.test, job_.row); });
      clean_up(grammar::Hook::When::after_each);
      result.globals = std::make_shared<const Globals>(std::move(evaluator_.globals()));
      return;
    }
    if (job_.leftovers) {
      evaluator_.take_over(*job_.leftovers);
    } else {
      run_part(stop, [&] { return run_top_level(result); });
    }
    if (!result.globals) clean_up(grammar::Hook::When::after_all);
  }

  void clean_up(grammar::Hook::When when) {
    const Cancellation& stop = run_.overtime.cancellation();
    const bool is_half_set_up = job_.test == nullptr && status_ != Status::passed;
    for (const grammar::Statement* hook : hooks_of(*job_.program, when)) {
      run_part(stop, [&] {
        Result<void> done = evaluator_.run_hook(*hook);
        // What the top level did not come to make needs no clean-up.
        return !done && is_half_set_up && origin_of(done.error()).is_unset ? Result<void>() : done;
      });
    }
    while (evaluator_.has_clean_up()) run_part(stop, [&] { return evaluator_.clean_up_one(); });
  }

  Result<void> run_top_level(JobResult& result) {
    HAG_TRY(evaluator_.run_top_level());
    if (!job_.about.is_set_up) return {};
    if (kind_of(*job_.program) == FileKind::computed_tests)
      result.computed_tests = HAG_TRY(tests_of(job_, evaluator_, environment_.redactor()));
    if (evaluator_.has_clean_up() || !hooks_of(*job_.program, grammar::Hook::When::after_all).empty())
      result.leftovers = std::make_shared<const Leftovers>(HAG_TRY(evaluator_.leave_over()));
    result.globals = std::make_shared<const Globals>(std::move(evaluator_.globals()));
    return {};
  }

  // Each part has the whole time limit, so that a test which used it up is still cleaned up after.
  void run_part(const Cancellation& stop, const std::function<Result<void>()>& part) {
    limit_.emplace(job_.time_limit, stop);
    use(limit_->cancellation());
    Result<void> outcome = part();
    if (!outcome) outcome.error() = explained(std::move(outcome.error()));
    limit_.reset();
    use(run_.time_limit.cancellation());
    if (!outcome) note(outcome.error());
  }

  void use(const Cancellation& cancellation) {
    host_.page_options.cancellation = cancellation;
    evaluator_.pass_on_cancellation();
  }

  // To the code that it stops, a time limit looks like any interruption.
  Error explained(Error error) const {
    if (error.kind != ErrorKind::interrupted) return error;
    if (run_.overtime.cancellation().is_cancelled())
      return {error.kind,
              fmt::format("the clean-up was stopped {} s after the run was", Overtime::length.count()),
              {},
              error.code,
              error.origin};
    if (run_.time_limit.is_up())
      return {.message = run_.time_limit.complaint("run"), .code = error.code, .origin = error.origin};
    if (limit_ && limit_->is_up())
      return {.message = limit_->complaint(job_.test != nullptr ? "test" : "script"),
              .code = error.code,
              .origin = error.origin};
    return error;
  }

  void note(const Error& error) {
    Diagnostic problem = environment_.problem_from(error);
    if (is_skip(error)) {
      if (status_ != Status::passed) return;
      status_ = Status::skipped;
      reason_ = problem.message;
      return;
    }
    const bool ends_run = error.code == ErrorCode::ends_run;
    if (!first_error_) {
      const bool is_cut_short = run_.time_limit.cancellation().is_cancelled();
      first_error_ = Error{error.kind, problem.message};
      status_ = is_cut_short ? Status::interrupted : Status::failed;
      reason_ = is_cut_short ? run_.reason_to_stop() : "";
      attempt_.exit_status = error.exit_status();
      may_pass_again_ = error.kind != ErrorKind::usage;
      keep_evidence(error);
      if (!screenshot_hint_.empty()) problem.hints.push_back(screenshot_hint_);
      if (!is_cut_short && !ends_run && !lacked_page_ && !deserves_retry())
        evaluator_.at_page_of(error, [&] { pause(error, problem); });
    }
    if (ends_run) run_.stop(problem.message);
    attempt_.problems.push_back(std::move(problem));
  }

  // Of the first error, before any clean-up has changed the page.
  void keep_evidence(const Error& error) {
    if (is_skip(error) || run_.time_limit.cancellation().is_cancelled() || std::exchange(has_evidence_, true))
      return;
    const Cancellation before = host_.page_options.cancellation;
    use(run_.time_limit.cancellation());
    evaluator_.at_page_of(error, [&] {
      if (is_failure(error)) save_screenshot();
      show_page(true);
    });
    use(before);
  }

  // The clean-up gets the variables as they were, and the page as the user leaves it.
  void pause(const Error& error, const Diagnostic& problem) {
    const auto& prompt = environment_.options().pause_on_failure;
    if (!prompt) return;
    const auto start = Clock::now();
    const std::shared_ptr<const Scene>& kept = origin_of(error).scene;
    const Scene scene = kept ? *kept : Scene{&job_.program->main()};
    Program entries;
    const Override variables(evaluator_.globals(), evaluator_.globals());
    for (const auto& [name, value] : scene.locals) evaluator_.globals()[scene.module][name] = {value};
    Console console(environment_, host_, evaluator_, lane_.browser, *scene.module, entries);
    if (!prompt(console, problem)) run_.stop("the run was stopped at the prompt");
    time_at_prompt_ = elapsed_since(start);
  }

  void save_screenshot() {
    Page* page = evaluator_.any_page();
    if (page == nullptr) return;
    const std::filesystem::path path = attempt_.results_folder / "failure.png";
    const Result<std::string> picture = report::picture_of(*page);
    const Result<void> saved = picture ? write_file(path, *picture) : tl::unexpected(picture.error());
    if (saved) attempt_.screenshot = path;
    screenshot_hint_ = saved ? "screenshot: " + path.string() : "no screenshot: " + saved.error().message;
  }

  void show_page(bool failed) {
    Page* page = evaluator_.any_page();
    if (page == nullptr || status_ == Status::interrupted || std::exchange(has_shown_page_, true)) return;
    run_.reporter.on_page_done(lane_.number, *page, failed);
  }

  Result<Page> open_page() {
    limit_->stop_clock();
    Result<Page> page = lane_.browser.new_page(host_.page_options, lane_.has_more_to_do);
    limit_->restart_clock();
    lacked_page_ = !page;
    if (!page) return page;
    environment_.has_had_page = true;
    run_.reporter.on_page_opened(lane_.number, *page);
    return page;
  }

  // Code that goes on in a run that has been stopped is clean-up.
  Result<void> write_line(std::string_view line) {
    const Cancellation& stop = run_.time_limit.cancellation();
    const bool is_in_overtime = stop.is_cancelled() && !host_.page_options.cancellation.is_cancelled();
    return environment_.write_line(lane_.number, line, is_in_overtime ? run_.overtime.cancellation() : stop);
  }

  void relay(Event event) {
    const auto explain = [&](auto& finished) {
      if constexpr (requires { finished.error; }) {
        if (finished.error) finished.error = explained(std::move(*finished.error));
      }
    };
    std::visit(explain, event);
    run_.tell(&Reporter::on_event, lane_.number, event);
    if (Page* page = evaluator_.page_in_use()) run_.reporter.on_page_event(lane_.number, *page, event);
  }

  const Job& job_;
  RunEnvironment& environment_;
  RunState& run_;
  Lane& lane_;
  Attempt attempt_;
  Host host_;
  Evaluator evaluator_;
  std::optional<TimeLimit> limit_;  // Of the part that is running.

  Status status_ = Status::passed;
  std::string reason_;
  std::optional<Error> first_error_;
  std::string screenshot_hint_;
  Duration time_at_prompt_{};
  bool may_pass_again_ = false;
  bool has_evidence_ = false;
  bool has_shown_page_ = false;
  bool lacked_page_ = false;
};

}  // namespace

JobResult run_job(const Job& job, RunEnvironment& environment, Lane& lane) {
  JobResult result{.verdict = {.test = job.about}};
  for (int number = 1; Trial(job, environment, lane, number).run(result);) ++number;
  return result;
}

}  // namespace hag::interpreter
