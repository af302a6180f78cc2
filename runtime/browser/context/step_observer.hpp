// Someone who is told of all that is done to a page, in order to write it down.
#pragma once

#include <hag/page.hpp>
#include <string>

#include "runtime/browser/context/heal_request.hpp"
#include "runtime/secrets/password_watcher.hpp"

namespace hag::ir {
struct Recording;
}

namespace hag::browser {

enum class SessionStage { signing_in, signed_in, failed, restored };

// Set as Context::observer, and called on the thread that runs the step. Nothing is masked.
class StepObserver {
 public:
  virtual ~StepObserver() = default;

  // A HealRequest that this adds has the step describe that operand's element.
  virtual void before_step(Page& /*page*/, const Step& /*step*/, HealRequests& /*heals*/) {}
  // The step has entered text into a password field, or has failed to. Its operand is marked as a secret.
  virtual void on_password(const Step& /*step*/, const PasswordEntry& /*entry*/) {}
  // Only for a step that succeeded. It comes after on_password, and has the same mark.
  virtual void after_step(Page& /*page*/, const Step& /*step*/, const HealRequests& /*heals*/) {}
  // JavaScript has run, other than in a check that looks again.
  virtual void after_script(const Query& /*query*/) {}
  // A script's `session` block begins or ends on a page of its own, or this page has been given its outcome.
  virtual void on_session(SessionStage /*stage*/, const std::string& /*name*/) {}
  // The steps that follow are in the test's browser context of this name, or in its own if that is empty.
  virtual void on_context(const std::string& /*name*/) {}
  // A script's built-in function has changed how the browser behaves.
  virtual void after_call(const std::string& /*name*/, const Value::List& /*arguments*/) {}
  // Other pages are about to take steps for this one, of which it will not be told.
  virtual void on_unseen_steps(const std::string& /*whose*/) {}
  // Around an AI step. `step` is what a recording should have in place of the steps between; null if it
  // failed.
  virtual void before_ai_step() {}
  virtual void after_ai_step(const ir::Recording* /*step*/) {}
};

}  // namespace hag::browser
