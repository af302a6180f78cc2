// Steps and reads on a browser context and its current tab.
#pragma once

#include <filesystem>
#include <functional>
#include <hag/cancellation.hpp>
#include <hag/emulation.hpp>
#include <hag/error.hpp>
#include <hag/events.hpp>
#include <hag/query.hpp>
#include <hag/secrets.hpp>
#include <hag/step.hpp>
#include <memory>
#include <string>
#include <vector>

namespace hag {

namespace browser {
class Context;
}

// An `origin` is such as "https://example.com". An empty one is that of the base URL or, with none, of the
// first address that is opened. No other origin gets the header or the password.
struct ExtraHeader {
  std::string name;
  std::string value;
  std::string origin;
};

struct HttpCredentials {
  std::string user;
  std::string password;
  std::string origin;
};

struct PageOptions {
  std::string base_url;                                  // What `open "/path"` is relative to.
  Duration timeout = std::chrono::seconds(10);           // For a step or a read.
  Duration load_timeout = std::chrono::seconds(30);      // For a step that loads a page.
  std::filesystem::path results_folder = "hag-results";  // Where downloads go.
  Listener listener;
  Secrets secrets;
  Cancellation cancellation;

  Emulation emulation;
  std::vector<ExtraHeader> headers;
  std::vector<HttpCredentials> credentials;
  bool ignore_https_errors = false;  // Accepts any certificate, such as a self-signed one.
};

// For one thread at a time. Every call blocks until it is done or its time is up.
class Page {
 public:
  using Action = std::function<Result<void>()>;

  explicit Page(std::unique_ptr<browser::Context> context);
  Page(Page&& other) noexcept;
  Page& operator=(Page&& other) noexcept;
  ~Page();

  // Every step goes through here.
  Result<void> perform(const Step& step);
  Result<Value> read(const Query& query);

  // Runs `action` and waits for the download that it starts: {path, name}.
  Result<Value> download(const Action& action, std::optional<Duration> within = {});
  // Runs `action` and waits for the first response whose URL has `url`: {url, status, headers, body}.
  Result<Value> response(const Text& url, const Action& action, std::optional<Duration> within = {});

  Result<void> open(std::string url, StepOptions options = {});
  Result<void> click(Locator target, StepOptions options = {});
  Result<void> hover(Locator target, StepOptions options = {});
  Result<void> fill(Locator target, std::string text, StepOptions options = {});
  Result<void> type(std::string text, Locator target, StepOptions options = {});
  Result<void> press(std::string key, StepOptions options = {});
  Result<void> press(std::string key, Locator target, StepOptions options = {});
  Result<void> select(Value choice, Locator target, StepOptions options = {});
  Result<void> check(Locator target, StepOptions options = {});
  Result<void> uncheck(Locator target, StepOptions options = {});
  Result<void> scroll_to(Locator target, StepOptions options = {});
  Result<void> reload(StepOptions options = {});
  Result<void> wait(Duration duration);
  Result<std::string> text_of(Locator target);
  Result<std::string> url();

  const PageOptions& options() const;

  // For the runtime's own use.
  browser::Context& context() { return *context_; }

 private:
  std::unique_ptr<browser::Context> context_;
};

}  // namespace hag
