// Fills a context's logs from the events of its sessions.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/events.hpp"

namespace hag::cdp {
namespace {

WallTime wall_time(double seconds) {
  return WallTime(std::chrono::duration_cast<WallTime::duration>(std::chrono::duration<double>(seconds)));
}

std::string console_argument(const Value& argument) {
  if (const Value* value = argument.find("value"))
    return value->is(Value::Type::text) ? value->as_text() : to_string(*value);
  const bool is_list = argument["subtype"] == "array";
  if (argument["preview"].is_null() || (!is_list && !argument["subtype"].is_null()))
    return argument[argument.find("description") != nullptr ? "description" : "type"].text_or_empty();
  std::vector<std::string> parts;
  for (const Value& property : argument["preview"]["properties"].list_or_empty()) {
    parts.push_back((is_list ? "" : property["name"].text_or_empty() + ": ") +
                    property["value"].text_or_empty());
  }
  return fmt::format(fmt::runtime(is_list ? "[{}]" : "{{{}}}"), fmt::join(parts, ", "));
}

std::string console_level(const std::string& type) {
  if (type == "assert") return "error";
  return type == "error" || type == "warning" || type == "info" || type == "debug" ? type : "log";
}

std::optional<ConsoleEntry> console_entry(const Message& message) {
  const Value& params = message.params;
  ConsoleEntry entry{std::chrono::system_clock::now()};
  Value source;
  if (message.method == "Runtime.consoleAPICalled") {
    std::vector<std::string> parts;
    for (const Value& argument : params["args"].list_or_empty()) parts.push_back(console_argument(argument));
    entry.level = console_level(params["type"].text_or_empty());
    entry.text = fmt::format("{}", fmt::join(parts, " "));
    const Value::List& calls = params["stackTrace"]["callFrames"].list_or_empty();
    if (!calls.empty()) source = calls.front();
  } else if (message.method == "Runtime.exceptionThrown") {
    source = params["exceptionDetails"];
    const std::string thrown = console_argument(source["exception"]);
    entry.level = "error";
    entry.text = source["text"].text_or_empty();
    if (!thrown.empty()) entry.text += " " + thrown.substr(0, thrown.find("\n    at "));
    entry.is_uncaught = true;
  } else {
    return std::nullopt;
  }
  entry.url = source["url"].text_or_empty();
  entry.line = static_cast<int>(source["lineNumber"].number_or(-1) + 1);
  return entry;
}

NetworkEntry::Headers logged_headers(const Value& headers) {
  NetworkEntry::Headers listed;
  if (!headers.is(Value::Type::object)) return listed;
  for (const auto& [name, value] : headers.as_object()) listed.emplace_back(name, value.text_or_empty());
  return listed;
}

std::optional<Timing> timing_in(const Value& timing) {
  if (timing.is_null()) return std::nullopt;
  const auto phase = [&](const std::string& name) {
    return Timing::Phase{timing[name + "Start"].number_or(-1), timing[name + "End"].number_or(-1)};
  };
  return Timing{
      timing["requestTime"].number_or(0),       phase("dns"), phase("connect"), phase("ssl"), phase("send"),
      timing["receiveHeadersEnd"].number_or(-1)};
}

void log_response(NetworkEntry& entry, const Value& response) {
  entry.status = static_cast<int>(response["status"].number_or(0));
  entry.status_text = response["statusText"].text_or_empty();
  entry.response_headers = logged_headers(response["headers"]);
  entry.mime_type = response["mimeType"].text_or_empty();
  entry.protocol = response["protocol"].text_or_empty();
  entry.server_address = response["remoteIPAddress"].text_or_empty();
  entry.timing = timing_in(response["timing"]);
  entry.transferred_bytes = static_cast<size_t>(response["encodedDataLength"].number_or(0));
}

// Whether a service worker only sends on what a page has asked for.
bool is_passed_on(const Logs& logs, const TabEvent& event) {
  const Value& request = event.message.params["request"];
  return event.is_from_service_worker && std::ranges::any_of(logs.in_flight, [&](const auto& one) {
           const Logs::Entry open = one.second.lock();
           return open && open->tab != event.tab.id && open->status == 0 && request["url"] == open->url &&
                  request["method"] == open->method;
         });
}

void log_request(Logs& logs, const TabEvent& event) {
  const Value& params = event.message.params;
  const Value& request = params["request"];
  const std::string& url = request["url"].text_or_empty();
  if (url.starts_with("data:") || is_passed_on(logs, event)) return;
  const std::string& body = request["postData"].text_or_empty();
  logs.add(params["requestId"].text_or_empty(),
           {.time = wall_time(params["wallTime"].number_or(0)),
            .tab = event.tab.id,
            .type = params["type"].text_or_empty(),
            .method = request["method"].text_or_empty(),
            .url = url,
            .request_headers = logged_headers(request["headers"]),
            .request_body = body.size() <= max_logged_body_bytes ? body : "",
            .started = params["timestamp"].number_or(0)});
}

// The entry counts as finished only once its body is there.
void log_body(const std::shared_ptr<Logs>& logs, const TabEvent& event, const Logs::Entry& entry) {
  fetch_body(event, [logs, weak = std::weak_ptr(entry)](std::optional<std::string> body) {
    const Logs::Entry kept = weak.lock();
    if (!kept) return;
    kept->is_finished = true;
    if (body) logs->add_body(*kept, std::move(*body));
  });
}

void log_network(const std::shared_ptr<Logs>& logs, const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  const auto found = logs->in_flight.find(params["requestId"].text_or_empty());
  const Logs::Entry entry = found != logs->in_flight.end() ? found->second.lock() : nullptr;
  if (method == "Network.requestWillBeSent") {
    if (const Value* redirect = params.find("redirectResponse"); redirect != nullptr && entry) {
      log_response(*entry, *redirect);
      entry->ended = params["timestamp"].number_or(0);
      entry->is_finished = true;
    }
    log_request(*logs, event);
  } else if (!entry) {
    return;
  } else if (method == "Network.responseReceived") {
    log_response(*entry, params["response"]);
  } else if (method == "Network.dataReceived") {
    entry->body_bytes += static_cast<size_t>(params["dataLength"].number_or(0));
  } else if (method == "Network.loadingFinished" || method == "Network.loadingFailed") {
    logs->in_flight.erase(found);
    entry->ended = params["timestamp"].number_or(0);
    // A page that has seen the status need not read the body, and the browser then calls the request aborted.
    const bool was_answered = entry->status != 0 && params["canceled"].is_true();
    entry->error = was_answered ? "" : params["errorText"].text_or_empty();
    if (const Value* size = params.find("encodedDataLength"))
      entry->transferred_bytes = static_cast<size_t>(size->number_or(0));
    entry->is_finished =
        !logs->choice.bodies || !entry->error.empty() || entry->body_bytes > max_logged_body_bytes;
    if (!entry->is_finished) log_body(logs, event, entry);
  }
}

}  // namespace

void log_event(const TabEvent& event) {
  const std::shared_ptr<Logs>& logs = event.context.logs;
  if (!logs) return;
  if (auto entry = logs->choice.console ? console_entry(event.message) : std::nullopt)
    logs->add(std::move(*entry));
  if (logs->choice.network && event.message.method.starts_with("Network.")) log_network(logs, event);
}

}  // namespace hag::cdp
