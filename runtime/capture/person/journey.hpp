// Tells what a person does with the browser's own controls from what pages do: addresses, history and tabs.
#pragma once

#include <memory>
#include <set>
#include <string>

#include "runtime/capture/person/timeline.hpp"
#include "runtime/protocol/cdp/events.hpp"

namespace hag::recorder {

// Runs under the connection's lock, and must outlive its last reply.
class Journey {
 public:
  explicit Journey(Timeline& timeline) : timeline_(timeline) {}

  void on_tab(const cdp::TabEvent& event);
  void on_event(const cdp::TabEvent& event);
  // What a page says of itself, in the words of runtime/injected/record/main.ts.
  void on_news(const cdp::Tab& tab, const std::string& news);

  void notice_closed_tabs();
  bool has_tabs() const { return !visits_.empty(); }

  // Adds `entry`, as something done in this tab.
  void add(const std::string& tab, Entry entry);

 private:
  struct Visit {
    std::shared_ptr<const cdp::Tab> tab;
    bool has_committed = false;
    bool is_from_page = false;  // A page opened it.
    bool closes_itself = false;
    bool goes_back_itself = false;
    std::set<std::string> requested;  // The addresses that the page has asked for since the last commit.
    Value started;                    // The parameters of the navigation that is under way.
    int position = 0;                 // In its history.
  };

  Visit* find(const std::string& tab);
  void on_commit(const cdp::TabEvent& event, Visit& visit, const std::string& url);
  void follow_history(const cdp::TabEvent& event, bool is_by_person);

  Timeline& timeline_;
  std::vector<Visit> visits_;  // Oldest first.
  bool expects_tab_ = false;   // A page has asked for one.
};

}  // namespace hag::recorder
