#include "cli/command.hpp"

namespace hag::cli {

std::vector<Command> commands() {
  return {};
}

}  // namespace hag::cli
