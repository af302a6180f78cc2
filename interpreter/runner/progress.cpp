#include "interpreter/runner/progress.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

using report::one_line;
using report::time_text;

constexpr size_t deepest_indent = 20;
constexpr size_t steps_before_failure = 12;
constexpr size_t most_lanes_shown = 8;
constexpr Duration redraw_pause{100};

std::string heading_of(const GroupStarted& group) {
  if (group.kind == GroupStarted::Kind::test) return "test " + quote(group.name);
  if (group.kind == GroupStarted::Kind::task) return "task " + quote(group.name);
  return group.name;
}

}  // namespace

std::string Progress::outcome_line(const std::string& what, Duration elapsed, bool failed) const {
  return fmt::format("{} {}  {}", failed ? paint("31", "✗") : paint("32", "✓"), one_line(what),
                     paint("2", time_text(elapsed)));
}

std::string Progress::name_of(const TestCase& test) const {
  const std::string name = test.name.empty()      ? test.file
                           : test.is_set_up       ? test.file + " " + test.name
                           : options_.names_files ? fmt::format("{}: test {}", test.file, quote(test.name))
                                                  : "test " + quote(test.name);
  return with_project(test.repeat > 0 ? fmt::format("{} (repeat {})", name, test.repeat) : name,
                      test.project);
}

void Progress::add_line(Lane& lane, const std::string& text) const {
  const auto indent = [&](size_t depth) {
    return std::string(2 * std::min(depth + (is_brief_ ? 1 : 0), deepest_indent), ' ');
  };
  for (; lane.headings_shown < lane.headings.size(); ++lane.headings_shown)
    lane.held.push_back(indent(lane.headings_shown) +
                        paint("1", one_line(lane.headings[lane.headings_shown])) + "\n");
  lane.held.push_back(indent(lane.headings.size()) + text + "\n");
  while (is_brief_ && lane.held.size() > steps_before_failure) lane.held.pop_front();
}

std::string Progress::release(Lane& lane) {
  return fmt::format("{}", fmt::join(std::exchange(lane.held, {}), ""));
}

void Progress::on_plan(const Plan& plan) {
  const std::lock_guard lock(mutex_);
  planned_ += std::ssize(plan.tests);
  has_started_ = has_started_ || (!options_.quiet && plan.shard.count > 1);
  is_brief_ = is_live_ && planned_ > 1;
  if (is_live_ && !ticker_.joinable())
    ticker_ = std::jthread([this](const std::stop_token& stop) { keep_status_up(stop); });
}

void Progress::on_attempt_started(int lane_number, const TestCase& test, const Attempt& attempt) {
  const std::lock_guard lock(mutex_);
  collector_.on_attempt_started(lane_number, test, attempt);
  lanes_[lane_number] = {.test = one_line(name_of(test)), .project = test.project, .start = Clock::now()};
}

void Progress::on_event(int lane_number, const Event& event) {
  if (options_.quiet) return;
  const std::lock_guard lock(mutex_);
  collector_.on_event(lane_number, event);
  has_started_ = true;
  Lane& lane = lanes_[lane_number];
  const auto has_heading = [&](const GroupStarted& group) {
    return group.kind != GroupStarted::Kind::script && !(is_brief_ && group.kind == GroupStarted::Kind::test);
  };
  if (const auto* step = std::get_if<StepFinished>(&event)) {
    add_line(lane, outcome_line(step->description, step->elapsed, step->error.has_value()));
    if (is_brief_) lane.last_step = one_line(step->description);
  } else if (const auto* note = std::get_if<Note>(&event)) {
    add_line(lane, paint("33", "· " + one_line(note->text)));
  } else if (const auto* heal = std::get_if<Healed>(&event)) {
    const char* environment = heal->by == Healed::By::model ? "the model" : "its fingerprint";
    add_line(lane, paint("33", fmt::format("· healed by {}: {} → {}", environment,
                                           one_line(heal->old_locator), one_line(heal->new_locator))));
  } else if (const auto* call = std::get_if<ModelCalled>(&event)) {
    const std::string tokens =
        report::tokens_text({1, call->input_tokens, call->cached_tokens, call->output_tokens});
    add_line(lane, paint("2", fmt::format("· {}: {}  {}", one_line(call->model), tokens,
                                          time_text(call->elapsed))));
  } else if (const auto* started = std::get_if<GroupStarted>(&event)) {
    if (has_heading(*started)) {
      const bool names_file = started->kind == GroupStarted::Kind::test &&
                              (options_.parallel || !lane.project.empty()) && !lane.test.empty();
      lane.headings.push_back(names_file ? lane.test : heading_of(*started));
    } else if ((options_.names_files || !lane.project.empty()) && !is_brief_) {
      add_line(lane, paint("1;4", with_project(one_line(started->name), lane.project)));
    }
  } else if (const auto* finished = std::get_if<GroupFinished>(&event)) {
    if (has_heading(finished->group) && !lane.headings.empty()) {
      const std::string heading = std::move(lane.headings.back());
      lane.headings.pop_back();
      lane.headings_shown = std::min(lane.headings_shown, lane.headings.size());
      // Whether a test was skipped is known only with its verdict.
      if (finished->group.kind != GroupStarted::Kind::test)
        add_line(lane, outcome_line(heading, finished->elapsed, finished->error.has_value()));
    }
  }
  if (!options_.parallel && !is_brief_) write_error_output(release(lane));
}

void Progress::on_loop_progress(int lane_number, const LoopProgress& progress) {
  const std::lock_guard lock(mutex_);
  Lane& lane = lanes_[lane_number];
  if (lane.loop.total == 0) lane.loop_start = Clock::now();
  lane.loop = progress;
}

std::string Progress::errors_of(const Diagnostics& problems, const TestCase& test, int exit_status) const {
  std::string text;
  for (grammar::Diagnostic problem : problems) {
    if (exit_status == static_cast<int>(ErrorKind::interrupted)) problem.hints.clear();
    if (options_.quiet && !test.name.empty() && !test.is_set_up)
      problem.hints.push_back("in test " + quote(test.name));
    if (!test.project.empty() && (options_.quiet || test.name.empty()))
      problem.hints.push_back("in the project " + test.project);
    text += (options_.quiet || !has_started_ ? "" : "\n") + grammar::render(problem, colour_) + "\n";
  }
  return text;
}

void Progress::on_attempt_ended(int lane_number, const TestCase& test, const Attempt& attempt) {
  const std::lock_guard lock(mutex_);
  collector_.on_attempt_ended(lane_number, test, attempt);
  Lane& lane = lanes_[lane_number];
  lane.test.clear();
  if (options_.quiet) return;
  if (attempt.will_retry) {
    const std::string steps = release(lane);
    const std::string line = fmt::format(
        "{} {}  {}\n", paint("33", "↻"), one_line(name_of(test)),
        paint("2", fmt::format("attempt {} failed after {}", attempt.number, time_text(attempt.elapsed))));
    write_error_output((is_brief_ ? line + steps : steps + line) +
                       errors_of(attempt.problems, test, attempt.exit_status));
  } else if (test.is_set_up && attempt.exit_status == 0 && !is_brief_) {
    write_error_output(release(lane));
  }
}

std::string Progress::verdict_line(const Verdict& verdict) const {
  using enum Verdict::Status;
  const std::string name = name_of(verdict.test);
  if (verdict.status == not_run) return "";
  if (verdict.status == skipped)
    return paint("2", fmt::format("- {}  skipped{}{}", one_line(name), verdict.reason.empty() ? "" : ": ",
                                  one_line(verdict.reason))) +
           "\n";
  // A script's steps have said it all.
  if (verdict.test.name.empty() && !is_brief_) return "";
  const std::string remark =
      verdict.status == flaky
          ? paint("33", fmt::format("  flaky: passed on attempt {}", verdict.attempts.size()))
          : "";
  return outcome_line(name, verdict.elapsed, verdict.status != passed && verdict.status != flaky) + remark +
         "\n";
}

void Progress::on_verdict(int lane, const Verdict& verdict) {
  const std::lock_guard lock(mutex_);
  collector_.on_verdict(lane, verdict);
  ended_ += verdict.test.is_set_up ? 0 : 1;
  has_started_ = has_started_ || (!options_.quiet && verdict.status == Verdict::Status::skipped);
  const std::string steps = release(lanes_[lane]);
  const std::string line = options_.quiet || !has_started_ ? "" : verdict_line(verdict);
  const std::string errors = errors_of(verdict.problems, verdict.test, verdict.exit_status);
  write_error_output((is_brief_ ? line + (errors.empty() ? "" : steps) : steps + line) + errors);
}

std::string Progress::bar(report::Count ended, report::Count total, report::Count failed) const {
  constexpr report::Count width = 20;
  std::string cells;
  for (report::Count cell = 0; cell < width; ++cell) cells += cell < ended * width / total ? "━" : "┄";
  return fmt::format("{} {}/{}{}", paint(failed > 0 ? "31" : "32", cells), ended, total,
                     failed > 0 ? paint("1;31", fmt::format("  {} failed", failed)) : "");
}

// Empty outside a `parallel for`.
std::string Progress::loop_status(const Lane& lane) const {
  if (lane.loop.total == 0) return "";
  const auto total = static_cast<report::Count>(lane.loop.total);
  const auto ended = static_cast<report::Count>(lane.loop.done + lane.loop.failed);
  const auto in_this_run = ended - static_cast<report::Count>(lane.loop.done_before);
  std::string text = "  " + bar(ended, total, static_cast<report::Count>(lane.loop.failed));
  if (in_this_run == 0) return text;
  const auto left =
      std::chrono::ceil<std::chrono::seconds>(elapsed_since(lane.loop_start) * (total - ended) / in_this_run);
  return text + paint("2", fmt::format("  about {} left", time_text(left)));
}

std::vector<std::string> Progress::status_lines() const {
  constexpr std::array frames = {"⠋", "⠙", "⠹", "⠸", "⠼", "⠴", "⠦", "⠧", "⠇", "⠏"};
  const Duration elapsed = elapsed_since(start_);
  const std::string spinner =
      paint("36", frames.at(static_cast<size_t>(elapsed / redraw_pause) % frames.size()));
  if (!is_brief_) {
    std::string line = fmt::format("{} {}", spinner, paint("2", time_text(elapsed)));
    for (const auto& [number, lane] : lanes_) line += loop_status(lane);
    return {line};
  }

  std::vector<std::string> lines(1);
  for (const auto& [number, lane] : lanes_) {
    if (lane.test.empty() || lines.size() > most_lanes_shown) continue;
    const std::string step = lane.last_step.empty() ? "" : "  after " + lane.last_step;
    lines.push_back(fmt::format("{} {}{}  {}", spinner, lane.test, loop_status(lane),
                                paint("2", time_text(elapsed_since(lane.start)) + step)));
  }
  lines.push_back(fmt::format("{}  {}", bar(ended_, planned_, summary_.count(Verdict::Status::failed)),
                              paint("2", time_text(elapsed))));
  return lines;
}

void Progress::keep_status_up(const std::stop_token& stop) {
  std::condition_variable_any sleeper;
  std::unique_lock lock(mutex_);
  while (!sleeper.wait_for(lock, stop, redraw_pause, [&] { return stop.stop_requested(); }))
    show_status(status_lines());
  show_status({});
}

void Progress::stop_status() {
  ticker_ = {};
}

void Progress::summarize() {
  stop_status();
  if (has_started_)
    write_error_output((is_brief_ ? "\n" : "") + summary_.text(elapsed_since(start_), colour_));
}

}  // namespace hag::interpreter
