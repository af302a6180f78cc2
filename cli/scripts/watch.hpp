// hag run --watch: runs a script again when it, a file that it imports or its settings file is saved.
#pragma once

#include <functional>

#include "cli/scripts/scripts.hpp"

namespace hag::cli {

// `run` is given the arguments with only the scripts to run. It goes on until it is interrupted.
int watch_scripts(const Arguments& arguments, const std::function<int(const Arguments&)>& run);

}  // namespace hag::cli
