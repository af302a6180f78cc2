// A Lightpanda that hag starts. It speaks only over a port, and gives each connection one tab.
#include <fmt/format.h>
#include <re2/re2.h>

#include "runtime/browser/hosts/host.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

class Lightpanda final : public Host {
 public:
  using Host::Host;

  Result<std::unique_ptr<protocol::Driver>> open_driver() override { return driver_on(connect()); }

  Result<std::unique_ptr<net::Channel>> connect() {
    if (!process_) HAG_TRY(start());
    return connect_to(address_, options().cancellation);
  }

  net::Process* process() override { return process_.get(); }

 private:
  Result<void> start() {
    const std::string name = options().executable.empty() ? "lightpanda" : options().executable;
    const std::optional<std::string> program = net::find_program(name);
    if (!program) {
      return unavailable(fmt::format("cannot find the browser {}", quote(name)),
                         {"install it with `pip install lightpanda`, or give its path to --browser"});
    }
    std::vector<std::string> arguments = {"serve", "--host", "127.0.0.1", "--port", "0", "--disable-metrics"};
    // Style sheets say what is hidden. Time and size have hag's own limits.
    arguments.insert(arguments.end(), {"--load-resources", "stylesheet", "--http-timeout", "0",
                                       "--cdp-max-message-size", std::to_string(net::max_message_bytes)});
    std::ranges::copy(options().arguments, std::back_inserter(arguments));
    std::vector<std::string> environment = browser_environment(folder());
    std::erase_if(environment,
                  [](const auto& one) { return one.starts_with("LIGHTPANDA_DISABLE_TELEMETRY="); });
    environment.emplace_back("LIGHTPANDA_DISABLE_TELEMETRY=true");
    process_ = HAG_TRY(net::Process::start({*program, arguments, environment}));
    return await_address();
  }

  Result<void> await_address() {
    static const RE2 announcement(R"(server running[\s\S]*?(127\.0\.0\.1:\d+)\s)");
    const Deadline deadline(std::chrono::seconds(30), options().cancellation);
    while (!RE2::PartialMatch(process_->last_words() + "\n", announcement, &address_)) {
      const std::optional<std::string> ending = process_->wait(Duration(2));
      if (deadline.is_cancelled()) return interrupted();
      if (!ending && !deadline.is_over()) continue;
      const std::string said = process_->last_words();
      return unavailable("Lightpanda did not start: it " + ending.value_or("named no address within 30s"),
                         {"it said: " + said.substr(said.rfind('\n') + 1)});
    }
    address_ = "ws://" + address_ + "/";
    return {};
  }

  std::unique_ptr<net::Process> process_;
  std::string address_;
};

}  // namespace

std::shared_ptr<Host> lightpanda_host(const BrowserOptions& options, const std::filesystem::path& folder) {
  return std::make_shared<Lightpanda>(options, folder);
}

}  // namespace hag::browser
