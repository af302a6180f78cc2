#include "cli/settings.hpp"

#include <fmt/format.h>

#include <charconv>

#include "cli/secrets_file.hpp"
#include "grammar/parse.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

constexpr int max_jobs = 64;

Result<Duration> timeout_from(const std::string& text) {
  const auto duration = grammar::parse_duration(text);
  if (duration && *duration > Duration::zero()) return *duration;
  return usage_error(fmt::format("--timeout needs a duration, not {}", quote(text)),
                     {"write it as 500ms, 5s or 1m"});
}

Result<int> jobs_from(const std::string& text) {
  int jobs = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, jobs).ptr == end && jobs >= 1 && jobs <= max_jobs) return jobs;
  return usage_error(fmt::format("--jobs needs a number from 1 to {}, not {}", max_jobs, quote(text)));
}

Result<bool> is_frozen(const Arguments& arguments) {
  if (arguments.has("--frozen") && arguments.has("--update")) {
    return usage_error("--frozen forbids a model and --update allows one", {"give only one of them"});
  }
  const std::string ci = lower_ascii(environment_variable("CI"));
  return arguments.has("--frozen") ||
         (!arguments.has("--update") && !ci.empty() && ci != "false" && ci != "0");
}

Result<interpreter::Inputs> inputs_from(const Arguments& arguments) {
  interpreter::Inputs inputs;
  for (const std::string& param : arguments.all("--param")) {
    const size_t equals = param.find('=');
    if (equals == 0 || equals == std::string::npos) {
      return usage_error(fmt::format("--param needs NAME=VALUE, not {}", quote(param)));
    }
    inputs.params[param.substr(0, equals)] = param.substr(equals + 1);
  }
  for (const std::string& file : arguments.all("--secrets-file")) {
    auto secrets = HAG_TRY(read_secrets_file(file));
    secrets.merge(inputs.secrets);
    inputs.secrets = std::move(secrets);
  }
  return inputs;
}

}  // namespace

std::vector<Flag> settings_flags() {
  return {
      {"--base-url", "URL", "What `open \"/path\"` is relative to"},
      {"--timeout", "DURATION", "The time limit of a step (default 10s); a page load gets three times it"},
      {"--headed", "", "Show the browser's window"},
      {"--browser", "PATH", "The browser to launch (or HAG_BROWSER)"},
      {"--cdp-url", "URL", "Connect to a running browser instead"},
      {"--model", "PROVIDER/NAME", "The model for AI steps (or HAG_MODEL)"},
      {"--secrets-file", "FILE", "Secrets, as NAME=VALUE lines or a JSON object"},
      {"--quiet,-q", "", "Show only errors"},
  };
}

Result<Settings> read_settings(const Arguments& arguments) {
  Settings settings{.quiet = arguments.has("--quiet")};
  interpreter::RunOptions& run = settings.run;
  run.browser = {.executable = arguments.last("--browser").value_or(""),
                 .cdp_url = arguments.last("--cdp-url").value_or(""),
                 .headed = arguments.has("--headed"),
                 .cancellation = arguments.interruption};
  run.page.base_url = arguments.last("--base-url").value_or("");
  run.page.cancellation = arguments.interruption;
  if (const auto timeout = arguments.last("--timeout")) {
    run.page.timeout = HAG_TRY(timeout_from(*timeout));
    run.page.load_timeout = 3 * run.page.timeout;
  }
  run.model.model = arguments.last("--model").value_or(environment_variable("HAG_MODEL"));
  run.model.secrets = run.page.secrets;
  run.inputs = HAG_TRY(inputs_from(arguments));
  run.frozen = HAG_TRY(is_frozen(arguments));
  run.jobs = HAG_TRY(jobs_from(arguments.last("--jobs").value_or("1")));
  return settings;
}

}  // namespace hag::cli
