#include "cli/settings/command.hpp"

namespace hag::cli {

Command run_command();
Command report_command();
Command do_command();
Command check_command();
Command fmt_command();
Command lock_command();
Command gen_command();
Command record_command();
Command replay_command();
Command map_command();
Command serve_command();
Command repl_command();
Command lsp_command();
Command mcp_command();
Command init_command();
Command doctor_command();

std::vector<Command> commands() {
  return {
      run_command(),  report_command(), do_command(),     repl_command(),   check_command(), fmt_command(),
      lock_command(), gen_command(),    record_command(), replay_command(), map_command(),   serve_command(),
      lsp_command(),  mcp_command(),    init_command(),   doctor_command(),
  };
}

}  // namespace hag::cli
