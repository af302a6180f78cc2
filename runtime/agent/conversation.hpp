// What every kind of AI step needs while it runs: the page as last seen, the model, and the limits.
#pragma once

#include <atomic>
#include <mutex>
#include <set>

#include "runtime/agent/agent.hpp"
#include "runtime/agent/policy.hpp"
#include "runtime/agent/snapshot.hpp"
#include "runtime/browser/context/guard.hpp"

namespace hag::agent {

struct Agent::State {
  Settings settings;
  std::mutex mutex;
  std::shared_ptr<llm::Model> model;
  std::atomic<int> tasks = 0;
};

// How many unusable replies in a row end a task.
inline constexpr int max_bad_replies = 3;

class Conversation final : public Escort {
 public:
  Conversation(Agent::State& run, llm::Model& model, Page& driven, const Task& given);

  // Reads the page into `snapshot`, unless it is as it was. `tags` are as in SnapshotOptions.
  Result<void> look(const Value::List& tags = {});
  // The time for one look or one step.
  Deadline step_deadline() const { return deadline.at_most(page.options().timeout); }

  Result<std::string> screenshot(Marks marks);

  // Holds the page to `policy`, until its guard is replaced.
  Result<void> set_guard();

  // A request that holds the system message and the task.
  llm::Request begin_request(std::string_view instructions) const;
  // Adds the page, with `body` for its lines; in visual mode, a screenshot too.
  Result<void> add_page(llm::Request& request, const std::string& body);

  // One call, within the limits. A refusal is a failure. After a reply that says the request was too
  // long, `part_bytes` is smaller.
  Result<llm::Reply> complete(const llm::Request& request);

  // Does a step whose operands have stand-ins. Gives it as a line of code, if the task has an author.
  Result<std::string> perform(const Step& step);
  Result<Value> call(const Tool& tool, const Value& arguments);
  // These two are the author's, with the page held to `policy` again afterwards.
  Result<std::string> run_code(const std::string& code, bool may_act);
  Result<void> offer(const Value& reply, const Value& answer);

  // False once the task has had all the calls that its body may cost.
  bool spend_body_call();
  Result<bool> ask_apart(const std::string& question) override;

  // An outline of the markup inside `scope`, or of the page.
  Result<std::string> markup(const std::optional<Locator>& scope);

  Result<void> admit(const Step& step, const std::string& target) override;
  const std::set<std::string>& secret_fields() const override { return secret_fields_; }

  // The task's answer from the model's, or a failure that names the field that does not fit.
  Result<Value> accept(const Value& answer) const;

  void note(std::string_view text) const;
  std::string concealed(std::string_view text) const;
  int number() const { return number_; }  // Among the run's tasks.
  const Secrets& secrets() const { return page.options().secrets; }
  const Settings& settings() const { return run_.settings; }

  Page& page;
  const Task& task;
  const Deadline deadline;
  Policy policy;
  Snapshot snapshot;
  size_t part_bytes;

 private:
  browser::Guard guard() const;
  Result<void> check_limits() const;
  Result<void> check_keys(const Step& step, const std::string& target) const;
  Result<void> take_page_back();
  Result<void> write_debug(const llm::Request& request, const llm::Reply& reply);

  Agent::State& run_;
  llm::Model& model_;
  int number_;
  int steps_ = 0;
  int body_calls_ = 0;
  bool aims_at_local_file_ = false;
  std::int64_t tokens_ = 0;
  std::string version_;     // Of the page in `snapshot`; empty once a step may have changed it.
  std::string tabs_;        // In words, if there are several.
  size_t shown_bytes_ = 0;  // Of the snapshot, in the last request.
  std::set<std::string> secret_fields_;
  bool has_unseen_secret_field_ = false;  // One has been filled since `snapshot` was taken.
};

// An error with its hints, on one line.
std::string in_one_line(const Error& error);

// What to tell a model whose reply stopped early, or "" if it did not.
std::string complaint_about(const llm::Reply& reply);

// The JSON object in a reply, even in a fence or after a sentence, where models like to put it.
Result<Value> object_in(std::string_view text);

// The loop of `ai`.
Result<Value> run_agent_loop(Conversation& conversation);

// `perform`, `extract` and `ask`.
Result<Value> ask_once(Conversation& conversation);

}  // namespace hag::agent
