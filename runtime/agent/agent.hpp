// Has a model do an AI step on a page.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/core/tool.hpp"
#include "runtime/llm/model.hpp"

namespace hag::agent {

struct Task {
  enum class Verb { ai, perform, extract, ask };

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
};

struct Outcome {
  Value answer;  // Null for `perform`.
};

struct Settings {
  // Called when a step first needs the model.
  std::function<Result<std::shared_ptr<llm::Model>>()> open_model;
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
