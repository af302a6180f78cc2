// Has a model do an AI step on a page.
#pragma once

#include <filesystem>
#include <functional>
#include <hag/page.hpp>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <hag/model.hpp>
#include "runtime/agent/routine.hpp"
#include "runtime/core/deadline.hpp"
#include "runtime/core/tool.hpp"
#include "runtime/ir/ai_verb.hpp"

namespace hag::agent {

struct Task {
  using Verb = ir::AiVerb;

  Verb verb = Verb::ai;
  std::string instruction;    // May hold secrets; the model sees stand-ins.
  std::optional<Value> type;  // A JSON Schema for the answer. Without one, `ai` answers in text.
  std::optional<Locator> scope;
  std::optional<int> max_steps;
  bool visual = false;
  Duration within = std::chrono::minutes(5);
  Place place;
  std::vector<Tool> tools;

  // When a body ran first and failed: the steps that it completed, and why it stopped.
  std::vector<std::string> already_done;
  std::string body_failure;

  // The hosts that the script has opened by name. Secrets may go to these.
  std::vector<std::string> named_hosts;

  bool compile = false;       // Work out Outcome::routine.
  bool skips_answer = false;  // Compile the moves alone.
  bool uses_answer =
      false;  // Whether the text that an `ai` without a type answers in has to be compiled too.
  std::vector<std::pair<std::string, Value>>
      variables;  // The name and value of each ${…} of the instruction.
};

// A call of one of Task::tools.
struct ToolUse {
  std::string name;  // As a script calls it.
  Value arguments;
};

using Action = std::variant<Step, ToolUse>;

struct Outcome {
  Value answer;  // Null for `perform`.
  // What the model did that succeeded, in order, with stand-ins where it used secrets.
  std::vector<Action> actions;
  Routine routine;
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
  int max_run_steps = 0;
  std::int64_t max_task_tokens = 0;
  std::int64_t max_run_tokens = 0;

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
