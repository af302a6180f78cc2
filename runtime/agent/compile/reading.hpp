// Builds readings, and works out their values as a script would.
#pragma once

#include <hag/page.hpp>

#include "runtime/agent/routine.hpp"
#include "runtime/core/deadline.hpp"

namespace hag::agent {

Reading read_of(Query::Kind query, std::optional<Locator> target, std::string attribute = {});
Reading applied(Reading::Kind kind, Reading part, std::string argument = {});

// Trusts `wire` to have come from runtime/injected/compile/.
Reading reading_from_wire(const Value& wire);

// The same reading, of the document in `frame`.
Reading in_frame(Reading reading, const Locator& frame);

// Looks once, without waiting.
Result<Value> evaluate(Page& page, const Reading& reading, const std::optional<Locator>& scope,
                       const Deadline& deadline);

}  // namespace hag::agent
