#include "cli/scripts/batch_run.hpp"

#include "interpreter/eval/host.hpp"

namespace hag::cli {
namespace {

// A test's baselines lie beside its file, wherever the code that names them is.
void place_baselines(interpreter::Host& host, const interpreter::TestCase& test) {
  std::filesystem::path& folder = host.page_options.baselines.folder;
  folder = std::filesystem::path(test.file).parent_path() / folder;
}

}  // namespace

// Scripts under different settings files may share an application, or have two that want the same port.
Result<std::string> switch_application(std::optional<Application>& application,
                                       const ApplicationSettings& wanted, const Cancellation& cancellation) {
  if (!application || application->settings() != wanted) {
    const Result<void> started = application.emplace(wanted).start(cancellation);
    if (!started) application.reset();
    HAG_TRY(started);
  }
  return application->base_url();
}

int BatchRun::run(const std::vector<Batch>& batches) const {
  int status = 0;
  const auto run_project = [&](const Batch& batch, const Settings& settings) {
    Result<interpreter::RunOptions> options = start_run(settings);
    if (!options) {
      complain(options.error());
      status = std::max(status, options.error().exit_status());
      return;
    }
    const SuiteSettings& suite = settings.suite;
    options->page.baselines.claims = claims;
    options->adjust_host = place_baselines;
    options->retries = suite.retries;
    options->test_timeout = suite.test_timeout;
    options->start_application = [&](const Cancellation& cancellation) {
      return switch_application(application, suite.application, cancellation);
    };
    if (adjust) adjust(*options);
    runner.run(batch.programs, batch.library, *options);
    if (after_project) after_project(batch, options->page.secrets);
    if (std::optional<Error> end = application ? application->early_end() : std::nullopt) {
      for (std::string& hint : end->hints) hint = options->page.secrets.mask(hint);
      if (runner.exit_status() != 0) complain(*end);
      application.reset();
    }
  };
  for (const Batch& batch : batches) {
    for (const Settings& settings : batch.projects) run_project(batch, settings);
  }
  return std::max(status, runner.exit_status());
}

}  // namespace hag::cli
