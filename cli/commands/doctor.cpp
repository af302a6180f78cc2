// hag doctor: says what a run would use, and what is missing. It reaches nothing beyond this machine.
#include <fmt/format.h>

#include <algorithm>

#include "cli/scripts/scripts.hpp"
#include "cli/settings/command.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/hosts/discovery.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/hosts/remedies.hpp"
#include "runtime/browser/hosts/snap.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli {
namespace {

struct Finding {
  std::string subject;
  Result<std::string> state;
  bool is_optional = false;  // Runs that do not ask for it work without it.
};

// The rest of an address may hold a key.
std::string origin_only(const std::string& address) {
  const std::optional<net::Url> url = net::parse_typed_url(address);
  return url ? url->origin() : "an address that is not a URL";
}

// Such a browser may be billed, or be in use.
Result<std::string> remote_browser(const BrowserOptions& options) {
  if (!options.cdp_url.empty()) return "the one at " + origin_only(options.cdp_url) + " (not contacted)";
  if (!options.grid_url.empty())
    return "from the grid at " + origin_only(options.grid_url) + " (not contacted)";
  if (environment_variable("HYPERBROWSER_API_KEY").empty())
    return unavailable("Hyperbrowser needs a key", {"set HYPERBROWSER_API_KEY"});
  return "from Hyperbrowser (not contacted)";
}

Result<std::string> local_browser(const interpreter::RunOptions& run, std::optional<Page>& page) {
  const bool is_chromium = run.browser.engine == Engine::chromium;
  page = HAG_TRY(HAG_TRY(Browser::start(run.browser)).new_page(run.page));
  const std::string program = is_chromium ? page->context().instance().options().executable : "Lightpanda";
  const auto version = page->context().driver().version(page->context().deadline({}));
  return version && is_chromium ? fmt::format("{} ({})", program, version->product) : program;
}

// With no font, text has no size, so that no step finds it visible.
Result<std::string> font_state(Page& page) {
  const Value width = HAG_TRY(page.js("new OffscreenCanvas(1, 1).getContext('2d').measureText('hag').width"));
  if (width.number_or(0) > 0) return "the browser can draw text";
  return unavailable("the browser has no font", {browser::how_to_install(browser::Need::font)});
}

Result<std::string> window_state(BrowserOptions options) {
  options.headed = true;
  const Result<std::vector<std::string>> programs = browser::find_browsers(options);
  if (!programs || browser::is_headless_shell(programs->front()))
    return unavailable("--headed and `hag record` need a full Chromium",
                       {browser::how_to_install(browser::Need::window)});
  if (environment_variable("DISPLAY").empty() && environment_variable("WAYLAND_DISPLAY").empty())
    return unavailable("--headed and `hag record` need a display", {"set DISPLAY or WAYLAND_DISPLAY"});
  return programs->front() + ", for --headed and `hag record`";
}

Finding model_finding(const interpreter::RunOptions& run) {
  const auto model = llm::open_model(run.model);
  if (model) {
    const char* remark =
        run.frozen ? " (not called; CI is set, so a run calls it only with --update)" : " (not called)";
    return {"model", (*model)->name() + remark};
  }
  const bool is_unset = run.model.model.empty() && run.model.api_key.empty() && run.model.base_url.empty() &&
                        model.error().kind == ErrorKind::unavailable;
  if (!is_unset) return {"model", tl::unexpected(model.error())};
  return {"model",
          unavailable("none is set; only AI steps that have no code yet need one", model.error().hints),
          true};
}

Result<std::string> server_state(const mcp::Config& server) {
  if (server.is_disabled) return server.name + " is disabled";
  if (server.kind != mcp::Config::Kind::stdio)
    return fmt::format("{} at {} (not contacted)", server.name, origin_only(server.url));
  const bool is_path = server.command.find('/') != std::string::npos;
  const auto program = net::find_program(
      is_path ? (std::filesystem::path(server.working_folder) / server.command).string() : server.command);
  if (program) return fmt::format("{} is {} (not started)", server.name, *program);
  return unavailable(fmt::format("{} needs `{}`, which cannot be found", server.name, server.command));
}

// The command is not shown, since it may set a key.
Result<std::string> application_state(const ApplicationSettings& application) {
  HAG_TRY(application.check());
  if (application.command.empty()) return "the files in " + application.folder.string();
  return fmt::format("a command that serves {} (not started)", origin_only(application.awaited_url));
}

std::vector<Finding> examine_setup(const Settings& settings) {
  const interpreter::RunOptions& run = settings.run;
  std::vector<Finding> findings = {
      {"version", "hag " HAG_VERSION},
      {"settings",
       settings.file.empty() ? "the defaults, since there is no hag.json" : settings.file.string()},
  };
  if (const ApplicationSettings& app = settings.suite.application;
      !app.folder.empty() || !app.command.empty())
    findings.push_back({"app", application_state(app)});
  const bool is_remote = browser::is_remote(run.browser);
  std::optional<Page> page;
  findings.push_back({"browser", is_remote ? remote_browser(run.browser) : local_browser(run, page)});
  if (!is_remote && run.browser.engine == Engine::chromium) {
    if (page && browser::snap_behind(page->context().instance().options().executable)) {
      const std::string cure =
          "to open files elsewhere, use another; " + browser::how_to_install(browser::Need::browser);
      findings.push_back({"files", unavailable(browser::snap_limit, {cure}), true});
    }
    if (page) findings.push_back({"fonts", font_state(*page)});
    findings.push_back({"window", window_state(run.browser), true});
  }
  findings.push_back(model_finding(run));
  for (const interpreter::Server& server : run.servers)
    findings.push_back({"mcp", server_state(server.config)});
  return findings;
}

std::string finding_text(const Finding& finding) {
  if (finding.state) return fmt::format("✓ {:<9} {}", finding.subject, *finding.state);
  const Error& error = finding.state.error();
  std::string text =
      fmt::format("{} {:<9} {}", finding.is_optional ? "-" : "✗", finding.subject, error.message);
  for (const std::string& hint : error.hints) text += fmt::format("\n{:12}= {}", "", hint);
  return text;
}

// Gives the exit status.
Result<int> tell_findings(const Arguments& arguments) {
  const Settings settings = HAG_TRY(read_settings(arguments, HAG_TRY(settings_file_for(".", arguments))));
  int status = 0;
  for (const Finding& finding : examine_setup(settings)) {
    if (!finding.state && !finding.is_optional) {
      const bool is_usage = finding.state.error().kind == ErrorKind::usage;
      status = std::max(status, static_cast<int>(is_usage ? ErrorKind::usage : ErrorKind::unavailable));
    }
    if (settings.quiet && (finding.state || finding.is_optional)) continue;
    const std::string text = settings.run.page.secrets.mask(finding_text(finding));
    HAG_TRY(interpreter::write_output_line(grammar::printable(text), arguments.interruption));
  }
  return status;
}

int run_doctor(const Arguments& arguments) {
  const Result<int> status = tell_findings(arguments);
  return status ? *status : report(status.error());
}

}  // namespace

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Say which browser and model a run would use, and what is missing",
          .example = "hag doctor --model anthropic",
          .flags = settings_flags(),
          .run = run_doctor};
}

}  // namespace hag::cli
