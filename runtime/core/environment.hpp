// The environment variables that hag acts on. They are a value of its own, since changing the process's would
// race with any thread that reads them, as the system's resolver does.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hag {

// Each is NAME=value.
using Environment = std::vector<std::string>;

// The process's, unless another has been adopted.
Environment current_environment();
std::optional<std::string> find_environment_variable(const std::string& name);
// Empty if it is not set.
std::string environment_variable(const std::string& name);

// For a daemon that acts for one caller after another. Child processes get it too. Any thread may be reading.
void adopt_environment(Environment environment);

}  // namespace hag
