#include "cli/suite/application.hpp"

#include <fmt/format.h>

#include <csignal>
#include <sstream>

#include "embedded/supervise.hpp"
#include "runtime/net/folder_server.hpp"
#include "runtime/net/process.hpp"
#include "runtime/net/url.hpp"

namespace hag::cli {
namespace {

constexpr Duration time_to_stop = std::chrono::seconds(5);
constexpr Duration longest_rest{100};

// A page that asks for a sign-in is up. A 404 is what many servers give while they build.
bool is_ready(const Result<net::HttpResponse>& response) {
  return response && response->status < 404;
}

}  // namespace

Application::Application(ApplicationSettings settings) : settings_(std::move(settings)) {}

Application::~Application() {
  if (!process_) return;
  process_->signal(SIGTERM);
  process_->wait(time_to_stop);
}

Result<void> ApplicationSettings::check() const {
  if (!folder.empty()) HAG_TRY(net::check_servable(folder));
  if (command.empty() || !awaited_url.empty()) return {};
  return usage_error("a command to start needs a URL to wait for",
                     {"give --wait-for URL, or `wait_for` in hag.json"});
}

Result<void> Application::start(const Cancellation& cancellation) {
  HAG_TRY(settings_.check());
  if (!settings_.folder.empty()) server_ = HAG_TRY(net::serve_folder(settings_.folder, settings_.port));
  if (!settings_.command.empty()) {
    // The tests would otherwise pass or fail on some older copy.
    if (is_ready(net::fetch({.url = settings_.awaited_url}, {std::chrono::seconds(2), cancellation}))) {
      return usage_error(
          net::parse_url(settings_.awaited_url)->shown() + " answers before the application has started",
          {"stop what is running there, or test it as it is with --no-start"});
    }
    process_ = HAG_TRY(
        net::Process::start({.program = "/bin/sh",
                             .arguments = {"-c", std::string(embedded::supervise), "sh", settings_.command},
                             .working_folder = settings_.working_folder,
                             .reads_from = 3,
                             .writes_to = 4}));
  }
  return settings_.awaited_url.empty() ? Result<void>() : await_answer(cancellation);
}

Result<void> Application::await_answer(const Cancellation& cancellation) const {
  const Deadline deadline(settings_.patience, cancellation);
  const std::string shown = net::parse_url(settings_.awaited_url)->shown();
  std::string last_try;
  for (Duration rest{5}; !deadline.is_over(); rest = std::min(2 * rest, longest_rest)) {
    const Result<net::HttpResponse> response = net::fetch({.url = settings_.awaited_url}, deadline);
    if (is_ready(response)) return {};
    if (last_try.empty() || !deadline.is_over())
      last_try =
          response ? fmt::format("it answered with status {}", response->status) : response.error().message;
    if (early_end())
      return unavailable(fmt::format("the application ended before {} answered", shown), last_words());
    HAG_TRY(deadline.at_most(rest).sleep());
  }
  if (deadline.is_cancelled()) return interrupted();
  std::vector<std::string> hints = last_words();
  hints.insert(hints.end(), {last_try, "allow more time with --start-timeout"});
  return unavailable(fmt::format("{} was not ready within {}", shown, to_string(Value(settings_.patience))),
                     std::move(hints));
}

std::string Application::base_url() const {
  return server_ && settings_.port == 0 ? server_->origin() : settings_.base_url;
}

std::optional<Error> Application::early_end() const {
  if (!process_ || !process_->wait(Duration::zero())) return std::nullopt;
  return Error{ErrorKind::unavailable, "the application ended during the run", last_words()};
}

std::vector<std::string> Application::last_words() const {
  std::vector<std::string> hints;
  std::istringstream said(process_ ? process_->last_words() : "");
  for (std::string line; std::getline(said, line);) {
    if (!line.empty()) hints.push_back("it said: " + line);
  }
  return hints;
}

}  // namespace hag::cli
