// Lets the program link while runtime/agent has only its headers.
#include "runtime/agent/agent.hpp"
#include "runtime/agent/schema.hpp"

namespace hag::agent {

#ifdef HAG_LACKS_AGENT
Agent::Agent(Settings /*settings*/) {}

Result<Outcome> Agent::run(Page& /*page*/, const Task& /*task*/) const {
  return unavailable("this build has no agent");
}
#endif

#ifdef HAG_LACKS_SCHEMA
Result<void> check_schema(const Value& /*schema*/) {
  return {};
}

Result<Value> conform(const Value& value, const Value& /*schema*/) {
  return value;
}
#endif

}  // namespace hag::agent
