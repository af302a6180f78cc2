// A Chromium on a Selenium Grid: WebDriver starts and ends it, and the DevTools protocol does the rest.
#include <fmt/format.h>

#include "runtime/browser/hosts/flags.hpp"
#include "runtime/browser/hosts/rented.hpp"
#include "runtime/core/json.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

using Fields = Value::Object;

Value session_request(const BrowserOptions& options, const net::Url& grid) {
  const std::vector<std::string> flags = chromium_flags(options, grid.is_loopback());
  Fields chrome = {{"args", Value::List(flags.begin(), flags.end())}};
  if (options.stealth) chrome.emplace_back("excludeSwitches", Value::List{"enable-automation"});
  const bool is_edge = Value(options.grid_capabilities)["browserName"] == "MicrosoftEdge";
  const Fields ours = {{"browserName", "chrome"},
                       {is_edge ? "ms:edgeOptions" : "goog:chromeOptions", chrome}};
  return Fields{{"capabilities", Fields{{"alwaysMatch", merged(ours, options.grid_capabilities)}}}};
}

// Best first. A grid in a container or behind a gateway names an address that only it can reach.
std::vector<std::string> protocol_addresses(const Value& capabilities, const net::Url& grid) {
  const std::string& debugger = capabilities["goog:chromeOptions"]["debuggerAddress"].text_or_empty();
  auto named = net::parse_url(capabilities["se:cdp"].text_or_empty());
  if (!named && !debugger.empty()) named = net::parse_url("http://" + debugger);
  if (!named) return {};
  if (named->is_loopback()) named->host = grid.host;
  if (named->authority() == grid.authority() && named->credentials.empty())
    named->credentials = grid.credentials;
  const size_t route = named->path.rfind("/session/");
  if (route == std::string::npos) return {named->text()};

  net::Url through_grid = grid;
  through_grid.scheme = grid.scheme == "https" ? "wss" : "ws";
  if (grid.path.ends_with("/wd/hub")) through_grid.path.resize(grid.path.rfind("/wd/hub"));
  through_grid.path += named->path.substr(route);
  if (through_grid == *named) return {named->text()};
  return {through_grid.text(), named->text()};
}

class Grid final : public RentedHost {
 public:
  using RentedHost::RentedHost;

  Result<std::unique_ptr<protocol::Driver>> open_driver() override { return driver_on(connect()); }

  Result<std::unique_ptr<net::Channel>> connect() {
    grid_ = net::parse_url(options().grid_url).value_or(net::Url());
    while (grid_.path.ends_with('/')) grid_.path.pop_back();
    const Value session = HAG_TRY(start_session());
    const std::string id = net::percent_encode(session["sessionId"].as_text());
    release_by({.method = "DELETE", .url = address("/session/" + id)}, "the grid's session " + id);

    Result<std::unique_ptr<net::Channel>> channel =
        unavailable("the grid's browser does not offer the DevTools protocol",
                    {"hag needs Selenium Grid 4 with Chrome, Chromium or Edge, and `se:cdp` left on"});
    for (const std::string& candidate : protocol_addresses(session["capabilities"], grid_)) {
      if (!channel) channel = connect_to(candidate, options().cancellation);
    }
    if (channel) heartbeat_ = std::thread([this, id, open = channel->get()] { keep_alive(id, *open); });
    return channel;
  }

  void hang_up(protocol::Driver& driver) override {
    has_ended_.cancel();
    heartbeat_.join();
    driver.disconnect();
  }

 private:
  std::string address(const std::string& path) const {
    net::Url url = grid_;
    url.path += path;
    return url.text();
  }

  Result<Value> start_session() const {
    // A busy grid keeps a request in its queue, by default for five minutes.
    constexpr std::chrono::minutes longest_queue(6);
    const net::HttpRequest request{.method = "POST",
                                   .url = address("/session"),
                                   .headers = {{"Content-Type", "application/json; charset=utf-8"}},
                                   .body = dump_value(session_request(options(), grid_))};
    const net::HttpResponse reply = HAG_TRY(request_session(request, longest_queue));
    const Value answer = parse_value(reply.body).value_or(Value())["value"];
    if (reply.is_ok() && !answer["sessionId"].text_or_empty().empty()) return answer;
    std::vector<std::string> hints;
    if (const std::string& said = answer["message"].text_or_empty(); !said.empty())
      hints.push_back("it said: " + first_words(said));
    if (reply.status == 401) hints.emplace_back("give its password as https://USER:PASSWORD@HOST");
    return unavailable(fmt::format("the grid at {} gave no browser: status {}", grid_.shown(), reply.status),
                       hints);
  }

  // A grid ends a session that has had no WebDriver command for a while, and leaves the socket of an ended
  // one open.
  void keep_alive(const std::string& id, net::Channel& channel) const {
    const net::HttpClient client;
    while (Deadline(std::chrono::seconds(3), has_ended_).sleep()) {
      const auto reply = client.fetch({.url = address("/session/" + id + "/timeouts")},
                                      Deadline(std::chrono::seconds(30), has_ended_));
      if (reply && parse_value(reply->body).value_or(Value())["value"]["error"] == "invalid session id")
        return channel.close();
    }
  }

  net::Url grid_;
  Cancellation has_ended_;
  std::thread heartbeat_;
};

}  // namespace

std::shared_ptr<Host> grid_host(const BrowserOptions& options, const std::filesystem::path& folder) {
  return std::make_shared<Grid>(options, folder);
}

}  // namespace hag::browser
