// One live session: its browser and page, the references that it has shown, and all that it has done.
#pragma once

#include <algorithm>
#include <functional>
#include <hag/browser.hpp>

#include "cli/session/verb.hpp"
#include "cli/settings/settings.hpp"
#include "codegen/import/run/journal.hpp"
#include "runtime/browser/context/step_observer.hpp"

namespace hag::cli::shell {

// Something that runs beside a session until it is detached, such as a trace. It sees a model's steps too.
class SessionObserver : public browser::StepObserver {
 public:
  // When it is attached, and again with the page that replaces that of a dead browser.
  virtual void follow(Page& /*page*/) {}
  virtual void leave(Page& /*dead*/) {}
  virtual void after_verb(Page& /*page*/) {}
};

// What the session's errors tell its caller to do next.
struct Advice {
  std::vector<std::string> with_no_page = {
      "open one with: hag open URL",
      "a session ends after an hour with no verb (--idle-timeout), or if its daemon is killed"};
  std::string with_old_reference = "take a new one with: hag snapshot -i";
  std::string with_new_browser = "look at it with `hag snapshot`, then try again";
};

class LiveSession {
 public:
  // Gets a line for the caller's standard error.
  using Say = std::function<void(const std::string&)>;

  LiveSession(std::string name, Cancellation stop, Advice advice = {})
      : name_(std::move(name)), stop_(std::move(stop)), advice_(std::move(advice)) {}

  // Starts the browser if the verb needs one. Secrets are masked in all that comes out.
  Result<Answer> run(const Verb& verb, const Arguments& arguments, Say say);

  bool is_running() const { return page_.has_value(); }
  void close();
  const std::string& name() const { return name_; }
  Duration idle_limit() const { return idle_limit_; }

  // The rest is for verbs.

  Page& page() { return *page_; }
  codegen::Journal& journal() { return journal_; }
  Deadline deadline() const { return {page_->options().timeout, page_->options().cancellation}; }
  Result<void> perform(Step step);
  // A line of progress, unless the caller wants none.
  void tell(const std::string& line) const;

  // The session's settings, with what this caller's flags, folder and environment say of models and secrets.
  Result<Settings> settings_for(const Arguments& arguments) const;

  // Fails for a reference that no snapshot has shown, and unless `may_be_gone`, for one whose element is
  // gone.
  Result<Locator> locate(const std::string& selector, bool may_be_gone = false);
  void add_reference(const Locator& element) { references_.insert_or_assign(element.node().name, element); }

  void attach(std::unique_ptr<SessionObserver> observer);

  // Null if there is none of that kind.
  template <class Kind>
  Kind* observer() const {
    for (const auto& one : observers_) {
      if (auto* found = dynamic_cast<Kind*>(one.get())) return found;
    }
    return nullptr;
  }

  template <class Kind>
  void detach() {
    std::erase_if(observers_, [](const auto& one) { return dynamic_cast<Kind*>(one.get()) != nullptr; });
  }

 private:
  class Relay;

  Result<Answer> attempt(const Verb& verb, const Arguments& arguments);
  void after_verb(bool was_interrupted);
  Result<void> configure(const Arguments& arguments);
  Result<void> check_same_start(const Arguments& arguments) const;
  Result<void> launch();
  Result<void> recover(const Verb& verb);

  std::string name_;
  Cancellation stop_;
  Advice advice_;
  Arguments start_;  // The flags that it began with.
  interpreter::RunOptions options_;
  Duration idle_limit_ = std::chrono::hours(1);

  std::optional<Browser> browser_;
  std::optional<Page> page_;
  std::vector<std::unique_ptr<SessionObserver>> observers_;
  codegen::Journal journal_;
  std::map<std::string, Locator> references_;
  std::string last_url_;
  bool has_opened_page_ = false;

  // Of the verb that is running.
  Say say_;
  bool is_quiet_ = false;
  std::optional<Duration> limit_;
};

}  // namespace hag::cli::shell
