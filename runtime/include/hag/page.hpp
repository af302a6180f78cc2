// Steps and reads on a browser context and its current tab.
#pragma once

#include <filesystem>
#include <functional>
#include <hag/cancellation.hpp>
#include <hag/emulation.hpp>
#include <hag/error.hpp>
#include <hag/events.hpp>
#include <hag/query.hpp>
#include <hag/screenshots.hpp>
#include <hag/secrets.hpp>
#include <hag/step.hpp>
#include <memory>
#include <optional>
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
  Baselines baselines;
};

struct Tab {
  std::string url;
  std::string title;
  bool is_current = false;
};

// For one thread at a time. Every call blocks until it is done or its time is up. A step has the name, the
// operands and the options of the script's; see docs/reference/steps.md. The tabs close when the Page
// goes.
class Page {
 public:
  using Action = std::function<Result<void>()>;
  using Condition = std::function<Result<bool>()>;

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

  // Going somewhere.
  Result<void> open(std::string url, StepOptions options = {});
  Result<void> back(StepOptions options = {});
  Result<void> forward(StepOptions options = {});
  Result<void> reload(StepOptions options = {});
  Result<void> viewport(int width, int height, StepOptions options = {});

  // The pointer.
  Result<void> click(Locator target, StepOptions options = {});
  Result<void> click_at(double x, double y, StepOptions options = {});
  Result<void> doubleclick(Locator target, StepOptions options = {});
  Result<void> rightclick(Locator target, StepOptions options = {});
  Result<void> hover(Locator target, StepOptions options = {});
  Result<void> drag(Locator target, Locator destination, StepOptions options = {});
  Result<void> mouse_down(Locator target, StepOptions options = {});
  Result<void> mouse_up(Locator target, StepOptions options = {});
  Result<void> mouse_move(Locator target, StepOptions options = {});

  // Keys and forms. A choice, and the files of an upload, are a text or a list of texts.
  Result<void> fill(Locator target, std::string text, StepOptions options = {});
  Result<void> type(std::string text, StepOptions options = {});
  Result<void> type(std::string text, Locator target, StepOptions options = {});
  Result<void> press(std::string key, StepOptions options = {});
  Result<void> press(std::string key, Locator target, StepOptions options = {});
  Result<void> key_down(std::string key, StepOptions options = {});
  Result<void> key_up(std::string key, StepOptions options = {});
  Result<void> focus(Locator target, StepOptions options = {});
  Result<void> select(Value choice, Locator target, StepOptions options = {});
  Result<void> check(Locator target, StepOptions options = {});
  Result<void> uncheck(Locator target, StepOptions options = {});
  Result<void> upload(Value files, Locator target, StepOptions options = {});

  // Scrolling: of the page, or of a panel in it.
  Result<void> scroll_to(Locator target, StepOptions options = {});
  Result<void> scroll_down(std::optional<Locator> panel = {}, StepOptions options = {});
  Result<void> scroll_up(std::optional<Locator> panel = {}, StepOptions options = {});
  Result<void> scroll_top(std::optional<Locator> panel = {}, StepOptions options = {});
  Result<void> scroll_bottom(std::optional<Locator> panel = {}, StepOptions options = {});

  // Tabs. One is named by its number from 1, or by text or a pattern in its title or address.
  Result<void> new_tab(std::optional<std::string> url = {}, StepOptions options = {});
  Result<void> switch_tab(Value tab, StepOptions options = {});
  Result<void> close_tab(StepOptions options = {});

  // These answer the next dialog, so they come before the step that opens it.
  Result<void> dialog_accept(std::optional<std::string> text = {}, StepOptions options = {});
  Result<void> dialog_dismiss(StepOptions options = {});

  // Files.
  Result<void> screenshot(std::string path, std::optional<Locator> target = {}, StepOptions options = {});
  Result<void> pdf(std::string path, StepOptions options = {});
  Result<void> save_session(std::string path, StepOptions options = {});
  Result<void> load_session(std::string path, StepOptions options = {});

  Result<void> wait(Duration duration);

  // Reads. Those of one element wait for it to be there; the others answer at once.
  Result<std::string> text_of(Locator target);
  Result<std::string> value_of(Locator target);
  Result<std::string> html_of(Locator target);
  Result<std::optional<std::string>> attribute_of(std::string name, Locator target);
  Result<Value> box_of(Locator target);  // {x, y, width, height}
  Result<std::optional<std::string>> style_of(Locator target, std::string name);
  Result<Value> property_of(Locator target, std::string name);
  Result<bool> is_enabled(Locator target);
  Result<bool> is_checked(Locator target);
  Result<bool> is_focused(Locator target);
  Result<bool> is_selected(Locator target);
  Result<bool> is_expanded(Locator target);
  Result<bool> is_pressed(Locator target);
  Result<bool> is_in_viewport(Locator target);
  Result<bool> is_visible(Locator target);
  Result<int> count_of(Locator target);
  Result<std::vector<Locator>> all(Locator target);  // Each is bound to one visible match.
  Result<std::string> url();
  Result<std::string> title();
  Result<std::optional<std::string>> last_dialog();
  Result<std::vector<Tab>> tabs();  // Oldest first.
  // The value of JavaScript, run as the page's own, which sees `bindings` by name.
  Result<Value> js(std::string code, Value::Object bindings = {});

  // Checks. Each looks again whenever the page changes, until it holds or its time is up. In a condition,
  // reads do not wait, and a failure counts as "not yet". `what` follows "expected" in the error.
  Result<void> expect(const std::string& what, const Condition& condition,
                      std::optional<Duration> within = {});
  Result<void> expect_visible(const Locator& target, std::optional<Duration> within = {});
  // That the element's text includes `text`.
  Result<void> expect_text(const Locator& target, const Text& text, std::optional<Duration> within = {});
  // That the page, or an element, holds still and looks like the baseline of that name.
  Result<void> expect_looks_like(const std::string& name, const LookOptions& options = {});

  const PageOptions& options() const;

  // For the runtime's own use.
  explicit Page(std::unique_ptr<browser::Context> context);
  browser::Context& context() { return *context_; }

 private:
  std::unique_ptr<browser::Context> context_;
};

}  // namespace hag
