// All that hag asks of a browser, whatever protocol it speaks. cdp/ implements it, and so does the tests'
// fake.
#pragma once

#include "runtime/protocol/attendance.hpp"
#include "runtime/protocol/input.hpp"
#include "runtime/protocol/monitor.hpp"
#include "runtime/protocol/state.hpp"

namespace hag::protocol {

class DomRecorder;

// Code asks for these, and never which browser it has. The defaults are Chromium's.
struct Capabilities {
  std::string name = "Chromium";  // For messages.
  bool has_layout = true;         // It knows where elements are, and takes real mouse input.
  bool has_tabs = true;           // More than one for each connection.
  bool has_downloads = true;
};

struct DriverOptions {
  Capabilities capabilities;
  std::string download_folder;  // On the browser's machine.
  std::string proxy_server;     // Empty for none.
  std::string proxy_bypass;
  Size viewport = Screen().viewport;
  bool shares_context = false;  // Tabs open in the browser's own context, which outlasts them.
  bool is_stealthy = false;     // It uses nothing that a page could notice.
};

struct Version {
  std::string product;  // Such as "Chrome/141.0.7390.54".
  std::string user_agent;
};

struct TitledTab {
  TabPtr tab;
  std::string url;
  std::string title;
};

enum class TabCommand {
  close,
  bring_to_front,
  stop_loading,
  stop_script,
  cancel_drag,
  start_filming,
  stop_filming
};

struct NavigationStart {
  std::string loader;  // Empty if only the fragment changes.
  std::string error;   // Such as "net::ERR_CONNECTION_REFUSED".
  bool is_download = false;
  bool brings_document = true;  // If only an error page.
};

struct History {
  std::vector<int> entries;
  int current = 0;  // An index into them.
};

// The isolated world in which the page script of one document lives.
struct Realm {
  std::string session;
  int id = 0;
};

// JavaScript for a page's own world. Its last value is the result.
struct Script {
  std::string code;
  std::vector<std::pair<std::string, Node>> elements;  // By the name that the code has for each.
  bool may_await = false;                              // Outside a function.
};

struct Evaluation {
  Value value;
  std::optional<std::string> thrown;  // With no stack.
};

struct Rectangle {
  double x = 0;
  double y = 0;
  double width = 0;
  double height = 0;
};

// Both are in the coordinates of the document.
struct Layout {
  Rectangle viewport;
  Rectangle content;
};

struct ScreenshotOptions {
  std::string format = "png";     // Or "jpeg" or "webp".
  std::optional<Rectangle> clip;  // If it is not the viewport.
  bool exceeds_viewport = false;
  bool is_hasty = false;  // Speed matters more than size.
};

// The commands that put a setting into force.
struct Applying {
  Calls of_pages;
  Calls of_workers;  // One that is busy answers nothing, and one that has stopped refuses.
};

// A driver keeps each context's state up to date on a thread of its own, so dialogs and new tabs are answered
// whatever a step is waiting for. Callers read that state under the lock, and call these methods without it.
// Only those that take a deadline wait. An error's code is `gone`, `refused` or `timed_out` where that fits.
class Driver : public Monitor {
 public:
  virtual ~Driver() = default;

  // The browser.

  // `explain_end` words the error that every wait gets once the browser is lost.
  virtual void start(std::function<Error(bool has_spoken)> explain_end) = 0;
  virtual void ask_to_quit() = 0;
  virtual void disconnect() = 0;
  virtual Result<Version> version(const Deadline& deadline) = 0;

  // Contexts.

  // It is ready when it has an error, or a tab that is set up.
  virtual ContextPtr open_context() = 0;
  virtual void close_context(BrowserContext& context) = 0;
  // In all of the context's tabs, frames and workers, those that open later too.
  virtual Applying apply(BrowserContext& context, Setting setting) = 0;
  // Cookies have the form of Playwright's storage state. One to be set needs a `domain` or a `url`.
  virtual Result<Value::List> cookies(const BrowserContext& context, const Deadline& deadline) = 0;
  virtual Result<void> set_cookies(const BrowserContext& context, const Value::List& cookies,
                                   const Deadline& deadline) = 0;
  virtual Result<void> clear_cookies(const BrowserContext& context, const Deadline& deadline) = 0;
  virtual Result<void> delete_cookie(const Tab& tab, const Value& cookie, const Deadline& deadline) = 0;
  // One that the browser does not know is `refused`. It lasts until the context closes.
  virtual Result<void> set_permission(BrowserContext& context, const Permission& permission,
                                      const Deadline& deadline) = 0;
  // A person answers the context's dialogs from now on. The result lasts as long as the driver.
  virtual Attendance& attend(BrowserContext& context, PersonListener listener) = 0;
  // For time travel. Null from a driver that cannot do it.
  virtual std::shared_ptr<DomRecorder> record_dom(BrowserContext& /*context*/) { return nullptr; }

  // Tabs.

  // A hidden tab is not among the context's, and gets an empty page for every address.
  virtual Result<TabPtr> open_tab(const ContextPtr& context, bool is_hidden, const Deadline& deadline) = 0;
  // Oldest first. It asks the browser, not the pages, so a stuck one does not hold it up.
  virtual Result<std::vector<TitledTab>> tabs(const BrowserContext& context, const Deadline& deadline) = 0;
  virtual void tell(const Tab& tab, TabCommand command) = 0;
  virtual Result<NavigationStart> navigate(const Tab& tab, const std::string& url,
                                           const Deadline& deadline) = 0;
  virtual Result<History> history(const Tab& tab, const Deadline& deadline) = 0;
  // Starts to load an entry of the history or, with none, the current one again.
  virtual Result<void> revisit(const Tab& tab, std::optional<int> entry, const Deadline& deadline) = 0;
  virtual Call send_input(const Tab& tab, const InputEvent& event) = 0;
  virtual Result<Layout> layout(const Tab& tab, const Deadline& deadline) = 0;
  // These two give a file's bytes.
  virtual Result<std::string> screenshot(const Tab& tab, const ScreenshotOptions& options,
                                         const Deadline& deadline) = 0;
  virtual Result<std::string> pdf(const Tab& tab, bool is_landscape, const Deadline& deadline) = 0;

  // Documents.

  // Loads the page script, runtime/injected/main.ts, into the document that the frame has now.
  virtual Result<Realm> inject(const std::string& session, const std::string& frame,
                               const Deadline& deadline) = 0;
  // Adds runtime/injected/extension.ts to it, ahead of any later call.
  virtual void extend(const Realm& realm) = 0;
  // Calls the page script. The request and the result are JSON, as text.
  virtual Call call(const Realm& realm, std::string request) = 0;
  // Nothing if the page script has no such element any more.
  virtual Result<std::optional<Node>> node_of(const Realm& realm, const std::string& reference,
                                              const Deadline& deadline) = 0;
  // A value that is not plain data is `refused`.
  virtual Result<Evaluation> evaluate(const std::string& session, const Script& script,
                                      const Deadline& deadline) = 0;
  // Runs `source` in an isolated world before the tab's pages do, up to and including the first from
  // `origin`.
  virtual Result<void> preload(BrowserContext& context, const Tab& tab, const std::string& origin,
                               const std::string& source, const Deadline& deadline) = 0;
  // While it is on, a file chooser goes to Tab::file_chooser and does not open.
  virtual Call intercept_file_chooser(const std::string& session, bool is_on) = 0;
  // The paths are on the browser's machine.
  virtual Result<void> set_files(const Node& input, const Value::List& paths, const Deadline& deadline) = 0;
  // Each file is {name, type, base64}.
  virtual Result<void> send_files(const Realm& realm, const Node& input, const Value::List& files,
                                  const Deadline& deadline) = 0;
};

}  // namespace hag::protocol
