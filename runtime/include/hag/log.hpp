// Debug output.
#pragma once

#include <hag/events.hpp>
#include <iosfwd>

namespace hag {

// For PageOptions::listener: writes a line for each step, note, model call and heal. `out` must outlive the
// page.
Listener log_to(std::ostream& out);

}  // namespace hag
