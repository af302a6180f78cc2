// Runs runtime/injected/travel in each document of a context, and logs what it sends and what the pages load.
#include <fmt/format.h>

#include "embedded/page_travel.hpp"
#include "runtime/protocol/cdp/driver.hpp"
#include "runtime/protocol/cdp/settings.hpp"
#include "runtime/protocol/dom_log.hpp"

namespace hag::cdp {
namespace {

constexpr std::string_view snapshot_binding = "hagSnapshot";
constexpr size_t most_noted = 10'000;
constexpr size_t most_late_resources = 500;

class CdpDomRecorder final : public DomRecorder, public std::enable_shared_from_this<CdpDomRecorder> {
 public:
  explicit CdpDomRecorder(Connection& connection) : connection_(connection) {}

  void on_session(const TabEvent& event) {
    const std::string& session = event.message.session;
    for (Command& command : commands_for(Setting::console, {}))
      connection_.send(session, command.method, std::move(command.params));
    connection_.send(session, "Runtime.addBinding",
                     {{"name", snapshot_binding}, {"executionContextName", world_name}});
    connection_.send(
        session, "Page.addScriptToEvaluateOnNewDocument",
        {{"source", embedded::page_travel}, {"worldName", world_name}, {"runImmediately", true}});
  }

  void on_event(const TabEvent& event) {
    const std::string& method = event.message.method;
    if (method == "Runtime.bindingCalled") {
      if (event.message.params["name"] == snapshot_binding) on_message(event);
    } else if (method == "Runtime.executionContextCreated") {
      on_world(event);
    } else if (method == "Network.responseReceived") {
      on_head(event);
    } else if (method == "Network.dataReceived" || method == "Network.loadingFinished" ||
               method == "Network.loadingFailed") {
      on_progress(event);
    }
  }

  Calls end_step(const Tab& tab, size_t step, bool is_last) override {
    const std::string code = fmt::format("globalThis.hagTravel?.end({}, {})", step, is_last);
    Calls calls;
    for (const auto& [id, frame] : tab.frames) {
      const auto realm = realms_.find(id);
      if (realm != realms_.end() && realm->second.session == frame.session)
        calls.push_back(evaluate(realm->second, code));
    }
    return calls;
  }

  Calls fetch_resources() override {
    Calls calls;
    for (const auto& [url, loads] : std::exchange(late_, {})) {
      for (const Load& load : loads) calls.push_back(fetch(load));
    }
    return calls;
  }

 private:
  struct Load {
    std::string session;
    DomLog::Response response;
    bool is_late = false;
    size_t bytes = 0;
    size_t number = 0;  // Among the late ones.
  };

  Call evaluate(const Realm& realm, const std::string& code, Connection::OnReply on_reply = {}) {
    return connection_.send(realm.session, "Runtime.evaluate",
                            {{"expression", code}, {"contextId", realm.id}, {"silent", true}},
                            std::move(on_reply));
  }

  void on_world(const TabEvent& event) {
    const Value& world = event.message.params["context"];
    if (world["name"] != world_name) return;
    const Realm realm{event.message.session, static_cast<int>(world["id"].number_or(0))};
    // A number may come again when the session has moved to another process.
    std::erase_if(realms_, [&](const auto& one) {
      return one.second.session == realm.session &&
             (one.second.id == realm.id || !event.tab.frames.contains(one.first));
    });
    realms_[world["auxData"]["frameId"].text_or_empty()] = realm;
  }

  // "W" and "C" start a whole snapshot and a change, and "F" the name of a frame's element.
  void on_message(const TabEvent& event) {
    const Value& params = event.message.params;
    const std::string& message = params["payload"].text_or_empty();
    const auto sender = std::ranges::find_if(realms_, [&](const auto& one) {
      return params["executionContextId"] == one.second.id && one.second.session == event.message.session;
    });
    if (sender == realms_.end() || message.empty()) return;
    if (message[0] == 'F') return identify_frame(sender->second, message.substr(1));
    log.add({Clock::now(), sender->first, message[0] == 'W', message.substr(1)});
  }

  void identify_frame(const Realm& realm, const std::string& name) {
    if (log.frames.size() >= most_noted) return;
    const auto note = [self = shared_from_this(), name](const Result<Value>& reply) {
      if (reply) self->log.frames[name] = (*reply)["node"]["frameId"].text_or_empty();
    };
    const auto describe = [&connection = connection_, session = realm.session,
                           note](const Result<Value>& reply) {
      if (!reply) return;
      const Params object = {{"objectId", (*reply)["result"]["objectId"]}};
      connection.send(session, "DOM.describeNode", object, note);
      connection.send(session, "Runtime.releaseObject", object);
    };
    evaluate(realm, fmt::format("hagTravel.frameNamed('{}')", name), describe);
  }

  void on_head(const TabEvent& event) {
    const Value& params = event.message.params;
    const Value& response = params["response"];
    const Value& type = params["type"];
    const std::string& url = response["url"].text_or_empty();
    const std::string& mime_type = response["mimeType"].text_or_empty();
    const bool is_late = type == "Image" || type == "Font";
    const bool is_resource = is_late || type == "Stylesheet";
    const bool is_data =
        type == "XHR" || type == "Fetch" || (type == "Document" && response["status"].number_or(0) >= 400);
    if ((!is_resource && !is_data) || url.starts_with("data:") || loads_.size() >= most_noted) return;
    const std::string& id = params["requestId"].text_or_empty();
    loads_[id] = {event.message.session, {id, url, mime_type, is_resource}, is_late};
  }

  void on_progress(const TabEvent& event) {
    const auto found = loads_.find(event.message.params["requestId"].text_or_empty());
    if (found == loads_.end()) return;
    if (event.message.method == "Network.dataReceived") {
      found->second.bytes += static_cast<size_t>(event.message.params["dataLength"].number_or(0));
      return;
    }
    Load load = std::move(loads_.extract(found).mapped());
    load.session = event.message.session;
    if (load.bytes > (load.response.is_resource ? max_resource_bytes : max_data_bytes)) return;
    if (load.is_late) return put_off(std::move(load));
    if (!load.response.is_resource || !is_kept(load.response.url)) fetch(load);
  }

  // The first load of an address has the body, unless the browser has dropped it; then the last may.
  void put_off(Load load) {
    if (late_.size() >= most_late_resources && !late_.contains(load.response.url)) {
      const auto age = [](const auto& one) { return one.second.back().number; };
      late_.erase(std::ranges::min_element(late_, {}, age));
    }
    std::vector<Load>& loads = late_[load.response.url];
    load.number = ++late_loads_;
    loads.resize(std::min<size_t>(loads.size(), 1));
    loads.push_back(std::move(load));
  }

  bool is_kept(const std::string& url) const {
    return std::ranges::any_of(log.responses,
                               [&](const auto& one) { return one.is_resource && one.url == url; });
  }

  Call fetch(const Load& load) {
    auto keep = [self = shared_from_this(), response = load.response](Result<Value>& reply) mutable {
      if (!reply) return;
      response.body = body_in(*std::exchange(reply, Value()));
      const bool fits = response.body.size() <= (response.is_resource ? max_resource_bytes : max_data_bytes);
      if (fits && !response.body.empty() && !(response.is_resource && self->is_kept(response.url)))
        self->log.add(std::move(response));
    };
    return connection_.send(load.session, "Network.getResponseBody", {{"requestId", load.response.request}},
                            keep);
  }

  Connection& connection_;
  std::map<std::string, Realm> realms_;            // By frame.
  std::map<std::string, Load> loads_;              // Those under way, by request.
  std::map<std::string, std::vector<Load>> late_;  // By address.
  size_t late_loads_ = 0;
};

}  // namespace

std::shared_ptr<DomRecorder> CdpDriver::record_dom(BrowserContext& context) {
  auto recorder = std::make_shared<CdpDomRecorder>(connection_);
  locked([&] {
    targets_.observe(context, {[recorder](const TabEvent& event) { recorder->on_session(event); },
                               [recorder](const TabEvent& event) { recorder->on_event(event); }});
  });
  return recorder;
}

}  // namespace hag::cdp
