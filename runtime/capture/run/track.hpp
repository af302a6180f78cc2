// What was done on a page, as it happened: with secrets in clear, and so never to be written out.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <variant>
#include <vector>

#include "runtime/browser/context/step_observer.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::recorder {

// Which of two locators for one element to write down: the one that a step was given, or the page's own.
const Locator& lasting_locator(const Locator& given, const Locator& described);

// Its locators are lasting ones, and its addresses and the files that it reads are absolute.
struct StepDone {
  Step step;
  std::vector<Value> fingerprints;  // By operand.
  std::string password;             // What it entered into a password field, if anything.
};

struct CallDone {
  std::string name;
  Value::List arguments;
};

using Action = std::variant<StepDone, Query, CallDone, ir::Statement>;

class Track : public browser::StepObserver {
 public:
  explicit Track(Secrets secrets) : secrets_(std::move(secrets)) {}

  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override;
  void on_password(const Step& step, const PasswordEntry& entry) override;
  void after_step(Page& page, const Step& step, const browser::HealRequests& heals) override;
  void after_script(const Query& query) override;
  void on_session(browser::SessionStage stage, const std::string& name) override;
  void on_context(const std::string& name) override;
  void after_call(const std::string& name, const Value::List& arguments) override;
  void on_unseen_steps(const std::string& whose) override;

  void before_ai_step() override;
  void after_ai_step(const ir::Recording* step) override;

  // The steps whose place an AI step's body has taken. They tell which texts are passwords.
  std::vector<Action> set_aside() const;
  const Secrets& secrets() const { return secrets_; }
  // An empty `context` block among them says where those after it were done. "" is the test's own.
  std::vector<Action> actions() const;
  // What each `session` block did. Among the actions, it is an empty block at each place where it is used.
  std::map<std::string, std::vector<Action>> sign_ins() const;
  size_t size() const;
  void add(Action action);
  // Sign-ins stay, since a test that starts again does not repeat them.
  void clear();

 private:
  void add_password(StepDone done, const PasswordEntry& entry);

  Secrets secrets_;
  std::optional<PasswordEntry> entry_;  // Of the step that is under way.
  mutable std::mutex mutex_;
  std::vector<Action> actions_;
  size_t password_start_ = 0;  // How much of the password that is being typed is in steps before the last.
  size_t sign_in_start_ = 0;   // Among the actions.
  std::map<std::string, std::vector<Action>> sign_ins_;
  std::string context_;
  std::vector<Action> set_aside_;
  std::vector<size_t> ai_starts_;  // Where in `actions_` each AI step that is under way began.
};

}  // namespace hag::recorder
