// A browser from the Hyperbrowser service.
#include <fmt/format.h>

#include "runtime/browser/hosts/rented.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

std::string given_or(const std::string& given, const std::string& variable) {
  return given.empty() ? environment_variable(variable) : given;
}

Value session_options(const BrowserOptions& options) {
  Value::Object ours;
  if (options.stealth) ours.emplace_back("useStealth", true);
  if (const auto& size = options.window_size)
    ours.emplace_back("screen", Value::Object{{"width", size->width}, {"height", size->height}});
  if (!options.arguments.empty())
    ours.emplace_back("browserArgs", Value::List(options.arguments.begin(), options.arguments.end()));
  return merged(std::move(ours), options.hyperbrowser->session);
}

class Hyperbrowser final : public RentedHost {
 public:
  using RentedHost::RentedHost;

  Result<std::unique_ptr<protocol::Driver>> open_driver() override { return driver_on(connect()); }

  Result<std::unique_ptr<net::Channel>> connect() {
    const std::string key = given_or(options().hyperbrowser->api_key, "HYPERBROWSER_API_KEY");
    if (key.empty()) return unavailable("Hyperbrowser needs a key", {"set HYPERBROWSER_API_KEY"});
    std::string base = given_or(options().hyperbrowser->base_url, "HYPERBROWSER_BASE_URL");
    if (base.empty()) base = "https://api.hyperbrowser.ai";
    if (base.ends_with('/')) base.pop_back();
    const net::Headers headers = {{"x-api-key", key}, {"Content-Type", "application/json"}};

    const Value session = HAG_TRY(
        start_session({"POST", base + "/api/session", headers, dump_value(session_options(options()))}, key));
    const std::string id = net::percent_encode(session["id"].as_text());
    release_by({"PUT", fmt::format("{}/api/session/{}/stop", base, id), headers},
               "the Hyperbrowser session " + id);
    const std::string& address = session["wsEndpoint"].text_or_empty();
    if (!address.starts_with("ws")) return unavailable("Hyperbrowser gave a session with no `wsEndpoint`");
    return connect_to(address, options().cancellation);
  }

  // The service's own clients use the session's default context, and its options may hold only there.
  bool keeps_state() const override { return !session_options(options()).as_object().empty(); }
  bool serves_one_page() const override {
    return keeps_state() && Value(options().hyperbrowser->session)["profile"].is_null();
  }

 private:
  Result<Value> start_session(const net::HttpRequest& request, const std::string& key) const {
    constexpr int most_attempts = 4;
    for (int attempt = 1;; ++attempt) {
      const net::HttpResponse reply = HAG_TRY(request_session(request, std::chrono::seconds(60)));
      const Value answer = parse_value(reply.body).value_or(Value());
      if (reply.is_ok() && !answer["id"].text_or_empty().empty()) return answer;
      // After any other fault a session may exist, and a second request would be billed too.
      const bool was_turned_away = reply.status == 429 || reply.status == 503;
      if (!was_turned_away || attempt == most_attempts) return refusal(reply.status, answer, key);
      HAG_TRY(Deadline(Duration(250) * (1 << attempt), options().cancellation).sleep());
    }
  }

  static tl::unexpected<Error> refusal(int status, const Value& answer, const std::string& key) {
    const Secrets secrets;
    secrets.add("", key);
    const std::string& said = answer[answer.find("message") != nullptr ? "message" : "error"].text_or_empty();
    std::vector<std::string> hints;
    if (!said.empty()) hints.push_back("it said: " + first_words(secrets.mask(said)));
    if (status == 401 || status == 403) hints.emplace_back("check HYPERBROWSER_API_KEY");
    return unavailable(fmt::format("Hyperbrowser gave no browser: status {}", status), hints);
  }
};

}  // namespace

std::shared_ptr<Host> hyperbrowser_host(const BrowserOptions& options, const std::filesystem::path& folder) {
  return std::make_shared<Hyperbrowser>(options, folder);
}

}  // namespace hag::browser
