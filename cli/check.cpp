// hag check: finds mistakes in scripts without running them.
#include "cli/command.hpp"
#include "cli/scripts.hpp"

namespace hag::cli {
namespace {

int check_scripts(const Arguments& arguments) {
  return load_scripts(arguments) != nullptr ? 0 : static_cast<int>(ErrorKind::usage);
}

}  // namespace

Command check_command() {
  return {.name = "check",
          .summary = "Find mistakes in scripts without running them",
          .example = "hag check tests/",
          .positional = {"FILE", "Scripts, or folders of them", true, true},
          .flags = {config_flag()},
          .run = check_scripts};
}

}  // namespace hag::cli
