// Runs one of the runtime's clients with no browser: a job as JSON in, its outcome as JSON out.
// See tests/support/probe.py.
#include <iostream>
#include <iterator>
#include <thread>

#include <hag/model.hpp>
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/client.hpp"
#include "runtime/net/channel.hpp"

namespace hag {
namespace {

Value outcome(const Result<Value>& result) {
  if (result) return *result;
  const Error& error = result.error();
  return Value::Object{{"exit", error.exit_status()},
                       {"error", error.message},
                       {"hints", Value::List(error.hints.begin(), error.hints.end())}};
}

Duration milliseconds(const Value& value, double fallback) {
  return Duration(static_cast<long>(value.number_or(fallback)));
}

Deadline deadline_of(const Value& job) {
  const Cancellation cancellation;
  if (job.find("cancel_ms")) {
    std::thread([cancellation, delay = milliseconds(job["cancel_ms"], 0)] {
      std::this_thread::sleep_for(delay);
      cancellation.cancel();
    }).detach();
  }
  return {milliseconds(job["timeout_ms"], 60000), cancellation};
}

// Runs the job's steps in turn, or all at once.
Value each_step(const Value& job, const std::function<Result<Value>(const Value&, const Deadline&)>& run) {
  const Value::List& steps = job["steps"].list_or_empty();
  Value::List outcomes(steps.size());
  std::vector<std::jthread> threads;
  for (size_t at = 0; at < steps.size(); ++at) {
    threads.emplace_back([&, at] { outcomes[at] = outcome(run(steps[at], deadline_of(steps[at]))); });
    if (!job["parallel"].is_true()) threads.clear();
  }
  threads.clear();
  return outcomes;
}

net::Headers headers_of(const Value& job) {
  net::Headers headers;
  for (const Value& pair : job["headers"].list_or_empty()) {
    headers.emplace_back(pair.as_list()[0].as_text(), pair.as_list()[1].as_text());
  }
  return headers;
}

Result<Value> probe_http(const Value& job) {
  const net::HttpClient client(job["ca_file"].text_or_empty());
  return each_step(job, [&](const Value& step, const Deadline& deadline) -> Result<Value> {
    net::HttpRequest request{
        .url = step["url"].as_text(), .headers = headers_of(step), .body = step["body"].text_or_empty()};
    if (step.find("method")) request.method = step["method"].as_text();
    const net::HttpResponse response =
        HAG_TRY(client.fetch(request, deadline).map_error(net::as_unavailable));
    return Value::Object{{"status", response.status}, {"body", response.body}};
  });
}

// Sends every message while another thread receives as many.
Result<Value> probe_websocket(const Value& job) {
  const auto channel =
      HAG_TRY(net::connect_websocket(job["url"].as_text(), headers_of(job), deadline_of(job)));
  const Value::List& messages = job["messages"].list_or_empty();
  Value::List received;
  std::thread receiver([&] {
    while (received.size() < messages.size()) received.push_back(outcome(channel->receive()));
  });
  for (const Value& message : messages) channel->send(message.as_text());
  if (job["closes_early"].is_true()) channel->close();
  receiver.join();
  channel->close();
  return received;
}

llm::Request request_of(const Value& step) {
  llm::Request request{.system = step["system"].text_or_empty()};
  for (const Value& part : step["parts"].list_or_empty()) {
    if (part.find("png")) {
      request.parts.emplace_back(llm::ImagePart{.bytes = from_base64(part["png"].as_text())});
    } else {
      const bool is_stable = part.find("stable") != nullptr;
      request.parts.emplace_back(llm::TextPart{(is_stable ? part["stable"] : part).as_text(), is_stable});
    }
  }
  if (step.find("tools")) {
    for (const auto& [name, schema] : step["tools"].as_object())
      request.tools.push_back({name, "Does " + name, schema});
  }
  if (step.find("schema")) request.reply_schema = step["schema"];
  return request;
}

Value describe(const llm::Reply& reply) {
  Value::List calls;
  for (const llm::ToolCall& call : reply.calls)
    calls.emplace_back(Value::List{call.name, outcome(call.arguments)});
  const std::array stops{"done", "cut_off", "refused", "malformed", "too_long"};
  return Value::Object{
      {"stop", stops.at(static_cast<size_t>(reply.stop))},
      {"text", reply.text},
      {"calls", calls},
      {"usage", Value::List{reply.usage.input_tokens, reply.usage.cached_tokens, reply.usage.output_tokens}}};
}

Result<Value> probe_model(const Value& job) {
  const auto model = HAG_TRY(llm::open_model({.model = job["model"].text_or_empty(),
                                              .api_key = job["api_key"].text_or_empty(),
                                              .base_url = job["base_url"].text_or_empty(),
                                              .ca_file = job["ca_file"].text_or_empty()}));
  const Value replies = each_step(job, [&](const Value& step, const Deadline& deadline) {
    return model->complete(request_of(step), deadline).map(describe);
  });
  return Value::Object{{"name", model->name()}, {"replies", replies}};
}

Result<Value> probe_mcp(const Value& job) {
  const mcp::Config config = HAG_TRY(mcp::read_config("s", job["config"]));
  const std::vector<Tool> tools = HAG_TRY(mcp::connect(config, Secrets(), deadline_of(job)));
  Value::Object schemas;
  for (const Tool& tool : tools) schemas.emplace_back(tool.name, tool.parameters);
  const Value results = each_step(job, [&](const Value& step, const Deadline& deadline) -> Result<Value> {
    const auto tool = std::ranges::find(tools, step["tool"].as_text(), &Tool::name);
    if (tool == tools.end()) return usage_error("no such tool");
    return tool->call(step["arguments"], deadline);
  });
  return Value::Object{{"tools", schemas}, {"results", results}};
}

Result<Value> probe(std::string_view text) {
  const Value job = HAG_TRY(parse_value(text));
  if (job["client"] == Value("http")) return probe_http(job);
  if (job["client"] == Value("websocket")) return probe_websocket(job);
  return job["client"] == Value("model") ? probe_model(job) : probe_mcp(job);
}

}  // namespace
}  // namespace hag

int main() {  // NOLINT(bugprone-exception-escape): a malformed job is a fault of the test.
  std::ios::sync_with_stdio(false);
  const std::string job{std::istreambuf_iterator<char>(std::cin), {}};
  std::cout << hag::dump_value(hag::outcome(hag::probe(job))) << '\n';
}
