#include "runtime/browser/context/instance.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/browser/setup/setup.hpp"

namespace hag {
namespace browser {

Instance::Instance(std::shared_ptr<Host> host, std::unique_ptr<net::Channel> channel)
    : host_(std::move(host)), connection_(std::move(channel)), targets_(connection_, host_->context_plan()) {
  connection_.start(
      [this](const cdp::Message& message) {
        has_spoken_ = true;
        targets_.on_event(message);
      },
      [this] { return explain_end(); });
}

Instance::~Instance() {
  is_ending_ = true;
  host_->hang_up(connection_);
}

const BrowserOptions& Instance::options() const {
  return host_->options();
}

std::filesystem::path Instance::download_folder() const {
  return host_->download_folder();
}

void Instance::prepare_profile() {
  if (host_->keeps_state() || options().engine == Engine::lightpanda) return;
  connection_.locked([&] {
    if (!prepared_) prepared_ = targets_.open_profile();
  });
}

Result<std::shared_ptr<cdp::BrowserContext>> Instance::take_profile() {
  auto profile = HAG_TRY(await_profile());
  // A prepared tab may have died with the previous test's, before it was set up.
  const bool is_spoilt = connection_.locked([&] {
    const bool has_crashed = profile->tabs.front()->is_crashed;
    if (has_crashed) targets_.close_profile(*profile);
    return has_crashed;
  });
  return is_spoilt ? await_profile() : profile;
}

Result<std::shared_ptr<cdp::BrowserContext>> Instance::await_profile() {
  auto profile = connection_.locked(
      [&] { return prepared_ ? std::exchange(prepared_, nullptr) : targets_.open_profile(); });
  const Deadline deadline(std::chrono::seconds(30), options().cancellation);
  const auto waited = connection_.wait_until(
      [&] { return profile->error || (!profile->tabs.empty() && profile->tabs.front()->is_set_up); },
      deadline);
  if (!waited && waited.error().cause == cdp::Fault::Cause::late) {
    Error error = explain_end();
    error.message = "the browser did not open a tab within 30s";
    return tl::unexpected(error);
  }
  HAG_TRY(waited);
  if (auto error = connection_.locked([&] { return profile->error; })) return tl::unexpected(*error);
  return profile;
}

Error Instance::explain_end() {
  Error error{ErrorKind::unavailable, "the connection to the browser was lost"};
  net::Process* process = host_->process();
  if (process == nullptr || is_ending_) return error;
  const std::string how = process->wait(Duration(500)).value_or("closed its pipe");
  error.message =
      fmt::format(fmt::runtime(has_spoken_ ? "the browser {}" : "the browser did not start: it {}"), how);
  const std::string said = process->last_words();
  std::vector<std::string>& hints = error.hints;
  for (size_t start = 0, end = 0; start < said.size(); start = end + 1) {
    end = std::min(said.find('\n', start), said.size());
    if (end > start) hints.push_back("it said: " + said.substr(start, end - start));
  }
  constexpr std::ptrdiff_t most_lines = 6;
  if (std::ssize(hints) > most_lines) hints.erase(hints.begin(), hints.end() - most_lines);
  if (!has_spoken_ && said.find("sandbox") != std::string::npos) {
    hints.emplace_back("where no sandbox can be set up, as in some containers, set HAG_NO_SANDBOX=1");
  }
  return error;
}

}  // namespace browser

Browser::Browser(std::shared_ptr<browser::Instance> instance) : instance_(std::move(instance)) {}

Result<Browser> Browser::start(const BrowserOptions& options) {
  const std::shared_ptr<browser::Host> host = HAG_TRY(browser::choose_host(options));
  auto channel = HAG_TRY(host->connect());
  const Browser started(std::make_shared<browser::Instance>(host, std::move(channel)));
  started.prepare_page();
  return started;
}

Result<Page> Browser::new_page(PageOptions options) const {
  std::shared_ptr<browser::Instance> instance = instance_;
  // Lightpanda has one tab for each connection.
  if (instance->options().engine == Engine::lightpanda) {
    auto channel = HAG_TRY(instance->host()->connect());
    instance = std::make_shared<browser::Instance>(instance->host(), std::move(channel));
  }
  auto profile = HAG_TRY(instance->take_profile());
  Page page(std::make_unique<browser::Context>(instance, std::move(profile), std::move(options)));
  HAG_TRY(browser::set_up(page.context()));
  return page;
}

void Browser::prepare_page() const {
  instance_->prepare_profile();
}

bool Browser::is_connected() const {
  return instance_->connection().is_open();
}

}  // namespace hag
