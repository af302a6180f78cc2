// One thread of a `parallel for`: its page, and what its item has said and written so far.
#pragma once

#include <hag/page.hpp>

#include "interpreter/parallel/checkpoint.hpp"
#include "runtime/browser/profile.hpp"
#include "runtime/net/pacer.hpp"

namespace hag::interpreter {

// An event for the log, or a line of output.
using Utterance = std::function<Result<void>()>;

// It is held until the items before it are done.
struct ItemOutcome {
  Result<ItemResult> result;
  std::vector<Utterance> said;
  std::vector<stdlib::NewRows> rows;
  FileSet replaced;
  std::shared_ptr<Page> page;  // Only after a failure.
};

// Made and used on its own thread.
class Worker {
 public:
  using ProfileSource = std::function<Result<browser::Profile>()>;

  // The pacer may be null.
  Worker(const PageOptions& parent, ProfileSource parent_profile,
         std::shared_ptr<browser::StepObserver> observer, net::Pacer* pacer);
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker();

  // Null outside a parallel loop.
  static Worker* of_thread();

  ItemOutcome run(const std::function<Result<ItemResult>()>& item);

  // The rest is for the code of an item.

  // Their listener holds its events.
  const PageOptions& page_options() const { return options_; }
  void hold(Utterance utterance) { outcome_.said.push_back(std::move(utterance)); }
  // Opens it if need be. It does not show what the last item left, and lasts until this one ends.
  Result<Page*> page();
  // The next use of the page loads an address, so there is no need to clear it first.
  void expect_load() { shows_last_item_ = false; }

 private:
  Result<void> open_page();
  bool is_page_worn();

  PageOptions options_;
  ProfileSource parent_profile_;
  std::shared_ptr<browser::StepObserver> observer_;
  std::optional<browser::Profile> profile_;
  std::shared_ptr<Page> page_;
  int items_on_page_ = 0;
  bool has_used_page_ = false;  // In this item.
  bool shows_last_item_ = false;
  bool needs_new_page_ = true;
  ItemOutcome outcome_;
};

}  // namespace hag::interpreter
