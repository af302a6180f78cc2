#include "runtime/protocol/logs.hpp"

#include <algorithm>

namespace hag::protocol {
namespace {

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

}  // namespace

void Logs::add(ConsoleEntry entry) {
  // Masked first, or the cut might leave half of a secret.
  if (entry.text.size() > max_console_text_bytes)
    entry.text = secrets.mask(entry.text).substr(0, max_console_text_bytes) + "…";
  console_bytes += entry.text.size() + entry.url.size();
  console.push_back(std::move(entry));
  while (console.size() > max_log_entries || console_bytes > max_log_bytes) {
    // A flood of other messages must not push an error out.
    auto oldest = std::ranges::find_if(console, [](const auto& one) { return one.level != "error"; });
    if (oldest == console.end()) oldest = console.begin();
    console_bytes -= oldest->text.size() + oldest->url.size();
    console.erase(oldest);
  }
}

void Logs::add(const std::string& id, NetworkEntry request) {
  request.id = id;
  network_bytes += weight_of(request);
  network.push_back(std::make_shared<Request>(Request{std::move(request), ++requests_seen}));
  in_flight[id] = network.back();
  trim_network_log(*this);
}

void Logs::add_body(NetworkEntry& request, std::string body) {
  network_bytes += body.size();
  request.body = std::move(body);
  trim_network_log(*this);
}

}  // namespace hag::protocol
