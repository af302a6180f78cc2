#include "runtime/browser/context/instance.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/browser/hosts/discovery.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/hosts/remedies.hpp"

namespace hag::browser {
namespace {

Result<std::shared_ptr<Instance>> launch_instance(const BrowserOptions& options) {
  std::shared_ptr<Instance> instance = HAG_TRY(Instance::connect(HAG_TRY(choose_host(options))));
  instance->prepare_context();
  return instance;
}

// Waits until the browser has answered, as one that cannot start never does.
Result<std::shared_ptr<Instance>> launch_and_greet(const BrowserOptions& options) {
  std::shared_ptr<Instance> instance = HAG_TRY(launch_instance(options));
  const auto version = instance->driver().version({std::chrono::seconds(30), options.cancellation});
  if (version || version.error().code == ErrorCode::refused) return instance;
  if (version.error().code == ErrorCode::timed_out)
    return unavailable("the browser did not start within 30s");
  return tl::unexpected(version.error());
}

}  // namespace

Result<std::shared_ptr<Instance>> Instance::start(const BrowserOptions& options) {
  HAG_TRY(check_options(options));
  if (is_remote(options) || options.engine != Engine::chromium) return launch_instance(options);
  const std::vector<std::string> programs = HAG_TRY(find_browsers(options));
  std::optional<Error> first;
  for (const std::string& program : programs) {
    BrowserOptions chosen = options;
    chosen.executable = program;
    auto started = programs.size() == 1 ? launch_instance(chosen) : launch_and_greet(chosen);
    if (started || started.error().kind == ErrorKind::interrupted) return started;
    if (!first) {
      first = std::move(started.error());
    } else if (started.error().message != first->message) {
      first->hints.push_back(fmt::format("{} was tried too: {}", program, started.error().message));
    }
  }
  return tl::unexpected(std::move(*first));
}

Result<std::shared_ptr<Instance>> Instance::connect(const std::shared_ptr<Host>& host) {
  std::unique_ptr<protocol::Driver> driver = HAG_TRY(host->open_driver());
  return std::make_shared<Instance>(host, std::move(driver));
}

Instance::Instance(std::shared_ptr<Host> host, std::unique_ptr<protocol::Driver> driver)
    : host_(std::move(host)), capabilities_(host_->capabilities()), driver_(std::move(driver)) {
  driver_->start([this](bool has_spoken) { return explain_end(has_spoken); });
}

Instance::~Instance() {
  is_ending_ = true;
  host_->hang_up(*driver_);
}

const BrowserOptions& Instance::options() const {
  return host_->options();
}

std::filesystem::path Instance::download_folder() const {
  return host_->download_folder();
}

bool Instance::admit_page() {
  return pages_admitted_++ == 0 || !host_->serves_one_page();
}

void Instance::prepare_context() {
  if (host_->keeps_state() || !capabilities_.has_tabs) return;
  const std::lock_guard lock(prepared_mutex_);
  if (!prepared_) prepared_ = driver_->open_context();
}

Result<protocol::ContextPtr> Instance::take_context() {
  protocol::ContextPtr context = HAG_TRY(await_context());
  // A prepared tab may have died with the previous test's, before it was set up.
  if (!driver_->locked([&] { return context->tabs.front()->is_crashed; })) return context;
  driver_->close_context(*context);
  return await_context();
}

Result<protocol::ContextPtr> Instance::await_context() {
  std::unique_lock lock(prepared_mutex_);
  protocol::ContextPtr context = prepared_ ? std::exchange(prepared_, nullptr) : driver_->open_context();
  lock.unlock();
  const Deadline deadline(std::chrono::seconds(30), options().cancellation);
  const auto waited = driver_->wait_until(
      [&] { return context->error || (!context->tabs.empty() && context->tabs.front()->is_set_up); },
      deadline);
  if (!waited && waited.error().code == ErrorCode::timed_out) {
    Error error = explain_end(true);
    error.message = "the browser did not open a tab within 30s";
    return tl::unexpected(error);
  }
  HAG_TRY(waited);
  if (auto error = driver_->locked([&] { return context->error; })) return tl::unexpected(*error);
  return context;
}

Error Instance::explain_end(bool has_spoken) {
  Error error{ErrorKind::unavailable, "the connection to the browser was lost"};
  net::Process* process = host_->process();
  if (process == nullptr || is_ending_) return error;
  const std::string how = process->wait(Duration(500)).value_or("closed its pipe");
  error.message =
      fmt::format(fmt::runtime(has_spoken ? "the browser {}" : "the browser did not start: it {}"), how);
  const std::string said = process->last_words();
  std::vector<std::string>& hints = error.hints;
  for (size_t start = 0, end = 0; start < said.size(); start = end + 1) {
    end = std::min(said.find('\n', start), said.size());
    if (end > start) hints.push_back("it said: " + said.substr(start, end - start));
  }
  constexpr std::ptrdiff_t most_lines = 6;
  if (std::ssize(hints) > most_lines) hints.erase(hints.begin(), hints.end() - most_lines);
  if (!has_spoken && options().engine == Engine::chromium)
    std::ranges::move(explain_failed_start(options().executable, said), std::back_inserter(hints));
  return error;
}

}  // namespace hag::browser
