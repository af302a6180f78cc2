// Changes the body of a server's response.
#pragma once

#include "runtime/protocol/settings.hpp"

namespace hag::protocol {

// A failure if the body lacks what is to be changed. Its message goes on from "its body".
Result<std::string> patched_body(const Patch& patch, std::string body);

}  // namespace hag::protocol
