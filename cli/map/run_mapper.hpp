// Maps the pages of `hag run --map`.
#pragma once

#include "cli/map/walk.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/report/reporter.hpp"

namespace hag::cli::map {

// Each `test` and each `task` block is a task of the map.
class RunMapper : public interpreter::Reporter {
 public:
  // Both do nothing without --map. The first refuses what it can before anything runs.
  Result<void> join(interpreter::Reporters& reporters, const Arguments& arguments,
                    const std::filesystem::path& settings_file);
  Result<void> write(bool quietly) const;

  void on_attempt_started(int lane, const interpreter::TestCase& test,
                          const interpreter::Attempt& attempt) override;
  void on_event(int lane, const Event& event) override;
  void on_attempt_ended(int lane, const interpreter::TestCase& test,
                        const interpreter::Attempt& attempt) override;
  void on_page_opened(int lane, Page& page) override;
  void on_page_event(int lane, Page& page, const Event& event) override;
  void on_page_done(int lane, Page& page, bool failed) override;

 private:
  struct Lane {
    std::vector<std::shared_ptr<Walk>> walks;
    std::map<const browser::Context*, Walk*> of_pages;
    Walk* current = nullptr;
    std::vector<std::string> open_tasks;  // A task may begin before there is a page.
  };

  Lane& lane_at(int lane);
  // The walk of that page, to which the open tasks move.
  Walk* turn_to(int lane, Page& page);

  std::filesystem::path file_;
  std::shared_ptr<Atlas> atlas_;
  std::mutex mutex_;
  std::map<int, Lane> lanes_;
  std::vector<std::shared_ptr<Walk>> walks_;  // Of the attempts that have ended.
};

}  // namespace hag::cli::map
