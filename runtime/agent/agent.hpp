// Has a model do an AI step on a page.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <hag/page.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <hag/model.hpp>
#include "runtime/agent/author.hpp"
#include "runtime/core/deadline.hpp"
#include "runtime/core/tool.hpp"
#include "runtime/ir/ai_verb.hpp"

namespace hag::agent {

class DoneSteps;

struct Task {
  using Verb = ir::AiVerb;

  Verb verb = Verb::ai;
  std::string instruction;    // May hold secrets; the model sees stand-ins.
  std::optional<Value> type;  // A JSON Schema for the answer. Without one, `ai` answers in text.
  std::optional<Locator> scope;
  std::optional<int> max_steps;
  bool visual = false;
  bool allows_empty = false;  // Whether a body may give an empty list.
  Duration within = std::chrono::minutes(5);
  Place place;
  std::vector<Tool> tools;

  // When a body ran first and failed: the steps that it completed, and why it stopped.
  std::vector<std::string> already_done;
  std::string body_failure;
  DoneSteps* done = nullptr;  // If set, it keeps the model from repeating them.

  // The hosts that the script has opened by name. Secrets may go to these.
  std::vector<std::string> named_hosts;

  Author* author = nullptr;         // If set, the model may run code, and is asked for a body.
  bool uses_answer = false;         // Whether that body has to give the answer.
  bool answer_is_optional = false;  // If so, only a body that returns something is held to that.
  Value::Object variables;          // The name and value of each ${…} of the instruction.

  bool acts() const { return verb == Verb::ai || verb == Verb::perform; }
};

struct Outcome {
  Value answer;  // Null for `perform`.
};

// What counts against the limits of a run.
struct Spending {
  std::atomic<int> steps = 0;
  std::atomic<std::int64_t> tokens = 0;
};

struct Settings {
  // Called when a step first needs the model.
  std::function<Result<std::shared_ptr<llm::Model>>()> open_model;

  // Added to the built-in system message.
  std::string system_message;
  // If set, these give what the model gets in place of the system message, and of a snapshot's lines.
  std::function<std::string(const std::string&)> rewrite_system_message;
  std::function<Result<std::string>(Page&, const std::string&)> rewrite_snapshot;
  // If there are any, a model can load pages only from these. "*.example.com" stands for its subdomains.
  std::vector<std::string> allowed_hosts;
  // If set, gets each call's prompt, reply, snapshot and screenshot.
  std::filesystem::path debug_folder;

  // A step is one call of the model. Tokens are those in and out. Zero means no limit.
  int max_task_steps = 30;  // For `ai`, unless the task has its own.
  int max_body_calls = 2;   // Further calls that a body may cost, to mend it or to confirm it.
  int max_run_steps = 0;
  std::int64_t max_task_tokens = 0;
  std::int64_t max_run_tokens = 0;
  std::shared_ptr<Spending> spent;  // If set, other agents of the run share it.

  // A longer snapshot is shown in parts. They shrink if the model's context turns out to be smaller.
  size_t max_snapshot_bytes = 100'000;
};

// One for a run, whose totals and limits it keeps. May be used from several threads.
class Agent {
 public:
  explicit Agent(Settings settings);

  // Steps, notes and model calls go to the page's listener.
  Result<Outcome> run(Page& page, const Task& task) const;

  struct State;

 private:
  std::shared_ptr<State> state_;
};

}  // namespace hag::agent
