// Runs code one entry at a time, on one page, and keeps what each entry declares for the next.
#pragma once

#include "interpreter/runner/browser_slot.hpp"
#include "interpreter/runner/environment.hpp"
#include "runtime/browser/context/step_observer.hpp"

namespace hag::interpreter {

// While it lasts, the host and the evaluator's page answer to it alone, and tell no reporter anything.
class Console {
 public:
  struct Reply {
    Diagnostics problems;  // With secrets masked.
    int status = 0;
    std::optional<Value> value;  // Of an expression that stood alone.
  };

  // Entries add to the top level of `home`, and are kept in `entries`.
  Console(RunEnvironment& environment, Host& host, Evaluator& evaluator, BrowserSlot& browser,
          const Module& home, Program& entries);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console();

  // These two must come before the first entry.
  void follow(Listener listener, std::shared_ptr<browser::StepObserver> observer);
  void use(const Cancellation& cancellation);

  Reply enter(std::string text);

  // The last entry that could run, or else the home.
  const Module& latest() const { return *latest_; }
  std::map<std::string_view, Value> variables();
  // Null until an entry has used the browser.
  Page* page() { return evaluator_.page_in_use(); }
  const Host& host() const { return host_; }
  const Inputs& inputs() const { return inputs_; }
  const Cancellation& interruption() const { return environment_.run().interruption; }

  // If set, gives the value of a `secret` that has none, or "".
  std::function<std::string(const std::string& name)> ask_for_secret;

 private:
  Result<Page> open_page();
  void adopt(Page& page);
  Diagnostics bind(const Program& entry);
  void add(Program entry);
  Reply refuse(Diagnostics problems, int status) const;

  RunEnvironment& environment_;
  Host& host_;
  Evaluator& evaluator_;
  BrowserSlot& browser_;
  Program& entries_;
  const Module* latest_;
  Inputs inputs_;
  std::shared_ptr<browser::StepObserver> observer_;

  // What is given back at the end.
  Override<PageOptions> own_options_;
  Override<std::function<Result<Page>()>> own_pages_;
  Override<std::function<Result<void>(std::string_view)>> own_output_;
  Override<bool> no_healing_;
  std::optional<PageOptions> lent_options_;  // Set while the page is the one that was there before.
  std::shared_ptr<browser::StepObserver> lent_observer_;
};

// Gives `work` a console with nothing in it, and a browser of its own.
Result<void> with_console(const stdlib::Library& library, const RunOptions& options,
                          const std::function<void(Console&)>& work);

}  // namespace hag::interpreter
