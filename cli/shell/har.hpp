// A network log as HAR 1.2.
#pragma once

#include <hag/value.hpp>
#include <span>

#include "runtime/browser/logs.hpp"

namespace hag::cli::shell {

// Whatever has the name of a credential is masked: in headers, addresses, forms and JSON.
Value as_har(std::span<const browser::NetworkEntry> entries);

}  // namespace hag::cli::shell
