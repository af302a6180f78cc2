// Builds the timeline from what the recorder's script and the browser say of a person.
#pragma once

#include <map>

#include "runtime/capture/person/timeline.hpp"
#include "runtime/protocol/attendance.hpp"

namespace hag::recorder {

// Runs under the driver's lock, and must outlive the driver.
class TimelineBuilder {
 public:
  protocol::PersonListener handlers();
  // No page has anything to say before this.
  void follow(protocol::Attendance& attendance) { attendance_ = &attendance; }

  const Timeline& timeline() const { return timeline_; }
  bool is_over() { return is_finished_ || !attendance_->has_tabs(); }
  // Each frame answers after whatever it had to say before.
  protocol::Calls show_status();

  int steps_shown = 0;

 private:
  void on_message(const protocol::Tab& tab, const std::string& frame, const std::string& key,
                  const Value& message);
  void on_step(const protocol::Tab& tab, const std::string& frame, const std::string& key,
               const Value& message);
  void on_action(const std::string& tab, protocol::BrowserAction action, const std::string& url);
  void on_dialog_closed(const std::string& type, bool is_accepted, const std::string& text);
  void add(const std::string& tab, Entry entry);
  Entry* find(const std::string& key);
  protocol::Call show_status(const std::string& frame);
  // Asks again what the elements around the frame are called.
  void name_afresh(const protocol::Tab& tab, const std::string& frame);
  std::vector<FrameName> names_around(const protocol::Tab& tab, const std::string& frame);

  protocol::Attendance* attendance_ = nullptr;
  Timeline timeline_;
  std::map<std::string, FrameName> names_;  // By frame.
  bool is_checking_ = false;
  bool is_finished_ = false;
};

}  // namespace hag::recorder
