// hag lsp: the language server that editors start.
#include "cli/lsp/server.hpp"
#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "cli/settings/settings.hpp"
#include "interpreter/eval/stack.hpp"

namespace hag::cli {
namespace {

int serve_an_editor(const Arguments& arguments) {
  Result<void> served;
  const Result<void> ran =
      interpreter::run_on_threads(1, [&](int /*thread*/) { served = lsp::serve(arguments); });
  if (!ran) return report(ran.error());
  return served ? 0 : report(served.error());
}

}  // namespace

Command lsp_command() {
  return {.name = "lsp",
          .summary = "Serve an editor, with the Language Server Protocol on standard input and output",
          .example = "hag lsp",
          .flags = {config_flag(), {"--stdio", "", "Changes nothing; some editors always give it"}},
          .run = serve_an_editor};
}

}  // namespace hag::cli
