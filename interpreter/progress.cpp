#include "interpreter/progress.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

constexpr size_t longest_line = 200;
constexpr size_t deepest_indent = 20;

std::string one_line(std::string_view text) {
  const auto characters = code_points(text.substr(0, 4 * (longest_line + 1)));
  const bool is_cut = characters.size() > longest_line;
  std::string line =
      grammar::printable(is_cut ? std::string_view(text.data(), characters[longest_line].data()) : text);
  std::ranges::replace(line, '\n', ' ');
  return is_cut ? line + "…" : line;
}

std::string time_text(Duration elapsed) {
  if (elapsed.count() < 1000) return fmt::format("{}ms", elapsed.count());
  return fmt::format("{:.1f}s", std::chrono::duration<double>(elapsed).count());
}

std::string tokens_text(const ModelCalled& call) {
  const std::string cached = call.cached_tokens > 0 ? fmt::format(" ({} cached)", call.cached_tokens) : "";
  return fmt::format("{} tokens in{}, {} out", call.input_tokens, cached, call.output_tokens);
}

std::string heading_of(const GroupStarted& group) {
  if (group.kind == GroupStarted::Kind::test) return "test " + quote(group.name);
  if (group.kind == GroupStarted::Kind::task) return "task " + quote(group.name);
  return group.name;
}

}  // namespace

bool wants_colour() {
  return ::isatty(STDERR_FILENO) != 0 && environment_variable("NO_COLOR").empty() &&
         environment_variable("TERM") != "dumb";
}

void write_error_output(std::string_view text) {
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
}

std::string Progress::paint(std::string_view style, const std::string& text) const {
  return colour_ ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
}

std::string Progress::outcome_line(const std::string& what, Duration elapsed, bool failed) const {
  return fmt::format("{} {}  {}", failed ? paint("31", "✗") : paint("32", "✓"), one_line(what),
                     paint("2", time_text(elapsed)));
}

void Progress::add_line(Lane& lane, const std::string& text) const {
  const auto indent = [](size_t depth) { return std::string(2 * std::min(depth, deepest_indent), ' '); };
  for (; lane.headings_shown < lane.headings.size(); ++lane.headings_shown) {
    lane.held +=
        indent(lane.headings_shown) + paint("1", one_line(lane.headings[lane.headings_shown])) + "\n";
  }
  lane.held += indent(lane.headings.size()) + text + "\n";
}

void Progress::on_event(int lane_number, const Event& event) {
  if (options_.quiet) return;
  has_started_ = true;
  Lane& lane = lanes_[lane_number];
  if (const auto* step = std::get_if<StepFinished>(&event)) {
    add_line(lane, outcome_line(step->description, step->elapsed, step->error.has_value()));
  } else if (const auto* note = std::get_if<Note>(&event)) {
    add_line(lane, paint("33", "· " + one_line(note->text)));
  } else if (const auto* heal = std::get_if<Healed>(&event)) {
    const std::string change =
        fmt::format("{} → {}", one_line(heal->old_locator), one_line(heal->new_locator));
    const char* stage = heal->by == Healed::By::model ? "the model" : "its fingerprint";
    add_line(lane, paint("33", fmt::format("· healed by {}: {}", stage, change)));
    heals_.insert({{heal->place.file, heal->place.line}, change});
  } else if (const auto* call = std::get_if<ModelCalled>(&event)) {
    ++model_calls_;
    model_totals_.input_tokens += call->input_tokens;
    model_totals_.cached_tokens += call->cached_tokens;
    model_totals_.output_tokens += call->output_tokens;
    add_line(lane, paint("2", fmt::format("· {}: {}  {}", one_line(call->model), tokens_text(*call),
                                          time_text(call->elapsed))));
  } else if (const auto* started = std::get_if<GroupStarted>(&event)) {
    if (started->kind != GroupStarted::Kind::script) {
      lane.headings.push_back(heading_of(*started));
    } else if (options_.names_files) {
      add_line(lane, paint("1;4", one_line(started->name)));
    }
  } else if (const auto* finished = std::get_if<GroupFinished>(&event)) {
    if (finished->group.kind != GroupStarted::Kind::script && !lane.headings.empty()) {
      lane.headings.pop_back();
      lane.headings_shown = std::min(lane.headings_shown, lane.headings.size());
      add_line(lane,
               outcome_line(heading_of(finished->group), finished->elapsed, finished->error.has_value()));
    }
  }
  // A script that has tests gets no verdict of its own, which would have let its lines out.
  const auto* ended = std::get_if<GroupFinished>(&event);
  const bool ends_script = ended != nullptr && ended->group.kind == GroupStarted::Kind::script;
  if (!options_.parallel || ends_script) write_error_output(std::exchange(lane.held, ""));
}

void Progress::on_verdict(int lane, const Verdict& verdict) {
  std::string text = std::exchange(lanes_[lane].held, "");
  const std::string& name = verdict.test.name;
  for (Diagnostic problem : verdict.problems) {
    if (verdict.exit_status == static_cast<int>(ErrorKind::interrupted)) problem.hints.clear();
    if (options_.quiet && !name.empty()) problem.hints.push_back("in test " + quote(name));
    text += (options_.quiet || !has_started_ ? "" : "\n") + grammar::render(problem, colour_) + "\n";
  }
  write_error_output(text);
  if (verdict.exit_status == 0) {
    if (verdict.status == Verdict::Status::passed || verdict.status == Verdict::Status::flaky) ++passed_;
  } else {
    failed_.push_back(verdict.test.file + (name.empty() ? "" : ": test " + quote(name)));
  }
}

void Progress::summarize() const {
  if (!has_started_) return;
  std::string text;
  for (const auto& [place, change] : heals_)
    text +=
        fmt::format("{} {}:{}: {}\n", paint("33", "healed:"), one_line(place.first), place.second, change);
  if (passed_ > 0 || failed_.size() > 1) {
    for (const std::string& name : failed_)
      text += fmt::format("{} {}\n", paint("31", "failed:"), one_line(name));
  }
  std::vector<std::string> counts;
  if (!failed_.empty()) counts.push_back(paint("1;31", fmt::format("{} failed", failed_.size())));
  if (passed_ > 0 || failed_.empty()) counts.push_back(paint("1;32", fmt::format("{} passed", passed_)));
  text += fmt::format("{} in {}", fmt::join(counts, ", "), time_text(elapsed_since(start_)));
  if (!heals_.empty())
    text += fmt::format("; {} locator{} healed", heals_.size(), heals_.size() == 1 ? "" : "s");
  if (model_calls_ > 0) {
    text += fmt::format("; {} model call{}, {}", model_calls_, model_calls_ == 1 ? "" : "s",
                        tokens_text(model_totals_));
  }
  write_error_output(text + "\n");
}

}  // namespace hag::interpreter
