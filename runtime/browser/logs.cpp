#include "runtime/browser/logs.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/context.hpp"
#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/observer.hpp"

namespace hag::browser {

// Under the connection's lock.
struct Logs {
  struct Request : NetworkEntry {
    size_t number = 0;
    bool was_given = false;
  };
  using Entry = std::shared_ptr<Request>;

  LogChoice choice;
  std::deque<ConsoleEntry> console;
  size_t console_bytes = 0;
  std::deque<Entry> network;
  size_t network_bytes = 0;
  size_t requests_seen = 0;
  std::map<std::string, std::weak_ptr<Request>> in_flight;  // By request.
};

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

std::optional<ConsoleEntry> console_entry(const cdp::Message& message) {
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
  } else if (message.method == "Console.messageAdded") {
    source = params["message"];
    entry.level = console_level(source["level"].text_or_empty());
    entry.text = source["text"].text_or_empty();
  } else {
    return std::nullopt;
  }
  entry.url = source["url"].text_or_empty();
  entry.line = static_cast<int>(source["line"].number_or(source["lineNumber"].number_or(-1) + 1));
  return entry;
}

void log_console(Logs& logs, const Secrets& secrets, const cdp::Message& message) {
  std::optional<ConsoleEntry> entry = console_entry(message);
  if (!entry) return;
  // Masked first, or the cut might leave half of a secret.
  if (entry->text.size() > max_console_text_bytes)
    entry->text = secrets.mask(entry->text).substr(0, max_console_text_bytes) + "…";
  logs.console_bytes += entry->text.size() + entry->url.size();
  logs.console.push_back(std::move(*entry));
  while (logs.console.size() > max_log_entries || logs.console_bytes > max_log_bytes) {
    // A flood of other messages must not push an error out.
    auto oldest = std::ranges::find_if(logs.console, [](const auto& one) { return one.level != "error"; });
    if (oldest == logs.console.end()) oldest = logs.console.begin();
    logs.console_bytes -= oldest->text.size() + oldest->url.size();
    logs.console.erase(oldest);
  }
}

NetworkEntry::Headers logged_headers(const Value& headers) {
  NetworkEntry::Headers listed;
  if (!headers.is(Value::Type::object)) return listed;
  for (const auto& [name, value] : headers.as_object()) listed.emplace_back(name, value.text_or_empty());
  return listed;
}

size_t weight_of(const NetworkEntry& entry) {
  return entry.url.size() + entry.request_body.size() + (entry.body ? entry.body->size() : 0);
}

void trim_network_log(Logs& logs) {
  while (logs.network.size() > max_log_entries || logs.network_bytes > max_log_bytes) {
    logs.network_bytes -= weight_of(*logs.network.front());
    logs.network.pop_front();
  }
  if (logs.in_flight.size() > 2 * max_log_entries)
    std::erase_if(logs.in_flight, [](const auto& one) { return one.second.expired(); });
}

void log_response(NetworkEntry& entry, const Value& response) {
  entry.status = static_cast<int>(response["status"].number_or(0));
  entry.status_text = response["statusText"].text_or_empty();
  entry.response_headers = logged_headers(response["headers"]);
  entry.mime_type = response["mimeType"].text_or_empty();
  entry.protocol = response["protocol"].text_or_empty();
  entry.server_address = response["remoteIPAddress"].text_or_empty();
  entry.timing = response["timing"];
  entry.transferred_bytes = static_cast<size_t>(response["encodedDataLength"].number_or(0));
}

void log_request(Logs& logs, const cdp::TabEvent& event) {
  const Value& params = event.message.params;
  const Value& request = params["request"];
  const auto entry = std::make_shared<Logs::Request>();
  entry->number = ++logs.requests_seen;
  entry->time = wall_time(params["wallTime"].number_or(0));
  entry->tab = event.tab.id;
  entry->type = params["type"].text_or_empty();
  entry->method = request["method"].text_or_empty();
  entry->url = request["url"].text_or_empty();
  entry->request_headers = logged_headers(request["headers"]);
  const std::string& body = request["postData"].text_or_empty();
  if (body.size() <= max_logged_body_bytes) entry->request_body = body;
  entry->started = params["timestamp"].number_or(0);
  if (entry->url.starts_with("data:")) return;
  logs.in_flight[params["requestId"].text_or_empty()] = entry;
  logs.network_bytes += weight_of(*entry);
  logs.network.push_back(entry);
  trim_network_log(logs);
}

// The entry counts as finished only once its body is there.
void log_body(const std::shared_ptr<Logs>& logs, const cdp::TabEvent& event, const Logs::Entry& entry) {
  const auto keep = [logs, weak = std::weak_ptr(entry)](const Attempt<Value>& reply) {
    const Logs::Entry kept = weak.lock();
    if (!kept) return;
    kept->is_finished = true;
    if (!reply) return;
    const std::string& body = (*reply)["body"].text_or_empty();
    kept->body = (*reply)["base64Encoded"].is_true() ? from_base64(body) : body;
    logs->network_bytes += kept->body->size();
    trim_network_log(*logs);
  };
  event.connection.send(event.message.session, "Network.getResponseBody",
                        {{"requestId", event.message.params["requestId"]}}, keep);
}

void log_network(const std::shared_ptr<Logs>& logs, const cdp::TabEvent& event) {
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
    entry->error = params["errorText"].text_or_empty();
    if (const Value* size = params.find("encodedDataLength"))
      entry->transferred_bytes = static_cast<size_t>(size->number_or(0));
    entry->is_finished =
        !logs->choice.bodies || !entry->error.empty() || entry->body_bytes > max_logged_body_bytes;
    if (!entry->is_finished) log_body(logs, event, entry);
  }
}

void mask_headers(NetworkEntry::Headers& headers, const Secrets& secrets) {
  for (auto& [name, value] : headers) {
    const std::string lower = lower_ascii(name);
    value = lower.ends_with("authorization") || lower.ends_with("cookie") ? "***" : secrets.mask(value);
  }
}

}  // namespace

void keep_logs(Page& page, LogChoice choice) {
  Context& context = page.context();
  const auto observe = [&](cdp::Observer observer) {
    context.instance().targets().observe(context.profile(),
                                         std::make_shared<cdp::Observer>(std::move(observer)));
  };
  context.connection().locked([&] {
    if (!context.logs) {
      context.logs = std::make_shared<Logs>();
      observe({.on_event = [logs = context.logs, secrets = page.options().secrets](const auto& event) {
        if (logs->choice.console) log_console(*logs, secrets, event.message);
        if (logs->choice.network && event.message.method.starts_with("Network.")) log_network(logs, event);
      }});
    }
    LogChoice& kept = context.logs->choice;
    if (choice.console && !kept.console) {
      // A page can tell that Runtime is on. Console tells of no exceptions.
      const char* method = context.instance().options().stealth ? "Console.enable" : "Runtime.enable";
      observe({.on_session = [method](const cdp::TabEvent& event) {
        event.connection.send(event.message.session, method);
      }});
    }
    kept = {kept.console || choice.console, kept.network || choice.network || choice.bodies,
            kept.bodies || choice.bodies};
  });
}

void drop_network_log(Page& page) {
  Context& context = page.context();
  if (!context.logs) return;
  context.connection().locked([&] {
    Logs& logs = *context.logs;
    logs.choice.network = logs.choice.bodies = false;
    logs.network.clear();
    logs.in_flight.clear();
    logs.network_bytes = 0;
  });
}

std::vector<ConsoleEntry> console_log(Page& page) {
  Context& context = page.context();
  if (!context.logs) return {};
  std::vector<ConsoleEntry> entries = context.connection().locked(
      [&] { return std::vector(context.logs->console.begin(), context.logs->console.end()); });
  for (ConsoleEntry& entry : entries) {
    for (std::string* text : {&entry.text, &entry.url}) *text = page.options().secrets.mask(*text);
  }
  return entries;
}

std::vector<NetworkEntry> network_log(Page& page) {
  Context& context = page.context();
  std::vector<NetworkEntry> entries;
  if (!context.logs) return entries;
  context.connection().locked([&] {
    for (const Logs::Entry& entry : context.logs->network) entries.push_back(*entry);
  });
  const Secrets& secrets = page.options().secrets;
  for (NetworkEntry& entry : entries) {
    for (std::string* text : {&entry.url, &entry.request_body, &entry.status_text})
      *text = secrets.mask(*text);
    if (entry.body) entry.body = secrets.mask(*entry.body);
    mask_headers(entry.request_headers, secrets);
    mask_headers(entry.response_headers, secrets);
  }
  return entries;
}

std::vector<NetworkEntry> requests_to(Page& page, const Text& url) {
  keep_logs(page, {.network = true});
  std::vector<NetworkEntry> entries;
  page.context().connection().locked([&] {
    for (const Logs::Entry& entry : page.context().logs->network) {
      if (entry->type != "Preflight" && includes(entry->url, url)) entries.push_back(*entry);
    }
  });
  return entries;
}

Result<std::optional<NetworkEntry>> next_request(Page& page, const Text& url, const std::string& method,
                                                 Duration within) {
  keep_logs(page, {.network = true});
  Context& context = page.context();
  std::optional<NetworkEntry> found;
  size_t last_seen = 0;
  const auto has_come = [&] {
    auto& log = context.logs->network;
    for (auto at = std::ranges::upper_bound(log, last_seen, {}, &Logs::Request::number); at != log.end();
         ++at) {
      Logs::Request& request = **at;
      last_seen = request.number;
      if (request.was_given || request.type == "Preflight" || (!method.empty() && request.method != method) ||
          !includes(request.url, url)) {
        continue;
      }
      request.was_given = true;
      found = request;
      return true;
    }
    return false;
  };
  const Attempt<void> waited = context.connection().wait_until(has_come, context.deadline(within));
  if (!waited && waited.error().cause != Cause::late) return tl::unexpected<Error>(waited.error());
  return found;
}

}  // namespace hag::browser
