#include "cli/map/run_mapper.hpp"

#include "cli/map/writer.hpp"
#include "interpreter/report/terminal.hpp"

namespace hag::cli::map {

Result<void> RunMapper::join(interpreter::Reporters& reporters, const Arguments& arguments,
                             const std::filesystem::path& settings_file) {
  if (!arguments.has("--map")) return {};
  file_ = *arguments.last("--map");
  HAG_TRY(check_map_target(file_));
  atlas_ = std::make_shared<Atlas>(HAG_TRY(UrlPatterns::read(settings_file)));
  reporters.add(*this);
  return {};
}

Result<void> RunMapper::write(bool quietly) const {
  if (!atlas_) return {};
  const Written written = HAG_TRY(write_map(file_, "", *atlas_, walks_));
  if (!quietly) interpreter::write_error_output(grammar::printable(written.text(file_)) + "\n");
  return {};
}

RunMapper::Lane& RunMapper::lane_at(int lane) {
  const std::lock_guard lock(mutex_);
  return lanes_[lane];
}

void RunMapper::on_attempt_started(int lane, const interpreter::TestCase& test,
                                   const interpreter::Attempt& /*attempt*/) {
  Lane& own = lane_at(lane) = {};
  if (!test.name.empty()) own.open_tasks.push_back(test.name);
}

void RunMapper::on_event(int lane, const Event& event) {
  Lane& own = lane_at(lane);
  const auto* started = std::get_if<GroupStarted>(&event);
  const auto* finished = std::get_if<GroupFinished>(&event);
  if (started != nullptr && started->kind == GroupStarted::Kind::task) {
    own.open_tasks.push_back(started->name);
    if (own.current != nullptr) own.current->begin_task(started->name);
  } else if (finished != nullptr && finished->group.kind == GroupStarted::Kind::task &&
             !own.open_tasks.empty()) {
    own.open_tasks.pop_back();
    if (own.current != nullptr) own.current->end_task(finished->group.name);
  }
}

void RunMapper::on_attempt_ended(int lane, const interpreter::TestCase& /*test*/,
                                 const interpreter::Attempt& attempt) {
  if (!attempt.will_retry) std::ranges::move(lane_at(lane).walks, std::back_inserter(walks_));
}

Walk* RunMapper::turn_to(int lane, Page& page) {
  Lane& own = lane_at(lane);
  Walk* walk = own.of_pages[&page.context()];
  if (walk == nullptr || walk == own.current) return own.current;
  if (own.current != nullptr) own.current->drop_open_tasks();
  for (const std::string& name : own.open_tasks) walk->begin_task(name);
  return own.current = walk;
}

void RunMapper::on_page_opened(int lane, Page& page) {
  Lane& own = lane_at(lane);
  const auto& walk = own.walks.emplace_back(std::make_shared<Walk>(atlas_, page.options().secrets));
  walk->is_fresh = own.walks.size() == 1;
  walk->follow(page);
  own.of_pages[&page.context()] = walk.get();
  turn_to(lane, page);
}

void RunMapper::on_page_event(int lane, Page& page, const Event& event) {
  const auto* finished = std::get_if<GroupFinished>(&event);
  Walk* walk = turn_to(lane, page);
  if (finished != nullptr && !finished->error && walk != nullptr) walk->note_state(page);
}

void RunMapper::on_page_done(int lane, Page& page, bool failed) {
  // A tab that has failed may be hung, and has had its time to settle.
  if (Walk* walk = turn_to(lane, page)) walk->note_state(page, std::chrono::seconds(failed ? 1 : 3));
}

}  // namespace hag::cli::map
