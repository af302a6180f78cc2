#include "cli/settings/suite_settings.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "grammar/parse.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli {
namespace {

constexpr int max_repeats = 10'000;

Result<interpreter::Shard> shard_from(const std::string& text) {
  static const RE2 form(R"((\d+)/(\d+))");
  interpreter::Shard shard;
  if (RE2::FullMatch(text, form, &shard.index, &shard.count) && shard.index >= 1 &&
      shard.index <= shard.count)
    return shard;
  return usage_error(fmt::format("--shard needs I/N, with I from 1 to N, not {}", quote(text)),
                     {"the second of four shards is --shard 2/4"});
}

Result<std::vector<Pattern>> patterns_from(const Arguments& arguments, const std::string& flag) {
  std::vector<Pattern> patterns;
  for (const std::string& source : arguments.all(flag)) {
    patterns.push_back({source, "i"});
    if (const auto compiled = compile(patterns.back()); !compiled)
      return usage_error(fmt::format("{}: {}", flag, compiled.error().message), compiled.error().hints);
  }
  return patterns;
}

std::vector<std::string> tags_from(const Arguments& arguments, const std::string& flag) {
  static const RE2 tag(R"(@?([^,\s]+))");
  std::vector<std::string> tags;
  for (const std::string& list : arguments.all(flag)) {
    re2::StringPiece rest = list;
    for (std::string found; RE2::FindAndConsume(&rest, tag, &found);) tags.push_back(found);
  }
  return tags;
}

Result<ApplicationSettings> application_from(const Choices& choices, const SettingsFile& file) {
  const auto home_of = [&](std::string_view key) {
    return is_in_file(choices.origin_of(key)) ? file.path.parent_path() : std::filesystem::path();
  };
  const std::string& base_url = choices["base_url"].text_or_empty();
  const std::string& awaited = choices["wait_for"].text_or_empty();
  ApplicationSettings settings{.command = choices["start"].text_or_empty(),
                               .working_folder = home_of("start")};
  if (const Value& limit = choices["start_timeout"]; !limit.is_null())
    settings.patience = limit.as_duration();

  if (!awaited.empty() || (!settings.command.empty() && !base_url.empty())) {
    const std::optional<net::Url> url = net::parse_typed_url(awaited.empty() ? base_url : awaited);
    if (!url || (url->scheme != "http" && url->scheme != "https"))
      return usage_error("the URL to wait for must be an http or https address");
    settings.awaited_url = url->text();
    if (base_url.empty()) settings.base_url = url->origin();
  }

  const std::string& folder = choices["serve"].text_or_empty();
  if (folder.empty()) return settings;
  if (!base_url.empty() && choices.origin_of("base_url") <= choices.origin_of("serve")) {
    // A base URL elsewhere means that the tests are for another copy of the application.
    const std::optional<net::Url> url = net::parse_typed_url(base_url);
    if (!url || url->scheme != "http" || !url->is_loopback()) return settings;
    settings.port = url->port;
  }
  settings.folder = home_of("serve") / folder;
  return settings;
}

}  // namespace

std::vector<Flag> suite_flags() {
  std::vector<Flag> flags = {
      {"--grep,-g", "PATTERN", "Run only the tests whose name or @tag matches"},
      {"--grep-invert", "PATTERN", "Leave those out instead"},
      {"--tag", "TAG", "Run only the tests that have one of these tags"},
      {"--skip-tag", "TAG", "Leave those out instead"},
      {"--last-failed", "", "Run only the tests that did not pass the last time"},
      {"--shard", "I/N", "Run the Ith of N equal shares of the tests"},
      {"--list", "", "Name the tests and run none"},
      {"--update-screenshots", "", "Write the baselines of `looks_like` that are missing or differ"},
      {"--repeat", "N", "Run each test this many times"},
      {"--fail-fast,-x", "", "Start no more tests once one has failed"},
      {"--run-timeout", "DURATION", "The time limit of the whole run"},
  };
  std::ranges::move(choice_flags(Audience::suite), std::back_inserter(flags));
  flags.push_back({"--no-start", "", "Use the application that is running, and start none"});
  return flags;
}

Result<SuiteSettings> suite_from(const Choices& choices, const SettingsFile& file,
                                 const Arguments& arguments) {
  const double retries = choices["retries"].number_or(0);
  if (retries > interpreter::max_retries)
    return usage_error(fmt::format("there can be {} retries at most", interpreter::max_retries));
  SuiteSettings settings{.retries = static_cast<int>(retries)};
  if (const Value& limit = choices["test_timeout"]; !limit.is_null())
    settings.test_timeout = limit.as_duration();
  settings.application = HAG_TRY(application_from(choices, file));
  if (arguments.has("--no-start")) {
    settings.application.command.clear();
    settings.application.folder.clear();
  }
  return settings;
}

Result<interpreter::RunPolicy> policy_from(const Arguments& arguments) {
  interpreter::RunPolicy policy{.fails_fast = arguments.has("--fail-fast"),
                                .only_plans = arguments.has("--list")};
  interpreter::Selection& selection = policy.selection;
  selection.patterns = HAG_TRY(patterns_from(arguments, "--grep"));
  selection.unwanted_patterns = HAG_TRY(patterns_from(arguments, "--grep-invert"));
  // A CI variable that is not set leaves an empty pattern, which would match every test.
  std::erase_if(selection.unwanted_patterns, [](const Pattern& pattern) { return pattern.source.empty(); });
  selection.tags = tags_from(arguments, "--tag");
  selection.unwanted_tags = tags_from(arguments, "--skip-tag");
  selection.shard = HAG_TRY(shard_from(arguments.last("--shard").value_or("1/1")));

  const std::string repeat = arguments.last("--repeat").value_or("1");
  if (!RE2::FullMatch(repeat, R"((\d+))", &policy.repeat) || policy.repeat < 1 || policy.repeat > max_repeats)
    return usage_error(
        fmt::format("--repeat needs a number from 1 to {}, not {}", max_repeats, quote(repeat)));
  if (const std::optional<std::string> limit = arguments.last("--run-timeout")) {
    policy.time_limit = grammar::parse_duration(*limit);
    if (policy.time_limit.value_or(Duration::zero()) <= Duration::zero())
      return usage_error("--run-timeout needs a duration, not " + quote(*limit),
                         {"write it as 90s, 20m or 1h"});
  }
  return policy;
}

}  // namespace hag::cli
