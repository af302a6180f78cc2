#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/events.hpp"
#include "runtime/protocol/cdp/interception.hpp"

namespace hag::cdp {
namespace {

void offer_response(const TabEvent& event, const Value& response, bool has_body) {
  for (const auto& watch : event.context.watches) {
    if (!watch->request.empty() || !includes(response["url"].text_or_empty(), watch->url)) continue;
    Value::Object headers;
    if (response["headers"].is(Value::Type::object)) {
      for (const auto& [name, value] : response["headers"].as_object())
        headers.emplace_back(lower_ascii(name), value);
    }
    watch->request = event.message.params["requestId"].text_or_empty();
    watch->response = {
        {"url", response["url"]}, {"status", response["status"]}, {"headers", headers}, {"body", ""}};
    watch->is_complete = !has_body;
  }
}

// At once, since a body is dropped when its page moves on.
void collect_body(const TabEvent& event, const std::shared_ptr<ResponseWatch>& watch) {
  fetch_body(event, [watch](std::optional<std::string> body) {
    watch->is_complete = true;
    if (body) watch->response.back().second = std::move(*body);
  });
}

void on_request_end(const TabEvent& event) {
  const Value& params = event.message.params;
  const std::string& request = params["requestId"].text_or_empty();
  if (event.tab.requests.erase(request) > 0) event.tab.last_response = Clock::now();
  for (const auto& watch : event.context.watches) {
    if (watch->request == request && !watch->is_complete) collect_body(event, watch);
  }
  if (params["type"] != "Document") return;

  // A document's request has the id of its loader. A 204, a download and a stop all cancel it.
  for (auto& [id, frame] : event.tab.frames) {
    if (frame.pending_loader != request) continue;
    if (params["canceled"].is_true()) {
      frame.cancel_navigation();
    } else {
      frame.load_error = params["errorText"].text_or_empty();
    }
  }
}

}  // namespace

void fetch_body(const TabEvent& event, const std::function<void(std::optional<std::string>)>& on_body) {
  const auto decode = [on_body](const Result<Value>& reply) {
    if (!reply) return on_body(std::nullopt);
    const std::string& body = (*reply)["body"].text_or_empty();
    on_body((*reply)["base64Encoded"].is_true() ? from_base64(body) : body);
  };
  event.connection.send(event.message.session, "Network.getResponseBody",
                        {{"requestId", event.message.params["requestId"]}}, decode);
}

void on_network_event(const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  if (method == "Network.requestWillBeSent") {
    const std::string& type = params["type"].text_or_empty();
    if (type == "XHR" || type == "Fetch" || type == "Script") {
      event.tab.requests[params["requestId"].text_or_empty()] = Clock::now();
    }
    if (const Value* redirect = params.find("redirectResponse")) offer_response(event, *redirect, false);
  } else if (method == "Network.responseReceived") {
    if (params["type"] != "Preflight") offer_response(event, params["response"], true);
  } else if (method == "Network.loadingFinished" || method == "Network.loadingFailed") {
    on_request_end(event);
  } else if (method.starts_with("Fetch.")) {
    on_intercepted(event);
  }
}

}  // namespace hag::cdp
