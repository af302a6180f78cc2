// What the flags and the settings file ask of `hag run` alone.
#pragma once

#include "cli/settings/choices.hpp"
#include "cli/suite/application.hpp"
#include "interpreter/runner/runner.hpp"

namespace hag::cli {

struct SuiteSettings {
  int retries = 0;
  std::optional<Duration> test_timeout;
  ApplicationSettings application;
};

std::vector<Flag> suite_flags();

Result<SuiteSettings> suite_from(const Choices& choices, const SettingsFile& file,
                                 const Arguments& arguments);

Result<interpreter::RunPolicy> policy_from(const Arguments& arguments);

}  // namespace hag::cli
