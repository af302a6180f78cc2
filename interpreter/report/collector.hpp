// Follows a run, and hands on each test as plain data as soon as it has ended.
#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "interpreter/report/evidence.hpp"
#include "interpreter/report/model.hpp"
#include "interpreter/report/page_watch.hpp"
#include "runtime/core/deadline.hpp"

namespace hag::report {

class Collector : public interpreter::Reporter {
 public:
  // Each level has what those before it have. `output` writes a text file beside each failure, and only the
  // last asks anything of the browser before a failure.
  enum class Detail { outcomes, output, evidence };

  Collector(Detail detail, std::function<void(const Test&)> take, TravelFor travel = TravelFor::never)
      : detail_(detail), travel_(travel), take_(std::move(take)) {}

  // In all shards together.
  Count selected() const { return selected_; }

  // Each set of secrets that some attempt ended without knowing whole. Projects have sets of their own.
  std::vector<Secrets> late_secrets() const;
  // Where attempts have left a failure's text.
  const std::vector<std::filesystem::path>& failure_folders() const { return failure_folders_; }

  void on_plan(const interpreter::Plan& plan) override { selected_ += static_cast<Count>(plan.selected); }
  void on_attempt_started(int lane, const interpreter::TestCase& test,
                          const interpreter::Attempt& attempt) override;
  void on_event(int lane, const Event& event) override;
  void on_output(int lane, std::string_view line) override;
  void on_loop_progress(int lane, const interpreter::LoopProgress& progress) override;
  void on_attempt_ended(int lane, const interpreter::TestCase& test,
                        const interpreter::Attempt& attempt) override;
  void on_verdict(int lane, const interpreter::Verdict& verdict) override;
  void on_page_opened(int lane, Page& page) override;
  void on_page_event(int lane, Page& page, const Event& event) override;
  void on_page_done(int lane, Page& page, bool failed) override;

 private:
  // A test that is under way.
  struct Draft {
    std::vector<Attempt> ended;
    Attempt attempt;
    Clock::time_point start = Clock::now();
    std::map<size_t, Moment> timeline;  // By serial number; a long one loses its middle.
    size_t moments = 0;
    std::vector<size_t> open_groups;
    std::map<std::string, ScreenshotCompared> mismatches;  // By baseline, unless it matched later.
    std::deque<Moment> last_steps;                         // Up to the failure.
    std::vector<std::string> open_contexts;                // Their opening words.
    std::optional<Secrets> secrets;                        // Once there is a page.
    PageWatch watch;
    bool is_in_parallel_loop = false;

    Moment placed(Moment moment, Duration elapsed) const;
    void add(Moment moment, Duration elapsed = {});
    void note_last_step(const Event& event);
    void end_attempt();
  };

  Draft& draft_of(int lane);
  void add_to_timeline(Draft& draft, const Event& event);
  void note_secrets(const Secrets& secrets);
  bool keeps_travel(bool failed) const;
  void take_logs(Draft& draft, bool failed);

  Detail detail_;
  TravelFor travel_;
  Count selected_ = 0;
  std::function<void(const Test&)> take_;
  // Apart, so that what passes cannot crowd out what explains a failure.
  Evidence of_failures_{size_t{96} << 20};
  Evidence of_steps_{size_t{48} << 20};
  Evidence travel_of_failures_{size_t{128} << 20};
  Evidence travel_of_passes_{size_t{64} << 20};
  std::vector<std::pair<Secrets, size_t>> secrets_;  // Each with its size when its first attempt ended.
  std::vector<std::filesystem::path> failure_folders_;
  std::mutex mutex_;
  std::map<int, Draft> drafts_;
};

}  // namespace hag::report
