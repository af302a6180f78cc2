// The evidence of a failure as a short text, for logs and coding agents.
#pragma once

#include <deque>

#include "interpreter/report/model.hpp"

namespace hag::report {

// `steps` are the attempt's last, which it has itself only for a report that shows them.
std::string failure_text(const Test& test, const Attempt& attempt, const std::deque<Moment>& steps);

}  // namespace hag::report
