// The tools that a model is offered, and the steps that its calls stand for.
#pragma once

#include <string>
#include <vector>

#include "runtime/agent/agent.hpp"
#include "runtime/agent/snapshot.hpp"

namespace hag::agent {

// The built-in tools, then one for each of the task's own, in their order and under portable names.
std::vector<llm::ToolSpec> tools_for(const Task& task, const Secrets& secrets);

// `fields`, and if the task has an author, those in which a reply puts a body forward.
Value::Object with_offer_fields(const Task& task, Value::Object fields);

// The line for a reference that a model gave, or a failure to tell it.
Result<const Line*> line_for(const Value& ref, const Snapshot& snapshot);

// The one place where a call of a tool that acts on the page becomes a step. The arguments fit the tool's
// schema. The step keeps their stand-ins.
Result<Step> step_for(const std::string& tool, const Value& arguments, const Snapshot& snapshot);

}  // namespace hag::agent
