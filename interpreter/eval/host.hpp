// The world outside a script, as whoever runs the script supplies it.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <memory>

#include "interpreter/eval/clean_up.hpp"
#include "interpreter/eval/file_uses.hpp"
#include "interpreter/eval/lock_policy.hpp"
#include "interpreter/eval/redactor.hpp"
#include "runtime/agent/agent.hpp"
#include "stdlib/values/builtin.hpp"

namespace hag::interpreter {

class Evaluator;
class Servers;
class Sessions;
struct LoopProgress;

// What a lock policy may do in a run.
struct LockSettings {
  bool frozen = false;   // No model is called, and no lock changes.
  bool updates = false;  // Steps that are marked as needing a model get another try at a body.
  bool heals = false;    // Locators that a person wrote heal too.
  bool heals_by_model = true;
  bool locks_ai_steps = true;  // Otherwise each that has no body goes to the model.
};

struct Host {
  const stdlib::Library& library;
  Redactor& redactor;
  const agent::Agent& agent;
  Servers* servers = nullptr;
  // Those of a program that embeds hag. Each tells the page's listener of its own calls.
  std::vector<Tool> tools;
  // Called once by each evaluator.
  std::unique_ptr<LockPolicy> (*new_lock_policy)(Evaluator& evaluator) = nullptr;
  LockSettings locks;
  std::vector<std::string> allowed_hosts;
  std::vector<std::string> named_hosts;  // Secrets may go to these, as to those that the script opens.
  PageOptions page_options;
  std::function<Result<Page>()> new_page;
  std::function<Result<void>()> check_model;  // Whether one is set; makes no request.
  std::function<Result<void>(std::string_view line)> write_line;
  std::string (*escape_json)(std::string json) = nullptr;  // Makes a line of `output` safe for write_line.
  bool writes_to_terminal = false;
  // If set, takes the value of each `print` and `output`, masked, in place of write_line.
  std::function<void(std::string_view verb, const Value& value)> keep_result;
  std::function<void(const LoopProgress&)> show_progress;  // May be empty.
  std::optional<CleanUpTerms> clean_up;
  Sessions* sessions = nullptr;
  FileUses* files = nullptr;
  bool keeps_scenes = false;
  std::string project;  // Empty if the settings have none.

  const Secrets& secrets() const { return redactor.secrets(); }
  void emit(const Event& event) const;
  // As it may be shown outside the run: with secrets masked, and no origin.
  Error masked(Error error) const;
};

}  // namespace hag::interpreter
