// hag replay: runs a recording, and says for each step what found its element.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "cli/playback/observations.hpp"
#include "cli/playback/playback.hpp"
#include "cli/scripts/scripts.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/step_observer.hpp"

namespace hag::cli {
namespace {

// The last of these that had a part in a step gets the credit.
enum class Finder { none, locator, fallback, healing, model };

constexpr std::array<std::string_view, 5> finder_names = {"", "locator", "fallback", "healing", "model"};

// Stands between the run and its progress, and puts the finder before each step. The run has one lane.
class Attribution : public interpreter::Reporter, public browser::StepObserver {
 public:
  explicit Attribution(interpreter::Reporter& progress) : progress_(progress) {}

  void on_page_opened(int /*lane*/, Page& page) override {
    page.context().observer = {std::shared_ptr<StepObserver>(), this};
    secrets_ = page.options().secrets;
  }

  void before_step(Page& page, const Step& step, browser::HealRequests& /*heals*/) override {
    shown_ = step;
    finder_ = Finder::none;
    for (Value& operand : shown_->operands) {
      if (!operand.is(Value::Type::locator)) continue;
      const bool falls_back = needs_fallback(page, step, operand.as_locator());
      finder_ = std::max(finder_, falls_back ? Finder::fallback : Finder::locator);
      operand = first_choice(operand.as_locator());
    }
  }

  void on_password(const Step& step, const PasswordEntry& entry) override {
    hide_password(secrets_, entry);
    for (size_t at = 0; at < step.operands.size(); ++at) {
      if (step.operands[at].is_secret()) shown_->operands[at].mark_secret();
    }
  }

  void after_step(Page& /*page*/, const Step& step, const browser::HealRequests& heals) override {
    if (std::ranges::any_of(heals, [](const auto& heal) { return heal.second.is_healed; }))
      finder_ = Finder::healing;
    if (finder_ == Finder::none) return;
    // What a model chose in a loop's first turn serves for the others.
    if (ai_depth_ > 0 || has_asked_model_) lines_by_model_.insert(step.place.line);
    if (lines_by_model_.contains(step.place.line)) finder_ = Finder::model;
  }

  void on_event(int lane, const Event& event) override {
    if (const auto* started = std::get_if<GroupStarted>(&event))
      ai_depth_ += started->kind == GroupStarted::Kind::ai ? 1 : 0;
    if (const auto* ended = std::get_if<GroupFinished>(&event)) {
      ai_depth_ -= ended->group.kind == GroupStarted::Kind::ai ? 1 : 0;
      has_asked_model_ = false;
    }
    has_asked_model_ = has_asked_model_ || std::holds_alternative<ModelCalled>(event);
    const auto* finished = std::get_if<StepFinished>(&event);
    if (finished == nullptr) return progress_.on_event(lane, event);

    const auto finder = static_cast<size_t>(finished->error ? Finder::none : finder_);
    ++counts_.at(finder);
    StepFinished told = *finished;
    told.description = fmt::format("{:8}  {}", finder_names.at(finder),
                                   shown_ ? secrets_.mask(to_string(*shown_)) : told.description);
    shown_.reset();
    finder_ = Finder::none;
    has_asked_model_ = false;
    progress_.on_event(lane, told);
  }

  void on_plan(const interpreter::Plan& plan) override { progress_.on_plan(plan); }
  void on_attempt_started(int lane, const interpreter::TestCase& test,
                          const interpreter::Attempt& attempt) override {
    progress_.on_attempt_started(lane, test, attempt);
  }
  void on_attempt_ended(int lane, const interpreter::TestCase& test,
                        const interpreter::Attempt& attempt) override {
    progress_.on_attempt_ended(lane, test, attempt);
  }
  void on_verdict(int lane, const interpreter::Verdict& verdict) override {
    progress_.on_verdict(lane, verdict);
  }

  std::string summary() const {
    return fmt::format(
        "elements found: {} by their locator, {} by a fallback, {} by healing, {} by a model\n", counts_[1],
        counts_[2], counts_[3], counts_[4]);
  }

 private:
  interpreter::Reporter& progress_;
  Finder finder_ = Finder::none;
  Secrets secrets_;
  std::optional<Step> shown_;  // The step that is under way, with only its first choice of each locator.
  int ai_depth_ = 0;
  bool has_asked_model_ = false;
  std::set<int> lines_by_model_;
  std::array<int, finder_names.size()> counts_{};
};

Result<int> replay(const Arguments& arguments) {
  const std::string& path = arguments.positional[0];
  if (is_script_name(path))
    return usage_error(path + " is a script, not a recording", {"try: hag run " + path});
  const codegen::Imported imported = HAG_TRY(import_recording(arguments));
  Playback playback = HAG_TRY(prepare_playback(imported, arguments));
  playback.options.jobs = 1;
  if (!playback.settings.quiet) print_notes(imported);
  interpreter::Progress progress({.quiet = playback.settings.quiet});
  Attribution attribution(progress);
  const int status = playback.run(attribution);
  if (!playback.settings.quiet && status <= static_cast<int>(ErrorKind::failure))
    interpreter::write_error_output(attribution.summary());
  progress.summarize();
  return status;
}

int replay_and_report(const Arguments& arguments) {
  const Result<int> status = replay(arguments);
  return status ? *status : report(status.error());
}

}  // namespace

Command replay_command() {
  std::vector<Flag> flags = reading_flags();
  std::ranges::move(playback_flags(), std::back_inserter(flags));
  return {.name = "replay",
          .summary = "Run a recording, with no script",
          .example = "hag replay checkout.json --param base=http://localhost:8080",
          .positional = {"RECORDING", "A recording in any format that `hag gen` reads"},
          .flags = std::move(flags),
          .run = replay_and_report};
}

}  // namespace hag::cli
