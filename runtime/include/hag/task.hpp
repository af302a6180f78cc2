// One job for a model: its options, its result, and a handle on one that runs in the background.
#pragma once

#include <functional>
#include <future>
#include <hag/cancellation.hpp>
#include <hag/error.hpp>
#include <hag/events.hpp>
#include <hag/recording.hpp>
#include <optional>

namespace hag {

struct TaskOptions {
  std::optional<Locator> scope;  // The model sees only this element.
  std::optional<Value> type;     // A JSON Schema for the answer, which is otherwise text.
  std::optional<int> max_steps;  // Calls of the model, if not the agent's limit.
  bool visual = false;           // Whether it gets screenshots too.
  Duration within = std::chrono::minutes(5);
  // Values in the instruction that will differ next time. They become the recording's params.
  Value::Object variables;
  // Called on the task's thread after each step, action and tool. `task` pauses or cancels this task alone.
  std::function<void(const StepFinished& step, const Cancellation& task)> on_step;
};

struct TaskResult {
  Value answer;  // Null for `perform`.
  Recording recording;
};

// Made by Agent::start. May be used from several threads.
class Task {
 public:
  enum class Status { running, paused, completed, failed, cancelled };

  Task(Task&& other) noexcept = default;
  Task& operator=(Task&& other) = delete;
  // Cancels the task if it has not ended, and waits for it.
  ~Task();

  Status status() const;

  // As Cancellation has them. The page stays usable after a task is cancelled.
  void pause() const { control_.pause(); }
  void resume() const { control_.resume(); }
  void cancel() const { control_.cancel(); }

  // Blocks until the task ends. What a callback or an action has thrown is thrown here.
  Result<TaskResult> wait() const;

 private:
  friend class Agent;
  Task(Cancellation control, std::shared_future<Result<TaskResult>> result);

  Cancellation control_;
  std::shared_future<Result<TaskResult>> result_;
};

}  // namespace hag
