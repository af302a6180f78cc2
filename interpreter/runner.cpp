#include "interpreter/runner.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <condition_variable>
#include <deque>

#include "interpreter/browser_slot.hpp"
#include "interpreter/stack.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/browser/verbs.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

namespace fs = std::filesystem;

// The tab may be hung.
constexpr Duration screenshot_limit{1500};

// Whether the statements surely begin with work in the browser, judging by the first few calls.
bool plainly_uses_browser(const std::vector<grammar::Statement>& statements, const Module& module,
                          int depth = 0) {
  return depth < 3 && std::ranges::any_of(statements, [&](const grammar::Statement& statement) {
           if (const auto* step = statement.as<grammar::StepStatement>()) {
             return step->step->verb != "wait" && browser::find_verb(step->step->verb) != nullptr;
           }
           if (const auto* test = statement.as<grammar::Test>()) {
             return plainly_uses_browser(test->block.statements, module, depth);
           }
           const auto* alone = statement.as<grammar::ExpressionStatement>();
           const auto* call = alone != nullptr ? alone->expression->as<grammar::Call>() : nullptr;
           if (call == nullptr || !module.functions.contains(call->function.text)) return false;
           const auto& [function, owner] = module.functions.at(call->function.text);
           return plainly_uses_browser(function->block.statements, *owner, depth + 1);
         });
}

// A name that is safe as one folder's.
std::string slug(std::string_view name) {
  constexpr size_t longest = 100;
  std::string safe;
  for (const std::string_view character : code_points(name)) {
    if (safe.size() >= longest) break;
    if (character.size() > 1 || std::isalnum(static_cast<unsigned char>(character[0])) != 0 ||
        character == "_") {
      safe += character;
    } else if (!safe.empty() && !safe.ends_with('-')) {
      safe += '-';
    }
  }
  if (safe.ends_with('-')) safe.pop_back();
  return safe.empty() ? "script" : safe;
}

// A script's top level, or one of its tests.
struct Job {
  const Program* program;
  std::shared_ptr<const Globals> globals;
  const grammar::Test* test = nullptr;
  std::string name;
  fs::path results_folder;
};

class Run {
 public:
  Run(const Library& library, const RunOptions& options, Reporter& reporter)
      : library_(library),
        options_(options),
        reporter_(reporter),
        redactor_(options.page.secrets),
        agent_(agent_settings()),
        servers_(options.servers, options.page.secrets, options.page.cancellation) {
    for (const auto& [name, text] : inventory_of(options.inputs)) redactor_.declared(name, text);
  }

  int run(std::span<const Program> programs) {
    Result<void> ran = run_on_threads(1, [&](int /*lane*/) { plan(programs); });
    if (ran && exit_status_ == 0) ran = run_on_threads(options_.jobs, [this](int lane) { work(lane); });
    if (!ran) conclude(0, {.exit_status = ran.error().exit_status(), .problems = {{ran.error().message}}});
    return options_.page.cancellation.is_cancelled() ? interrupted().value().exit_status() : exit_status_;
  }

 private:
  agent::Settings agent_settings() {
    agent::Settings settings = options_.agent;
    settings.open_model = [this] { return model(); };
    return settings;
  }

  void plan(std::span<const Program> programs) {
    Host host = host_for(0, options_.page.results_folder);
    host.new_page = [] { return usage_error("a param's default cannot use the browser"); };
    for (const Program& program : programs) {
      const std::string& file = program.main().source().name();
      auto globals = bind_inputs(program, options_.inputs, host);
      if (globals) {
        waiting_.push_back({&program, std::make_shared<Globals>(std::move(*globals)), nullptr, file,
                            new_results_folder(slug(fs::path(file).stem().string()))});
      } else {
        conclude(
            0,
            {.file = file, .exit_status = static_cast<int>(ErrorKind::usage), .problems = globals.error()});
      }
    }
  }

  void work(int lane) {
    BrowserSlot browser(options_.browser);
    while (std::optional<Job> job = take_job()) {
      if (job->test == nullptr &&
          plainly_uses_browser(job->program->main().script.statements, job->program->main())) {
        browser.start_early();
      }
      std::vector<Job> tests = run_job(*job, lane, browser);
      const std::lock_guard lock(mutex_);
      waiting_.insert(waiting_.begin(), std::move_iterator(tests.begin()), std::move_iterator(tests.end()));
      --running_;
      changed_.notify_all();
    }
  }

  // Waits while a script that is running may yet add tests.
  std::optional<Job> take_job() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !waiting_.empty() || running_ == 0; });
    if (waiting_.empty() || is_stopped_ || options_.page.cancellation.is_cancelled()) return std::nullopt;
    Job job = std::move(waiting_.front());
    waiting_.pop_front();
    ++running_;
    return job;
  }

  // Gives the tests that can now run.
  std::vector<Job> run_job(const Job& job, int lane, BrowserSlot& browser) {
    const grammar::Source& source = job.program->main().source();
    Host host = host_for(lane, job.results_folder);
    host.new_page = [&] { return browser.new_page(host.page_options, is_followed(job)); };
    Evaluator evaluator(*job.program, host, *job.globals);

    const auto [line, column] = source.position(job.test != nullptr ? job.test->name->span.begin : 0);
    const GroupStarted group{job.test != nullptr ? GroupStarted::Kind::test : GroupStarted::Kind::script,
                             job.name,
                             {source.name(), line, column}};
    const auto start = Clock::now();
    host.page_options.listener(group);
    std::vector<Job> tests;
    const Outcome<void> outcome =
        job.test != nullptr ? evaluator.run_test(*job.test) : run_script(job, evaluator, tests);

    Verdict verdict{source.name(), job.test != nullptr ? job.name : "", elapsed_since(start)};
    GroupFinished finished{group, verdict.elapsed};
    if (!outcome) {
      const Fault& fault = outcome.error();
      finished.error = Error{fault.error.kind, redactor_.secrets().mask(fault.error.message)};
      verdict.exit_status = fault.error.exit_status();
      verdict.problems = {{fault.error.message, fault.module->script.source, fault.span, fault.error.hints}};
      if (Page* page = evaluator.page_in_use(); page != nullptr && fault.is_failure()) {
        verdict.problems[0].hints.push_back(save_screenshot(*page, job.results_folder / "failure.png"));
      }
      if (fault.ends_run || browser.is_hopeless()) is_stopped_ = true;
      tests.clear();
    }
    host.page_options.listener(finished);
    if (tests.empty()) conclude(lane, std::move(verdict));
    return tests;
  }

  Outcome<void> run_script(const Job& job, Evaluator& evaluator, std::vector<Job>& tests) {
    const Module& module = job.program->main();
    HAG_TRY(evaluator.run_top_level());
    const auto globals = std::make_shared<const Globals>(evaluator.globals());
    for (const grammar::Statement& statement : module.script.statements) {
      const auto* test = statement.as<grammar::Test>();
      if (test == nullptr) continue;
      const std::string name = redactor_.shown(HAG_TRY(evaluator.evaluate_in(module, *test->name)));
      tests.push_back({job.program, globals, test, name,
                       new_results_folder(job.results_folder.filename().string() + "-" + slug(name))});
    }
    return {};
  }

  // Whether this thread is likely to want another page after the job's.
  bool is_followed(const Job& job) {
    const auto is_test = [](const grammar::Statement& statement) {
      return statement.as<grammar::Test>() != nullptr;
    };
    if (job.test == nullptr && std::ranges::any_of(job.program->main().script.statements, is_test))
      return true;
    const std::lock_guard lock(mutex_);
    return !waiting_.empty();
  }

  // Gives the line that tells the user of it.
  std::string save_screenshot(Page& page, const fs::path& path) const {
    const Result<std::string> picture =
        browser::capture_viewport(page, {screenshot_limit, options_.page.cancellation});
    const Result<void> saved = picture ? write_file(path, *picture) : tl::unexpected(picture.error());
    return saved ? "screenshot: " + path.string() : "no screenshot: " + saved.error().message;
  }

  fs::path new_results_folder(const std::string& name) {
    const std::lock_guard lock(mutex_);
    std::string unique = name;
    for (int& uses = folder_uses_[name]; ++uses > 1;) {
      unique = fmt::format("{}-{}", name, uses);
      if (folder_uses_[unique]++ == 0) break;
    }
    return options_.page.results_folder / unique;
  }

  Host host_for(int lane, const fs::path& results_folder) {
    PageOptions page = options_.page;
    page.results_folder = results_folder;
    page.listener = [this, lane](const Event& event) {
      const std::lock_guard lock(report_mutex_);
      reporter_.on_event(lane, event);
    };
    return {.library = library_,
            .redactor = redactor_,
            .agent = agent_,
            .servers = &servers_,
            .frozen = options_.frozen,
            .updates = options_.update,
            .heals = options_.heal,
            .allowed_hosts = options_.agent.allowed_hosts,
            .page_options = std::move(page),
            .check_model = [this] { return model().map([](const auto& /*model*/) {}); },
            .write_line = [this](std::string_view line) { return write_line(line); },
            .writes_to_terminal = ::isatty(STDOUT_FILENO) != 0};
  }

  Result<std::shared_ptr<llm::Model>> model() {
    std::call_once(model_opened_, [&] { model_ = llm::open_model(options_.model); });
    return model_;
  }

  Result<void> write_line(std::string_view line) {
    const std::lock_guard lock(output_mutex_);
    return write_output_line(line, options_.page.cancellation);
  }

  void conclude(int lane, Verdict verdict) {
    const Secrets& secrets = redactor_.secrets();
    for (Diagnostic& problem : verdict.problems) {
      problem.message = secrets.mask(problem.message);
      for (std::string& hint : problem.hints) hint = secrets.mask(hint);
      if (!problem.source || !redactor_.has_secrets()) continue;
      // The script itself may spell out a secret's value.
      const auto masked_offset = [&](std::uint32_t offset) {
        return static_cast<std::uint32_t>(secrets.mask(problem.source->slice({0, offset})).size());
      };
      auto source =
          std::make_shared<grammar::Source>(problem.source->name(), secrets.mask(problem.source->text()));
      const auto size = static_cast<std::uint32_t>(source->text().size());
      problem.span = {std::min(size, masked_offset(problem.span.begin)),
                      std::min(size, masked_offset(problem.span.end))};
      problem.source = std::move(source);
    }
    const std::lock_guard lock(report_mutex_);
    exit_status_ = std::max(exit_status_, verdict.exit_status);
    reporter_.on_verdict(lane, verdict);
  }

  const Library& library_;
  const RunOptions& options_;
  Reporter& reporter_;
  Redactor redactor_;
  agent::Agent agent_;
  Servers servers_;
  std::once_flag model_opened_;
  Result<std::shared_ptr<llm::Model>> model_;

  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Job> waiting_;
  int running_ = 0;
  std::map<std::string, int> folder_uses_;
  std::atomic<bool> is_stopped_ = false;

  std::mutex output_mutex_;
  std::mutex report_mutex_;
  int exit_status_ = 0;
};

}  // namespace

Result<void> write_output_line(std::string_view line, const Cancellation& cancellation) {
  const std::string bytes = std::string(line) + '\n';
  for (size_t done = 0; done < bytes.size();) {
    if (cancellation.is_cancelled()) return interrupted();
    const ssize_t count = ::write(STDOUT_FILENO, bytes.data() + done, bytes.size() - done);
    if (count < 0 && errno != EINTR) {
      return failure("cannot write to standard output: " + std::generic_category().message(errno));
    }
    done += static_cast<size_t>(std::max<ssize_t>(count, 0));
  }
  return {};
}

int run_programs(std::span<const Program> programs, const Library& library, const RunOptions& options,
                 Reporter& reporter) {
  return Run(library, options, reporter).run(programs);
}

}  // namespace hag::interpreter
