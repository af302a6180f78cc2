#include "runtime/core/globs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/events.hpp"
#include "runtime/protocol/cdp/interception.hpp"

namespace hag::cdp {
namespace {

void close_request(const TabEvent& event) {
  const auto top = event.tab.frames.find(event.tab.id);
  const bool is_parsing = top != event.tab.frames.end() && top->second.is_parsing;
  event.tab.requests.end(event.message.params["requestId"].text_or_empty(), is_parsing, Clock::now());
}

void open_request(const TabEvent& event) {
  const Value& params = event.message.params;
  const bool is_code = params["type"] == "Script" || params["type"] == "Stylesheet";
  const std::string& id = params["requestId"].text_or_empty();
  const std::string& url = params["request"]["url"].text_or_empty();
  const auto is_named = [&](const Text& ignored) { return url_matches(url, ignored); };
  if (std::ranges::any_of(event.context.traffic.ignored, is_named)) return;
  OpenRequests& requests = event.tab.requests;
  if (is_code && params["loaderId"].text_or_empty().empty()) {
    // The script of a worker has no loader. The worker outlasts the request.
    requests.begin_other("worker");
  } else if (is_code || params["type"] == "XHR" || params["type"] == "Fetch") {
    requests.begin(id, {params["request"]["method"].text_or_empty(), url, is_code}, Clock::now());
  } else if (params["type"] == "Image" || params["type"] == "EventSource" ||
             (params["type"] == "Document" && params["frameId"] != event.tab.id)) {
    requests.begin_other(id);
  }
}

Value::Object lowered_headers(const Value& response) {
  Value::Object headers;
  if (!response["headers"].is(Value::Type::object)) return headers;
  for (const auto& [name, value] : response["headers"].as_object())
    headers.emplace_back(lower_ascii(name), value);
  return headers;
}

void offer_response(const TabEvent& event, const Value& response, bool has_body) {
  for (const auto& watch : event.context.watches) {
    if (!watch->request.empty() || !url_matches(response["url"].text_or_empty(), watch->url)) continue;
    watch->request = event.message.params["requestId"].text_or_empty();
    const auto stubbed = watch->stubbed_bodies.find(watch->request);
    const bool is_stubbed = stubbed != watch->stubbed_bodies.end();
    watch->response = {{"url", response["url"]},
                       {"status", response["status"]},
                       {"headers", lowered_headers(response)},
                       {"body", has_body && is_stubbed ? stubbed->second : ""}};
    watch->is_complete = !has_body || is_stubbed;
  }
}

// At once, since a body is dropped when its page moves on.
void collect_body(const TabEvent& event, const std::shared_ptr<ResponseWatch>& watch) {
  const std::string error = event.message.params["errorText"].text_or_empty();
  fetch_body(event, [watch, error](std::optional<std::string> body) {
    watch->is_complete = true;
    if (body)
      watch->response.back().second = std::move(*body);
    else
      watch->loss = error.empty() ? "the browser did not keep it" : error;
  });
}

void on_response(const TabEvent& event) {
  const Value& params = event.message.params;
  const Value& response = params["response"];
  if (params["type"] == "Preflight") return;
  const Value headers = lowered_headers(response);
  const bool is_empty =
      response["status"] == 204 || response["status"] == 205 || headers["content-length"] == "0";
  offer_response(event, response, !is_empty);
  if (is_empty || response["mimeType"] == "text/event-stream") {
    close_request(event);
    if (!is_empty) event.tab.requests.begin_other(params["requestId"].text_or_empty());
  } else if (params["type"] == "Fetch" && includes(headers["cache-control"].text_or_empty(), "no-store")) {
    // Chromium takes such a body in only as the page reads it.
    event.tab.requests.doubt(params["requestId"].text_or_empty(), Clock::now());
  }
}

void explain_refusal(const TabEvent& event) {
  if (!includes(event.message.params["corsErrorStatus"]["corsError"].text_or_empty(), "LocalNetworkAccess"))
    return;
  const std::string note =
      "the browser kept a public page from reaching the local network, which takes a person's consent; "
      "--browser-arg=--disable-features=LocalNetworkAccessChecks gives it";
  auto& notes = event.context.notes;
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

void on_request_end(const TabEvent& event) {
  const Value& params = event.message.params;
  const std::string& request = params["requestId"].text_or_empty();
  close_request(event);
  explain_refusal(event);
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

void on_socket_event(const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  const std::string& id = params["requestId"].text_or_empty();
  std::optional<SocketLog>& log = event.context.sockets;
  const bool is_sent = method == "Network.webSocketFrameSent";
  if (method == "Network.webSocketCreated") {
    event.tab.requests.begin_other(id);
    if (log) log->urls[id] = params["url"].text_or_empty();
  } else if (method == "Network.webSocketClosed") {
    close_request(event);
    if (log) log->urls.erase(id);
  } else if (log && (is_sent || method == "Network.webSocketFrameReceived")) {
    const Value& frame = params["response"];
    log->add({log->urls[id], is_sent, frame["opcode"] == 2, frame["payloadData"].text_or_empty()});
  }
}

}  // namespace

std::string body_in(const Value& reply) {
  const std::string& body = reply["body"].text_or_empty();
  return reply["base64Encoded"].is_true() ? from_base64(body) : body;
}

void fetch_body(const TabEvent& event, const std::function<void(std::optional<std::string>)>& on_body) {
  const auto decode = [on_body](const Result<Value>& reply) {
    on_body(reply ? std::optional(body_in(*reply)) : std::nullopt);
  };
  event.connection.send(event.message.session, "Network.getResponseBody",
                        {{"requestId", event.message.params["requestId"]}}, decode);
}

void on_network_event(const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  if (method == "Network.requestWillBeSent") {
    open_request(event);
    if (const Value* redirect = params.find("redirectResponse")) offer_response(event, *redirect, false);
  } else if (method == "Network.responseReceived") {
    on_response(event);
  } else if (method == "Network.dataReceived") {
    event.tab.requests.note_data(params["requestId"].text_or_empty(), Clock::now());
  } else if (method == "Network.loadingFinished" || method == "Network.loadingFailed") {
    on_request_end(event);
  } else if (method.starts_with("Network.webSocket")) {
    on_socket_event(event);
  } else if (method.starts_with("Fetch.")) {
    on_intercepted(event);
  }
}

}  // namespace hag::cdp
