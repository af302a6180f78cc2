// A report's hold on the logs of one page, which lasts after the page has closed.
#pragma once

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/logs.hpp"
#include "runtime/protocol/dom_log.hpp"

namespace hag::browser {

class Logbook {
 public:
  // Nothing in it is masked, since a secret may become known later.
  struct Contents {
    std::vector<ConsoleEntry> console;
    std::vector<NetworkEntry> network;
    protocol::DomLog dom;
  };

  // Starts the logs. The DOM is not recorded in a stealthy browser, or in one with no layout.
  Logbook(Page& page, bool wants_dom);

  bool records_dom() const { return recorder_ != nullptr; }
  bool is_of(Page& page) const { return page.context().shared_state() == state_; }

  // Asks for a snapshot of the page's current tab, and does not wait. Gives that tab's id, if there is one.
  std::string end_step(Page& page, size_t step);
  // The same, but it waits a moment.
  std::string take_last_snapshot(Page& page, size_t step);
  void fetch_resources(const Deadline& deadline);

  // The DOM's log is handed over, and not copied.
  Contents take();

 private:
  std::string ask_for_snapshot(Page& page, size_t step, const std::optional<Deadline>& wait);

  std::shared_ptr<Instance> instance_;
  protocol::ContextPtr state_;
  std::shared_ptr<protocol::DomRecorder> recorder_;
};

}  // namespace hag::browser
