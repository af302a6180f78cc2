#include "interpreter/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/report/terminal.hpp"
#include "runtime/core/text.hpp"

namespace hag::report {
namespace {

constexpr size_t longest_line = 200;

const char* style_of(Status status) {
  if (status == Status::passed) return "1;32";
  if (status == Status::failed || status == Status::interrupted) return "1;31";
  return status == Status::flaky ? "1;33" : "2";
}

std::string cause_of(const Test& test) {
  const bool is_flaky = test.status == Status::flaky && !test.attempts.empty();
  const std::vector<Problem>& problems = is_flaky ? test.attempts.front().problems : test.problems;
  if (problems.empty()) return one_line(test.reason);
  const Problem& first = problems.front();
  const std::string place =
      first.file.empty() ? "" : fmt::format("{}:{}:{}: ", first.file, first.line, first.column);
  return one_line(place + first.message);
}

}  // namespace

std::string time_text(Duration elapsed) {
  const auto milliseconds = elapsed.count();
  if (milliseconds < 1000) return fmt::format("{}ms", milliseconds);
  if (milliseconds >= 120'000) return fmt::format("{}m {}s", milliseconds / 60'000, milliseconds / 1000 % 60);
  return fmt::format("{:.1f}s", std::chrono::duration<double>(elapsed).count());
}

std::string one_line(std::string_view text) {
  const auto characters = code_points(text.substr(0, 4 * (longest_line + 1)));
  const bool is_cut = characters.size() > longest_line;
  std::string line =
      grammar::printable(is_cut ? std::string_view(text.data(), characters[longest_line].data()) : text);
  std::ranges::replace(line, '\n', ' ');
  return is_cut ? line + "…" : line;
}

std::string tokens_text(const Usage& usage) {
  const std::string cached = usage.cached_tokens > 0 ? fmt::format(" ({} cached)", usage.cached_tokens) : "";
  return fmt::format("{} tokens in{}, {} out", usage.input_tokens, cached, usage.output_tokens);
}

void Summary::add(const Test& test) {
  for (const Attempt& attempt : test.attempts) {
    model_.add(attempt.model);
    for (const AiStepDone& step : attempt.paid_steps)
      paid_steps_[{step.place.file, step.place.line, step.place.column}] = step;
    for (const Heal& heal : attempt.heals)
      heals_.emplace(heal.file, heal.line,
                     fmt::format("{} → {}", one_line(heal.before), one_line(heal.after)));
  }
  if (!test.counts()) return;
  ++counts_[test.status];
  if (test.status != Status::failed && test.status != Status::flaky && test.status != Status::interrupted)
    return;
  std::string name = test.file + (test.name.empty() ? "" : ": test " + quote(test.name));
  if (test.repeat > 0) name += fmt::format(" (repeat {})", test.repeat);
  troubles_.insert(
      {{{test.file, test.is_set_up ? -1 : test.rank}, test.key()},
       {test.status, interpreter::with_project(one_line(name), one_line(test.project)), cause_of(test)}});
}

Count Summary::total() const {
  Count all = 0;
  for (const auto& [status, number] : counts_) all += number;
  return all;
}

std::string Summary::text(Duration elapsed, bool colour, bool shows_lone_failure) const {
  const auto paint = [&](const char* style, const std::string& words) {
    return interpreter::painted(colour, style, words);
  };
  std::string lines;
  std::vector<std::string> totals;
  for (const Status status : {Status::failed, Status::interrupted, Status::flaky, Status::passed,
                              Status::skipped, Status::not_run}) {
    const std::string word = status == Status::not_run ? "not run" : std::string(name_of(status));
    if (count(status) > 0 || (status == Status::passed && counts_.empty()))
      totals.push_back(paint(style_of(status), fmt::format("{} {}", count(status), word)));
    if (total() == 1 && status != Status::flaky && !shows_lone_failure) continue;
    for (const auto& [place, trouble] : troubles_) {
      if (trouble.status != status) continue;
      lines += fmt::format("{} {}\n", paint(style_of(status), word + ":"), trouble.test);
      if (!trouble.cause.empty()) lines += fmt::format("  {}\n", trouble.cause);
    }
  }
  for (const auto& [file, line, change] : heals_)
    lines += fmt::format("{} {}:{}: {}\n", paint("33", "healed:"), one_line(file), line, change);
  for (const auto& [place, step] : paid_steps_) {
    const bool is_locked = step.by == AiStepDone::By::model_locking;
    lines += fmt::format("{} {}:{}: {}\n", is_locked ? paint("32", "locked:") : paint("33", "needs a model:"),
                         one_line(step.place.file), step.place.line, one_line(step.step));
    if (!is_locked) lines += fmt::format("  {}\n", one_line(step.reason));
  }
  lines += fmt::format("{} in {}", fmt::join(totals, ", "), time_text(elapsed));
  if (!heals_.empty()) lines += fmt::format("; {} healed", counted(heals(), "locator"));
  if (model_.calls > 0)
    lines += fmt::format("; {}, {}", counted(model_.calls, "model call"), tokens_text(model_));
  return lines + "\n";
}

}  // namespace hag::report
