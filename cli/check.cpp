// hag check: finds mistakes in scripts without running them.
#include "cli/command.hpp"
#include "cli/scripts.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

int check_scripts(const Arguments& arguments) {
  // Other tools tick a box with this word.
  if (const std::string& first = arguments.positional.front();
      includes(first, Pattern{R"(^(@e\d+|#[\w-]+)$)"}))
    return report({ErrorKind::usage, "`hag check` checks scripts", {"try: hag tick " + first}});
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
