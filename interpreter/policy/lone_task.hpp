// One AI step that stands in no script: that of `hag do`, a shell verb, a job of the server or the C++ API.
#pragma once

#include <hag/page.hpp>

#include "runtime/agent/agent.hpp"
#include "runtime/ir/flow.hpp"

namespace hag::interpreter {

struct LoneTask {
  const agent::Agent& agent;
  agent::Task task;
  bool wants_body = false;  // Also if the page is being recorded.
  std::vector<std::string> allowed_hosts;
};

struct LoneResult {
  Value answer;
  std::string body;  // As source.
  bool gives_answer = false;
  bool returns_early = false;  // It has a `return` other than as its last statement.
  std::string needs_model;     // Why there is no body.
  ir::Flow flow;               // As flow_of_step() gives it.
};

// The model works under the same rules as for a lock.
Result<LoneResult> run_lone_task(Page& page, LoneTask lone);

}  // namespace hag::interpreter
