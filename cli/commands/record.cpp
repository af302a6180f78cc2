// hag record: writes a script while a person works in a browser.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "cli/scripts/scripts.hpp"
#include "cli/scripts/task_request.hpp"
#include "cli/settings/command.hpp"
#include "codegen/import/tidy.hpp"
#include "interpreter/lock/recorded_script.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/capture/person/recorder.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

Result<recorder::Setup> recorder_setup(const Arguments& arguments, const std::filesystem::path& script) {
  if (script.extension() != ".hag") {
    return usage_error("-o must name the script to write, such as login.hag",
                       {"for C++ or Playwright, record a script and then run `hag gen` on it"});
  }
  HAG_TRY(check_replaceable(script, arguments.has("--force")));
  const Settings settings = HAG_TRY(read_settings(arguments, HAG_TRY(settings_file_for(".", arguments))));
  std::error_code ignored;
  recorder::Setup setup{settings.run.browser, settings.run.page, arguments.positional[0],
                        weakly_canonical(absolute(script, ignored), ignored).parent_path()};
  setup.browser.headed = true;
  if (!browser::is_remote(setup.browser) && environment_variable("DISPLAY").empty() &&
      environment_variable("WAYLAND_DISPLAY").empty()) {
    return unavailable("recording needs a screen, and neither DISPLAY nor WAYLAND_DISPLAY is set",
                       {"run it on a desktop, or give --cdp-url the address of a browser that has a window"});
  }
  return setup;
}

Result<void> record_script(const Arguments& arguments) {
  const std::filesystem::path script = arguments.last("--output").value_or("");
  const recorder::Setup setup = HAG_TRY(recorder_setup(arguments, script));
  std::optional<ir::Recording> kept;
  bool is_failing = false;
  HAG_TRY(recorder::record(setup, [&](ir::Recording recording) -> Result<void> {
    codegen::tidy(recording, codegen::Tidying::live);
    Result<void> saved = interpreter::save_script(recording, script);
    const bool was_failing = std::exchange(is_failing, !saved);
    if (!saved && kept && !was_failing)
      fmt::print(stderr, "warning: the latest steps are not saved yet: {}\n", saved.error().message);
    if (!saved) return saved;
    if (!kept)
      fmt::print(stderr, "Recording to {}. F8 marks a check. Close the window or press Ctrl-C to finish.\n",
                 script.string());
    kept = std::move(recording);
    return {};
  }));
  fmt::print(stderr, "wrote {}: {}\n", script.string(), counted(kept->flow.size(), "step"));
  for (const ir::Input& input : kept->inputs) {
    std::string name = input.name;
    std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::toupper(letter); });
    if (input.is_secret) fmt::print(stderr, "  = to run it, set HAG_SECRET_{}\n", name);
  }
  return {};
}

int record_and_report(const Arguments& arguments) {
  const Result<void> done = record_script(arguments);
  return done ? 0 : report(done.error());
}

}  // namespace

Command record_command() {
  std::vector<Flag> flags = {{"--output,-o", "FILE", "The script to write"},
                             {"--force", "", "Replace that file if it exists"}};
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "record",
          .summary = "Write a script while you work in a browser",
          .example = "hag record shop.example.com -o checkout.hag",
          .positional = {"URL", "The page to start on"},
          .flags = std::move(flags),
          .run = record_and_report};
}

}  // namespace hag::cli
