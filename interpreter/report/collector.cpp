#include "interpreter/report/collector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/report/failure_text.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::report {
namespace {

constexpr size_t moments_at_each_end = 500;
constexpr size_t most_last_steps = 15;
constexpr size_t most_heals = 1000;
constexpr size_t longest_moment = 4000;
constexpr size_t longest_exchange = 200'000;

Test test_from(const interpreter::TestCase& about) {
  return {.file = about.file,
          .name = about.name,
          .line = about.line,
          .rank = about.rank,
          .repeat = about.repeat,
          .is_set_up = about.is_set_up,
          .tags = about.tags,
          .project = about.project};
}

std::vector<Problem> problems_from(const interpreter::Diagnostics& diagnostics) {
  std::vector<Problem> problems;
  std::ranges::transform(diagnostics, std::back_inserter(problems), problem_from);
  return problems;
}

std::optional<std::string> message_of(const std::optional<Error>& error) {
  return error ? std::optional(shortened(error->message, longest_moment)) : std::nullopt;
}

Usage usage_of(const ModelCalled& call) {
  return {1, call.input_tokens, call.cached_tokens, call.output_tokens};
}

// A test's or script's own group is the attempt itself.
bool is_inner(const GroupStarted& group) {
  return group.kind != GroupStarted::Kind::script && group.kind != GroupStarted::Kind::test;
}

Moment moment_of(const StepFinished& step) {
  return {.kind = "step",
          .text = step.description,
          .file = step.place.file,
          .line = step.place.line,
          .error = message_of(step.error)};
}

bool is_check(const StepFinished& step) {
  return step.description.starts_with("expect ") || step.description.starts_with("wait until ");
}

auto find_heal(std::vector<Heal>& heals, const Healed& event) {
  return std::ranges::find_if(heals, [&](const Heal& heal) {
    return heal.line == event.place.line && heal.file == event.place.file &&
           heal.before == event.old_locator && heal.after == event.new_locator;
  });
}

}  // namespace

Moment Collector::Draft::placed(Moment moment, Duration elapsed) const {
  moment.text = shortened(std::move(moment.text), longest_moment);
  moment.depth = std::ssize(open_groups);
  moment.duration_ms = elapsed.count();
  moment.start_ms = std::max<Count>(0, (elapsed_since(start) - elapsed).count());
  return moment;
}

void Collector::Draft::add(Moment moment, Duration elapsed) {
  timeline.emplace(moments++, placed(std::move(moment), elapsed));
  if (timeline.size() > 2 * moments_at_each_end)
    watch.forget(timeline.extract(timeline.lower_bound(moments_at_each_end)).key());
}

void Collector::Draft::note_last_step(const Event& event) {
  const auto is_context = [](const GroupStarted& group) {
    return group.kind == GroupStarted::Kind::block && group.name.starts_with("context ");
  };
  if (const auto* group = std::get_if<GroupStarted>(&event); group != nullptr && is_context(*group))
    open_contexts.push_back(group->name);
  if (const auto* done = std::get_if<GroupFinished>(&event);
      done != nullptr && is_context(done->group) && !open_contexts.empty())
    open_contexts.pop_back();
  const auto* step = std::get_if<StepFinished>(&event);
  if (step == nullptr) return;
  Moment moment = moment_of(*step);
  if (!open_contexts.empty()) moment.text = open_contexts.back() + ": " + moment.text;
  last_steps.push_back(placed(std::move(moment), step->elapsed));
  if (last_steps.size() > most_last_steps) last_steps.pop_front();
}

void Collector::Draft::end_attempt() {
  if (moments > timeline.size())
    attempt.left_out.push_back(
        fmt::format("{} lines from the middle of the timeline", moments - timeline.size()));
  for (auto& [serial, moment] : timeline) attempt.timeline.push_back(std::move(moment));
  ended.push_back(std::move(attempt));
  *this = {.ended = std::move(ended)};
}

Collector::Draft& Collector::draft_of(int lane) {
  const std::lock_guard lock(mutex_);
  return drafts_[lane];
}

void Collector::on_attempt_started(int lane, const interpreter::TestCase& /*test*/,
                                   const interpreter::Attempt& attempt) {
  Draft& draft = draft_of(lane);
  if (attempt.number == 1) draft.ended.clear();
  // The browser's logs go by the wall clock, and must agree with the timeline.
  draft.start = Clock::now() - (std::chrono::system_clock::now() - attempt.started);
  draft.attempt.started_ms = std::chrono::floor<Duration>(attempt.started.time_since_epoch()).count();
}

void Collector::on_event(int lane, const Event& event) {
  Draft& draft = draft_of(lane);
  std::vector<Heal>& heals = draft.attempt.heals;
  if (const auto* call = std::get_if<ModelCalled>(&event)) draft.attempt.model.add(usage_of(*call));
  if (const auto* heal = std::get_if<Healed>(&event);
      heal != nullptr && heals.size() < most_heals && find_heal(heals, *heal) == heals.end()) {
    heals.push_back({heal->by == Healed::By::model ? "model" : "fingerprint", heal->place.file,
                     heal->place.line, heal->old_locator, heal->new_locator, heal->old_element,
                     heal->new_element});
  }
  if (const auto* step = std::get_if<AiStepDone>(&event); step != nullptr && step->by != AiStepDone::By::lock)
    draft.attempt.paid_steps.push_back(*step);
  if (detail_ != Detail::outcomes && !draft.attempt.failed_ms) draft.note_last_step(event);
  if (detail_ == Detail::evidence) add_to_timeline(draft, event);
}

void Collector::add_to_timeline(Draft& draft, const Event& event) {
  if (const auto* step = std::get_if<StepFinished>(&event)) {
    draft.add(moment_of(*step), step->elapsed);
  } else if (const auto* note = std::get_if<Note>(&event)) {
    draft.add({.kind = "note", .text = note->text});
  } else if (const auto* compared = std::get_if<ScreenshotCompared>(&event)) {
    draft.mismatches.erase(compared->baseline);
    if (!compared->actual.empty()) draft.mismatches.emplace(compared->baseline, *compared);
  } else if (const auto* ended = std::get_if<AiStepDone>(&event)) {
    const char* lead = ended->by == AiStepDone::By::lock ? "its locked body:\n" : "locked:\n";
    draft.add({.kind = "note",
               .text = ended->by == AiStepDone::By::model ? "still needs a model: " + ended->reason
                                                          : lead + ended->body});
  } else if (const auto* heal = std::get_if<Healed>(&event)) {
    draft.add({.kind = "heal",
               .text = fmt::format("{} → {}", heal->old_locator, heal->new_locator),
               .file = heal->place.file,
               .line = heal->place.line});
  } else if (const auto* call = std::get_if<ModelCalled>(&event)) {
    const auto kept = [&](const std::string& text) {
      return of_steps_.admit(shortened(text, longest_exchange), draft.attempt);
    };
    Moment moment{.kind = "model",
                  .text = call->model,
                  .exchange = Exchange{usage_of(*call), kept(call->prompt), kept(call->reply)}};
    if (!call->image.empty()) moment.image = of_steps_.admit_image(call->image, draft.attempt);
    draft.add(std::move(moment), call->elapsed);
  } else if (const auto* group = std::get_if<GroupStarted>(&event); group != nullptr && is_inner(*group)) {
    draft.add({.kind = "group",
               .text = group->kind == GroupStarted::Kind::task ? "task " + quote(group->name) : group->name,
               .file = group->place.file,
               .line = group->place.line});
    draft.open_groups.push_back(draft.moments - 1);
  } else if (const auto* done = std::get_if<GroupFinished>(&event);
             done != nullptr && is_inner(done->group) && !draft.open_groups.empty()) {
    if (const auto opened = draft.timeline.find(draft.open_groups.back()); opened != draft.timeline.end()) {
      opened->second.duration_ms = done->elapsed.count();
      opened->second.error = message_of(done->error);
    }
    draft.open_groups.pop_back();
  }
}

void Collector::on_output(int lane, std::string_view line) {
  if (detail_ != Detail::outcomes) draft_of(lane).add({.kind = "output", .text = std::string(line)});
}

void Collector::on_loop_progress(int lane, const interpreter::LoopProgress& progress) {
  draft_of(lane).is_in_parallel_loop = progress.total > 0;
}

void Collector::on_attempt_ended(int lane, const interpreter::TestCase& test,
                                 const interpreter::Attempt& attempt) {
  Draft& draft = draft_of(lane);
  Attempt& kept = draft.attempt;
  kept.duration_ms = attempt.elapsed.count();
  kept.problems = problems_from(attempt.problems);
  kept.screenshot = attempt.screenshot;
  if (kept.problems.empty()) draft.mismatches.clear();
  for (const auto& [baseline, pictures] : draft.mismatches) {
    const auto image = [&](const std::string& png) { return of_failures_.admit_image(png, kept); };
    kept.comparisons.push_back(
        {baseline, image(pictures.expected), image(pictures.actual), image(pictures.difference)});
  }
  if (detail_ == Detail::evidence && !attempt.screenshot.empty())
    kept.image = of_failures_.admit_image(read_file(attempt.screenshot).value_or(""), kept);
  take_logs(draft, !kept.problems.empty());
  if (draft.secrets && kept.failed_ms) {
    // The clean-up may have met a secret that was not known at the failure.
    kept.snapshot = masked_outline(kept.snapshot, *draft.secrets);
    std::ignore = write_file(attempt.results_folder / "failure.txt",
                             draft.secrets->mask(failure_text(test_from(test), kept, draft.last_steps)));
    failure_folders_.push_back(attempt.results_folder);
  }
  if (draft.secrets) note_secrets(*draft.secrets);
  if (detail_ != Detail::evidence) kept.snapshot.clear();
  draft.end_attempt();
  // No verdict follows, and what it spent and healed still counts.
  if (test.is_set_up && attempt.exit_status == 0) {
    Test set_up = test_from(test);
    set_up.attempts = std::exchange(draft.ended, {});
    for (const Attempt& made : set_up.attempts) set_up.duration_ms += made.duration_ms;
    take_(set_up);
  }
}

void Collector::note_secrets(const Secrets& secrets) {
  const auto is_same = [&](const auto& set) { return &set.first.state() == &secrets.state(); };
  if (std::ranges::none_of(secrets_, is_same)) secrets_.emplace_back(secrets, count_hidden(secrets));
}

std::vector<Secrets> Collector::late_secrets() const {
  std::vector<Secrets> late;
  for (const auto& [secrets, first_known] : secrets_) {
    if (count_hidden(secrets) > (secrets_.size() == 1 ? first_known : 0)) late.push_back(secrets);
  }
  return late;
}

void Collector::on_verdict(int lane, const interpreter::Verdict& verdict) {
  Draft& draft = draft_of(lane);
  // A lone task has events and no attempts.
  if (draft.attempt.model.calls > 0 || !draft.attempt.heals.empty()) draft.end_attempt();
  Test test = test_from(verdict.test);
  test.status = verdict.status;
  test.reason = verdict.reason;
  test.exit_status = verdict.exit_status;
  test.duration_ms = verdict.elapsed.count();
  test.problems = problems_from(verdict.problems);
  test.attempts = std::exchange(draft.ended, {});
  if (test.counts()) take_(test);
}

void Collector::on_page_opened(int lane, Page& page) {
  if (detail_ == Detail::outcomes) return;
  Draft& draft = draft_of(lane);
  draft.secrets = page.options().secrets;
  if (detail_ == Detail::evidence) draft.watch.add(page, travel_ != TravelFor::never);
}

void Collector::on_page_event(int lane, Page& page, const Event& event) {
  if (detail_ != Detail::evidence) return;
  Draft& draft = draft_of(lane);
  if (const auto* step = std::get_if<StepFinished>(&event)) {
    // A worker's step ran on a page of its own, and earlier.
    if (!draft.is_in_parallel_loop) draft.watch.end_step(page, draft.moments - 1, is_check(*step));
  } else if (const auto* done = std::get_if<GroupFinished>(&event);
             done != nullptr && !is_inner(done->group)) {
    // Here, rather than when the attempt has ended, so that other lanes do not wait for it.
    take_logs(draft, done->error.has_value());
  } else if (const auto* saved = std::get_if<ScreenshotSaved>(&event)) {
    std::string image = of_steps_.saved_picture(page, saved->path, draft.attempt);
    draft.add(
        {.kind = "screenshot", .text = page.options().secrets.mask(saved->path), .image = std::move(image)});
  } else if (const auto* healed = std::get_if<Healed>(&event)) {
    const auto heal = find_heal(draft.attempt.heals, *healed);
    if (heal != draft.attempt.heals.end() && heal->image.empty())
      heal->image = of_steps_.picture(page, draft.attempt);
  }
}

void Collector::on_page_done(int lane, Page& page, bool failed) {
  if (detail_ == Detail::outcomes) return;
  Draft& draft = draft_of(lane);
  if (failed) draft.attempt.failed_ms = elapsed_since(draft.start).count();
  if (keeps_travel(failed)) draft.watch.complete(page);
  if (!failed) return;
  if (detail_ == Detail::evidence) {
    of_failures_.take_snapshot(page, draft.attempt);
  } else if (!page.context().is_hung) {
    Evidence(SIZE_MAX).take_snapshot(page, draft.attempt);
  }
}

bool Collector::keeps_travel(bool failed) const {
  return travel_ == TravelFor::always || (failed && travel_ == TravelFor::failures);
}

void Collector::take_logs(Draft& draft, bool failed) {
  if (!draft.secrets) return;
  const Secrets& secrets = *draft.secrets;
  Attempt& attempt = draft.attempt;
  PageWatch::Yield yield = draft.watch.finish(keeps_travel(failed), secrets, draft.start);
  std::ranges::move(yield.left_out, std::back_inserter(attempt.left_out));
  if (yield.travel)
    (failed ? travel_of_failures_ : travel_of_passes_).take_travel(std::move(*yield.travel), attempt);
  for (auto& [serial, stop] : yield.stops) {
    const auto moment = draft.timeline.find(serial);
    if (attempt.travel && moment != draft.timeline.end()) moment->second.stop = std::move(stop);
  }
  Evidence& evidence = failed ? of_failures_ : of_steps_;
  evidence.take_console(std::move(yield.console), secrets, attempt);
  evidence.take_network(std::move(yield.network), secrets, attempt);
}

}  // namespace hag::report
