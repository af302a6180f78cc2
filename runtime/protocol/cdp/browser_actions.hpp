// Tells what a person does with the browser's own controls from what pages do: addresses, history and tabs.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "runtime/protocol/cdp/events.hpp"

namespace hag::cdp {

// Runs under the driver's lock, and must outlive its last reply.
class BrowserActions {
 public:
  explicit BrowserActions(const PersonListener& listener) : listener_(listener) {}

  void on_tab(const TabEvent& event);
  void on_event(const TabEvent& event);
  void notice_closed_tabs();

  // As Attendance has them.
  bool has_tabs() const { return !visits_.empty(); }
  int number_of(const std::string& tab);
  void blame_page(const std::string& tab, BrowserAction action);

 private:
  struct Visit {
    std::shared_ptr<const Tab> tab;
    bool has_committed = false;
    bool is_from_page = false;  // A page opened it.
    bool closes_itself = false;
    bool goes_back_itself = false;
    std::set<std::string> requested;  // The addresses that the page has asked for since the last commit.
    Value started;                    // The parameters of the navigation that is under way.
    int position = 0;                 // In its history.
  };

  Visit* find(const std::string& tab);
  void on_commit(const TabEvent& event, Visit& visit, const std::string& url);
  void follow_history(const TabEvent& event, bool is_by_person);

  const PersonListener& listener_;
  std::vector<Visit> visits_;  // Oldest first.
  bool expects_tab_ = false;   // A page has asked for one.
};

}  // namespace hag::cdp
