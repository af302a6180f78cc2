// hag lock: shows lock files, confirms and tidies them, and moves their bodies into scripts.
#include <fmt/format.h>

#include <algorithm>

#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/lock/edits.hpp"
#include "interpreter/lock/proposals.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

std::vector<std::string> lock_actions() {
  return {"show", "accept", "prune", "inline"};
}

Result<std::string> accept(const std::filesystem::path& results, const interpreter::Module& module) {
  std::string told = HAG_TRY(interpreter::accept_proposals(results, *module.lock));
  told += HAG_TRY(interpreter::confirm_lock(module));
  return told.empty() ? fmt::format("{}: nothing to accept\n", module.lock->path().string()) : told;
}

Result<void> act_on_lock(const std::string& action, const interpreter::Module& module, const Batch& batch,
                         const Cancellation& interruption) {
  if (!module.lock)
    return usage_error(fmt::format("{} is no .hag file, so it has no lock", module.source().name()));
  const std::filesystem::path results = PageOptions().results_folder;
  if (action == "show") {
    interpreter::write_error_output(
        grammar::printable(HAG_TRY(interpreter::show_proposals(results, *module.lock))));
    const std::string shown = interpreter::show_lock(module);
    return shown.empty() ? Result<void>()
                         : interpreter::write_output_line(grammar::printable(shown), interruption);
  }
  const std::string told = HAG_TRY(action == "accept"  ? accept(results, module)
                                   : action == "prune" ? interpreter::prune_lock(module)
                                                       : interpreter::inline_lock(module, batch.library));
  interpreter::write_error_output(grammar::printable(told));
  return {};
}

int manage_locks(const Arguments& arguments) {
  const std::vector<std::string> actions = lock_actions();
  const std::string& action = arguments.positional.front();
  if (std::ranges::find(actions, action) == actions.end()) {
    std::vector<std::string> hints = did_you_mean(action, actions);
    hints.emplace_back("write: hag lock show|accept|prune|inline [FILE…]");
    return report({ErrorKind::usage, fmt::format("`hag lock` cannot `{}`", action), hints});
  }
  Arguments scripts = arguments;
  scripts.positional.erase(scripts.positional.begin());
  if (scripts.positional.empty()) scripts.positional = {"."};
  for (std::string& path : scripts.positional) {
    if (path.ends_with(".hag.lock")) path.erase(path.rfind('.'));
  }
  const std::vector<Batch>* batches = load_scripts(scripts);
  if (batches == nullptr) return static_cast<int>(ErrorKind::usage);
  for (const Batch& batch : *batches) {
    for (const interpreter::Program& program : batch.programs) {
      const Result<void> done = act_on_lock(action, program.main(), batch, arguments.interruption);
      if (!done) return report(done.error());
    }
  }
  return 0;
}

}  // namespace

Command lock_command() {
  return {.name = "lock",
          .summary = "Show lock files, accept or prune their entries, or inline their bodies",
          .example = "hag lock show checkout.hag",
          .positional = {"ACTION",
                         "show, accept, prune or inline, and then scripts or folders (by default, this one)",
                         true, true, lock_actions()},
          .flags = {config_flag()},
          .run = manage_locks};
}

}  // namespace hag::cli
