// Driver's methods, as commands of the protocol. driver.cpp, tabs.cpp and documents.cpp each define a group.
#pragma once

#include <atomic>

#include "runtime/protocol/cdp/targets.hpp"

namespace hag::cdp {

class CdpDriver final : public Driver {
 public:
  CdpDriver(std::unique_ptr<net::Channel> channel, DriverOptions options);
  ~CdpDriver() override;

  void start(std::function<Error(bool has_spoken)> explain_end) override;
  void ask_to_quit() override;
  void disconnect() override;
  Result<Version> version(const Deadline& deadline) override;
  ContextPtr open_context() override;
  void close_context(BrowserContext& context) override;
  Applying apply(BrowserContext& context, Setting setting) override;
  Result<Value::List> cookies(const BrowserContext& context, const Deadline& deadline) override;
  Result<void> set_cookies(const BrowserContext& context, const Value::List& cookies,
                           const Deadline& deadline) override;
  Result<void> clear_cookies(const BrowserContext& context, const Deadline& deadline) override;
  Result<void> delete_cookie(const Tab& tab, const Value& cookie, const Deadline& deadline) override;
  Result<void> set_permission(BrowserContext& context, const Permission& permission,
                              const Deadline& deadline) override;
  Attendance& attend(BrowserContext& context, PersonListener listener) override;
  std::shared_ptr<DomRecorder> record_dom(BrowserContext& context) override;
  Result<TabPtr> open_tab(const ContextPtr& context, bool is_hidden, const Deadline& deadline) override;
  Result<std::vector<TitledTab>> tabs(const BrowserContext& context, const Deadline& deadline) override;
  void tell(const Tab& tab, TabCommand command) override;
  Result<NavigationStart> navigate(const Tab& tab, const std::string& url, const Deadline& deadline) override;
  Result<History> history(const Tab& tab, const Deadline& deadline) override;
  Result<void> revisit(const Tab& tab, std::optional<int> entry, const Deadline& deadline) override;
  Call send_input(const Tab& tab, const InputEvent& event) override;
  Result<Layout> layout(const Tab& tab, const Deadline& deadline) override;
  Result<std::string> screenshot(const Tab& tab, const ScreenshotOptions& options,
                                 const Deadline& deadline) override;
  Result<std::string> pdf(const Tab& tab, bool is_landscape, const Deadline& deadline) override;
  Result<Realm> inject(const std::string& session, const std::string& frame,
                       const Deadline& deadline) override;
  void extend(const Realm& realm) override;
  Call call(const Realm& realm, std::string request) override;
  Result<std::optional<Node>> node_of(const Realm& realm, const std::string& reference,
                                      const Deadline& deadline) override;
  Result<Evaluation> evaluate(const std::string& session, const Script& script,
                              const Deadline& deadline) override;
  Result<void> preload(BrowserContext& context, const Tab& tab, const std::string& origin,
                       const std::string& source, const Deadline& deadline) override;
  Call intercept_file_chooser(const std::string& session, bool is_on) override;
  Result<void> set_files(const Node& input, const Value::List& paths, const Deadline& deadline) override;
  Result<void> send_files(const Realm& realm, const Node& input, const Value::List& files,
                          const Deadline& deadline) override;

 private:
  // The argument of a call that stands for the element, in `realm` or else in the page's own world.
  Result<Value> handle_of(const Node& node, const Realm* realm, const Deadline& deadline);
  Call invoke(const Realm& realm, std::string_view function, Value argument, const char* field);

  std::atomic<bool> has_spoken_ = false;
  Connection connection_;
  Targets targets_;
  std::vector<std::unique_ptr<Attendance>> attendances_;  // Under the lock.
};

}  // namespace hag::cdp
