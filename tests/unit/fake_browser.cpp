#include "tests/unit/fake_browser.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/browser/context/instance.hpp"
#include "runtime/browser/hosts/host.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/temporary.hpp"
#include "runtime/core/text.hpp"

namespace hag::test {
namespace fake {

using namespace protocol;
using protocol::Tab;
using Fields = Value::Object;

tl::unexpected<Error> unfaked(std::string_view what) {
  return usage_error(fmt::format("the fake browser has no `{}`", what));
}

Call answered(Result<Value> result) {
  return std::make_shared<Pending>(Pending{std::move(result)});
}

Value fingerprint_of(const FakeElement& element) {
  if (!element.fingerprint.is_null()) return element.fingerprint;
  return Fields{{"role", "button"}, {"names", Value::List{to_string(element.locator)}}};
}

// Answers as runtime/injected/main.ts would, and takes the input that follows.
class PageScript {
 public:
  explicit PageScript(FakeSite& site) : site_(site) {}

  Result<Value> reply_to(const Value& request) {
    const std::string& operation = request["operation"].text_or_empty();
    if (site_.on_call) HAG_TRY(site_.on_call(operation));
    if (request["locator"].is_null()) return Fields{{"value", HAG_TRY(about_page(operation, request))}};

    const FakeElement* matched = match(locator_from_wire(request["locator"]));
    const Value& kind = request["kind"];
    if (kind == "count") return Fields{{"value", matched != nullptr ? 1 : 0}};
    if (kind == "visible") return Fields{{"value", matched != nullptr}};
    const Value& wanted = request["heal"]["fingerprint"];
    const FakeElement* found = wanted.is_null() ? matched : recognise(wanted);
    if (found == nullptr && request["ifMissing"] == "give_null") return Fields();
    if (found == nullptr)
      return Fields{{"obstacle", "nothing matches " + request["subject"].text_or_empty()},
                    {"isAbsence", true}};

    Fields reply = {{"value", HAG_TRY(about_element(operation, request, *found))}};
    if (!request["heal"].is_null() && (wanted.is_null() || found != matched)) {
      reply.emplace_back("descriptor", Fields{{"locator", to_wire(found->locator)},
                                              {"fingerprint", fingerprint_of(*found)},
                                              {"isHealed", found != matched}});
    }
    return reply;
  }

  void take(const MouseEvent& event) {
    if (event.kind != MouseEvent::Kind::release || !target_) return;
    site_.log.push_back("click " + to_string(*target_));
    if (const auto on_click = site_.at(*target_).on_click) on_click();
  }

  void take(const WheelEvent& /*event*/) {}
  void take(const TouchEvent& event) {
    take(MouseEvent{event.is_down ? MouseEvent::Kind::press : MouseEvent::Kind::release});
  }

  void take(const KeyEvent& event) {
    if (!event.is_down || event.key.modifier != 0) return;
    if (!event.key.text.empty() && event.key.name != "Enter") return take(TextEvent{event.key.text});
    site_.log.push_back("press " + quote(event.key.name));
  }

  void take(const TextEvent& event) {
    if (!target_) return;
    site_.at(*target_).value += event.text;
    site_.log.push_back(fmt::format("enter {} into {}", quote(event.text), to_string(*target_)));
  }

  std::string url = "about:blank";

 private:
  std::string reference_of(const FakeElement& element) const {
    return fmt::format("e{}", &element - site_.elements.data() + 1);
  }

  const FakeElement* match(const Locator& locator) const {
    const auto found = std::ranges::find_if(site_.elements, [&](const FakeElement& one) {
      return locator.node().kind == Locator::Kind::element ? locator.node().name == reference_of(one)
                                                           : to_string(one.locator) == to_string(locator);
    });
    return found != site_.elements.end() ? &*found : nullptr;
  }

  const FakeElement* recognise(const Value& fingerprint) const {
    const auto found = std::ranges::find(site_.elements, fingerprint, fingerprint_of);
    return found != site_.elements.end() ? &*found : nullptr;
  }

  Value password_field(const FakeElement* element) {
    if (element == nullptr || !element->is_password) return {};
    return std::exchange(last_password_, element->locator) == element->locator ? "same" : "other";
  }

  Value snapshot() const {
    Value::List lines;
    for (const FakeElement& one : site_.elements) {
      lines.emplace_back(Fields{{"role", fingerprint_of(one)["role"]},
                                {"name", one.text},
                                {"ref", reference_of(one)},
                                {"isControl", true}});
    }
    return Fields{{"url", url}, {"lines", lines}};
  }

  Result<Value> about_page(const std::string& operation, const Value& request) {
    if (operation == "witness") return Fields{{"isFinal", true}, {"fate", "delivered"}};
    if (operation == "address") return Fields{{"url", url}, {"title", ""}};
    if (operation == "state") return Fields{{"version", dump_value(snapshot())}};
    if (operation == "guardNothing")
      return Fields{{"password", password_field(target_ ? match(*target_) : nullptr)}};
    if (operation == "observe") return request["observer"] == "snapshot" ? snapshot() : Value();
    if (operation == "changeSinceRead" || operation == "disarm" || operation == "verdict") return Value();
    return unfaked(operation);
  }

  Result<Value> about_element(const std::string& operation, const Value& request,
                              const FakeElement& element) {
    const Value point = Fields{{"x", 1}, {"y", 1}};
    if (operation == "reference") return reference_of(element);
    if (operation == "observe") return Value();
    if (operation == "read" && request["kind"] == "text") return element.text;
    if (operation == "read" && request["kind"] == "value") return element.value;
    if (operation == "targetField") return Fields{{"password", password_field(&element)}};
    if (operation != "aim" && operation != "prepareKeys") return unfaked(operation);
    target_ = element.locator;
    if (operation == "aim") return point;
    if (request["purpose"] == "fill") site_.at(element.locator).value.clear();
    return Fields{{"point", point},
                  {"origin", url.substr(0, url.find('/', sizeof "https://"))},
                  {"next", request["purpose"] == "focus" ? "nothing" : "keys"},
                  {"password", password_field(&element)}};
  }

  FakeSite& site_;
  std::optional<Locator> target_;  // Of the pointer and the keys alike.
  std::optional<Locator> last_password_;
};

class FakeDriver final : public Driver {
 public:
  explicit FakeDriver(FakeSite& site) : site_(site), script_(site) {}

  void start(std::function<Error(bool)> /*explain_end*/) override {}
  void ask_to_quit() override {}
  void disconnect() override { close_with(unavailable("the connection to the browser was lost").value()); }
  Result<Version> version(const Deadline& /*deadline*/) override { return Version{"Fake/1"}; }

  ContextPtr open_context() override {
    const std::lock_guard lock(site_.mutex);
    const std::string id = std::to_string(++site_.contexts_opened);
    tabs_[id] =
        std::make_shared<Tab>(Tab{.id = id, .frames = {{id, {.url = "about:blank"}}}, .is_set_up = true});
    return std::make_shared<BrowserContext>(BrowserContext{.id = id, .tabs = {tabs_[id]}});
  }
  void close_context(BrowserContext& /*context*/) override {}

  Applying apply(BrowserContext& /*context*/, Setting setting) override {
    const std::lock_guard lock(site_.mutex);
    const Result<void> applied = site_.on_apply ? site_.on_apply(setting) : Result<void>();
    return {.of_pages = {answered(applied.map([] { return Value(); }))}};
  }

  Result<Value::List> cookies(const BrowserContext& /*context*/, const Deadline& /*deadline*/) override {
    return Value::List();
  }
  Result<void> set_cookies(const BrowserContext& /*context*/, const Value::List& cookies,
                           const Deadline& /*deadline*/) override {
    return cookies.empty() ? Result<void>() : unfaked("set_cookies");
  }

  Result<std::vector<TitledTab>> tabs(const BrowserContext& context, const Deadline& /*deadline*/) override {
    return std::vector<TitledTab>{{context.tabs.front(), script_.url}};
  }
  void tell(const Tab& /*tab*/, TabCommand /*command*/) override {}

  Result<NavigationStart> navigate(const Tab& tab, const std::string& url,
                                   const Deadline& /*deadline*/) override {
    const std::lock_guard lock(site_.mutex);
    site_.log.push_back("open " + url);
    script_.url = url;
    update([&] {
      Tab& moved = *tabs_.at(tab.id);
      Frame& top = moved.frames[tab.id];
      top = {.url = url, .document = ++moved.documents, .moves = top.moves + 1};
    });
    return NavigationStart();
  }

  Call send_input(const Tab& /*tab*/, const InputEvent& event) override {
    const std::lock_guard lock(site_.mutex);
    std::visit([&](const auto& one) { script_.take(one); }, event);
    return answered(Value());
  }

  Result<Realm> inject(const std::string& /*session*/, const std::string& /*frame*/,
                       const Deadline& /*deadline*/) override {
    return Realm();
  }

  void extend(const Realm& /*realm*/) override {}

  Call call(const Realm& /*realm*/, std::string request) override {
    const std::lock_guard lock(site_.mutex);
    const Result<Value> reply = script_.reply_to(parse_value(request).value());
    return answered(reply.map([](const Value& whole) { return Value(dump_value(whole)); }));
  }

  Attendance& attend(BrowserContext& /*context*/, PersonListener /*listener*/) override {
    throw std::logic_error("nobody works in the fake browser");
  }
  Call intercept_file_chooser(const std::string& /*session*/, bool /*is_on*/) override {
    return answered(unfaked("intercept_file_chooser"));
  }
  Result<void> clear_cookies(const BrowserContext& /*context*/, const Deadline& /*deadline*/) override {
    return unfaked("clear_cookies");
  }
  Result<void> delete_cookie(const Tab& /*tab*/, const Value& /*cookie*/,
                             const Deadline& /*deadline*/) override {
    return unfaked("delete_cookie");
  }
  Result<void> set_permission(BrowserContext& /*context*/, const Permission& /*permission*/,
                              const Deadline& /*deadline*/) override {
    return unfaked("set_permission");
  }
  Result<TabPtr> open_tab(const ContextPtr& /*context*/, bool /*is_hidden*/,
                          const Deadline& /*deadline*/) override {
    return unfaked("open_tab");
  }
  Result<History> history(const Tab& /*tab*/, const Deadline& /*deadline*/) override {
    return unfaked("history");
  }
  Result<void> revisit(const Tab& /*tab*/, std::optional<int> /*entry*/,
                       const Deadline& /*deadline*/) override {
    return unfaked("revisit");
  }
  Result<Layout> layout(const Tab& /*tab*/, const Deadline& /*deadline*/) override {
    return unfaked("layout");
  }
  Result<std::string> screenshot(const Tab& /*tab*/, const ScreenshotOptions& /*options*/,
                                 const Deadline& /*deadline*/) override {
    return unfaked("screenshot");
  }
  Result<std::string> pdf(const Tab& /*tab*/, bool /*is_landscape*/, const Deadline& /*deadline*/) override {
    return unfaked("pdf");
  }
  Result<std::optional<Node>> node_of(const Realm& /*realm*/, const std::string& /*reference*/,
                                      const Deadline& /*deadline*/) override {
    return unfaked("node_of");
  }
  Result<Evaluation> evaluate(const std::string& /*session*/, const Script& /*script*/,
                              const Deadline& /*deadline*/) override {
    return unfaked("evaluate");
  }
  Result<void> preload(BrowserContext& /*context*/, const Tab& /*tab*/, const std::string& /*origin*/,
                       const std::string& /*source*/, const Deadline& /*deadline*/) override {
    return unfaked("preload");
  }
  Result<void> set_files(const Node& /*input*/, const Value::List& /*paths*/,
                         const Deadline& /*deadline*/) override {
    return unfaked("set_files");
  }
  Result<void> send_files(const Realm& /*realm*/, const Node& /*input*/, const Value::List& /*files*/,
                          const Deadline& /*deadline*/) override {
    return unfaked("send_files");
  }

 private:
  FakeSite& site_;
  PageScript script_;
  std::map<std::string, TabPtr> tabs_;
};

class FakeHost final : public browser::Host {
 public:
  explicit FakeHost(std::shared_ptr<FakeSite> site)
      : Host({}, make_temporary_folder().value()), site_(std::move(site)) {}

  Result<std::unique_ptr<Driver>> open_driver() override { return std::make_unique<FakeDriver>(*site_); }
  Capabilities capabilities() const override { return site_->capabilities; }

 private:
  std::shared_ptr<FakeSite> site_;
};

}  // namespace fake

FakeElement& FakeSite::at(const Locator& locator) {
  return elements.at(std::ranges::find(elements, locator, &FakeElement::locator) - elements.begin());
}

void FakeSite::remove(const Locator& locator) {
  std::erase_if(elements, [&](const FakeElement& one) { return one.locator == locator; });
}

Browser FakeBrowser::start() const {
  return Browser(browser::Instance::connect(std::make_shared<fake::FakeHost>(site_)).value());
}

Page FakeBrowser::new_page(PageOptions options) const {
  return start().new_page(std::move(options)).value();
}

}  // namespace hag::test
