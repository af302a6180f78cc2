#include "interpreter/runner/attempts.hpp"

#include <fmt/format.h>

#include "interpreter/report/evidence.hpp"
#include "interpreter/runner/console.hpp"
#include "runtime/browser/context/context.hpp"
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
    host_.keeps_scenes = static_cast<bool>(environment.options().pause_on_failure);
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
    run_part([&] {
      return job_.test != nullptr ? evaluator_.run_test(*job_.test, job_.row) : run_top_level(result);
    });
    clean_up();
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

  Result<void> run_top_level(JobResult& result) {
    HAG_TRY(evaluator_.run_top_level());
    if (!job_.about.is_set_up) return {};
    if (kind_of(*job_.program) == FileKind::computed_tests)
      result.computed_tests = HAG_TRY(tests_of(job_, evaluator_, environment_.redactor()));
    result.globals = std::make_shared<const Globals>(std::move(evaluator_.globals()));
    return {};
  }

  void clean_up() {
    if (job_.test == nullptr) return;
    for (const grammar::Statement& statement : job_.program->main().script.statements) {
      const auto* hook = statement.as<grammar::Hook>();
      if (hook == nullptr || hook->when != grammar::Hook::When::after_each || status_ == Status::interrupted)
        continue;
      run_part([&] { return evaluator_.clean_up_after(*job_.test, *hook); });
    }
  }

  // Each part has the whole time limit, so that a test which used it up is still cleaned up after.
  void run_part(const std::function<Result<void>()>& part) {
    limit_.emplace(job_.time_limit, run_.time_limit.cancellation());
    use(limit_->cancellation());
    Result<void> outcome = part();
    if (!outcome) outcome.error() = explained(std::move(outcome.error()));
    limit_.reset();
    use(run_.time_limit.cancellation());
    if (!outcome) note(outcome.error());
  }

  void use(const Cancellation& cancellation) {
    host_.page_options.cancellation = cancellation;
    if (Page* page = evaluator_.page_in_use()) page->context().options().cancellation = cancellation;
  }

  // To the code that it stops, a time limit looks like any interruption.
  Error explained(Error error) const {
    if (error.kind != ErrorKind::interrupted) return error;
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
      if (is_failure(error) && !is_cut_short) save_screenshot(problem.hints);
      show_page(true);
      if (!is_cut_short && !ends_run && !lacked_page_ && !deserves_retry()) pause(error, problem);
    }
    if (ends_run) run_.stop(problem.message);
    attempt_.problems.push_back(std::move(problem));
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

  void save_screenshot(std::vector<std::string>& hints) {
    Page* page = evaluator_.page_in_use();
    if (page == nullptr) return;
    const std::filesystem::path path = attempt_.results_folder / "failure.png";
    const Result<std::string> picture = report::picture_of(*page);
    const Result<void> saved = picture ? write_file(path, *picture) : tl::unexpected(picture.error());
    if (saved) attempt_.screenshot = path;
    hints.push_back(saved ? "screenshot: " + path.string() : "no screenshot: " + saved.error().message);
  }

  void show_page(bool failed) {
    Page* page = evaluator_.page_in_use();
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
  Duration time_at_prompt_{};
  bool may_pass_again_ = false;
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
