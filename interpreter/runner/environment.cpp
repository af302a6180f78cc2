#include "interpreter/runner/environment.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>

#include "interpreter/policy/lock_runner.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::interpreter {
namespace {

// A name that is safe as one folder's.
std::string slug(std::string_view name) {
  constexpr size_t longest = 200;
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

RunOptions under_limit(RunOptions options, const TimeLimit& limit) {
  options.page.cancellation = options.browser.cancellation = limit.cancellation();
  return options;
}

}  // namespace

void RunState::conclude(int lane, const Verdict& verdict) {
  const bool has_failed = verdict.status == Verdict::Status::failed;
  if (has_failed && policy.fails_fast) stop("an earlier test failed");
  const bool was_cut_off = verdict.status == Verdict::Status::not_run && time_limit.is_up();
  const std::lock_guard lock(report_mutex_);
  exit_status_ = std::max({exit_status_.load(), verdict.exit_status, was_cut_off ? 1 : 0});
  reporter.on_verdict(lane, verdict);
}

int RunState::exit_status() const {
  return interruption.is_cancelled() ? static_cast<int>(ErrorKind::interrupted) : exit_status_.load();
}

void RunState::stop(const std::string& reason) {
  const std::lock_guard lock(mutex_);
  if (reason_to_stop_.empty()) reason_to_stop_ = reason;
}

std::string RunState::reason_to_stop() const {
  if (time_limit.is_up()) return time_limit.complaint("run");
  if (interruption.is_cancelled()) return "the run was interrupted";
  const std::lock_guard lock(mutex_);
  return reason_to_stop_;
}

std::filesystem::path RunState::new_results_folder(const std::filesystem::path& parent,
                                                   std::string_view name) {
  const std::string stem = slug(name);
  const std::lock_guard lock(mutex_);
  std::string unique = stem;
  for (int& uses = folder_uses_[parent / stem]; ++uses > 1;) {
    unique = fmt::format("{}-{}", stem, uses);
    if (folder_uses_[parent / unique]++ == 0) break;
  }
  return parent / unique;
}

RunEnvironment::RunEnvironment(RunState& state, const stdlib::Library& library, RunOptions options)
    : run_(state),
      library_(library),
      options_(under_limit(std::move(options), state.time_limit)),
      redactor_(options_.page.secrets),
      agent_(agent_settings()),
      servers_(options_.servers, options_.page.secrets, options_.page.cancellation) {
  for (const auto& [name, text] : inventory_of(options_.inputs)) redactor_.declared(name, text);
}

Result<void> RunEnvironment::start_application() {
  const auto start = std::exchange(options_.start_application, nullptr);
  if (!start) return {};
  const std::string address = HAG_TRY(start(options_.page.cancellation));
  if (!address.empty()) options_.page.base_url = address;
  return {};
}

Host RunEnvironment::host_for(int lane, const std::filesystem::path& results_folder) {
  PageOptions page = options_.page;
  page.results_folder = results_folder;
  page.listener = [this, lane](const Event& event) { run_.tell(&Reporter::on_event, lane, event); };
  return {
      .library = library_,
      .redactor = redactor_,
      .agent = agent_,
      .servers = &servers_,
      .new_lock_policy = new_lock_runner,
      .locks = {.frozen = options_.frozen, .updates = options_.update, .heals = options_.heal},
      .allowed_hosts = options_.agent.allowed_hosts,
      .page_options = std::move(page),
      .check_model = [this] { return model().map([](const auto& /*model*/) {}); },
      .write_line =
          [this, lane](std::string_view line) { return write_line(lane, line, options_.page.cancellation); },
      .escape_json = inert_json,
      .writes_to_terminal = !options_.write_line && ::isatty(STDOUT_FILENO) != 0,
      .show_progress =
          [this, lane](const LoopProgress& progress) {
            run_.tell(&Reporter::on_loop_progress, lane, progress);
          },
      .sessions = &sessions_,
      .files = &files_,
      .project = options_.project.name};
}

Diagnostic RunEnvironment::masked(Diagnostic problem) const {
  const Secrets& secrets = redactor_.secrets();
  problem.message = secrets.mask(problem.message);
  for (std::string& hint : problem.hints) hint = secrets.mask(hint);
  if (!problem.source || !has_anything_to_hide(secrets)) return problem;
  // The script itself may spell out a secret's value.
  auto source =
      std::make_shared<grammar::Source>(problem.source->name(), secrets.mask(problem.source->text()));
  const auto masked_offset = [&](std::uint32_t offset) {
    return static_cast<std::uint32_t>(
        std::min(source->text().size(), secrets.mask(problem.source->slice({0, offset})).size()));
  };
  problem.span = {masked_offset(problem.span.begin), masked_offset(problem.span.end)};
  problem.source = std::move(source);
  return problem;
}

Diagnostic RunEnvironment::problem_from(const Error& error) const {
  return masked(diagnostic_of(error));
}

agent::Settings RunEnvironment::agent_settings() {
  agent::Settings settings = options_.agent;
  settings.open_model = [this] { return model(); };
  return settings;
}

Result<std::shared_ptr<llm::Model>> RunEnvironment::model() {
  std::call_once(model_opened_, [&] {
    model_ = options_.agent.open_model ? options_.agent.open_model() : llm::open_model(options_.model);
  });
  return model_;
}

Result<void> RunEnvironment::write_line(int lane, std::string_view line, const Cancellation& cancellation) {
  if (run_.policy.only_plans) return {};
  const std::lock_guard lock(output_mutex_);
  HAG_TRY(options_.write_line ? options_.write_line(line) : write_output_line(line, cancellation));
  run_.tell(&Reporter::on_output, lane, line);
  return {};
}

}  // namespace hag::interpreter
