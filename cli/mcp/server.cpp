#include "cli/mcp/server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <thread>

#include "cli/mcp/connection.hpp"
#include "cli/mcp/tools.hpp"
#include "interpreter/eval/stack.hpp"
#include "runtime/core/text.hpp"
#include "runtime/mcp/versions.hpp"

namespace hag::cli::mcp_server {
namespace {

constexpr int parse_error = -32700;
constexpr int invalid_request = -32600;
constexpr int unknown_method = -32601;
constexpr int invalid_parameters = -32602;
constexpr size_t most_calls_waiting = 100;

const Value& stated_version(const Value& request) {
  return request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"];
}

Value server_info() {
  return Value::Object{{"name", "hag"}, {"version", HAG_VERSION}};
}

Value capabilities() {
  return Value::Object{{"tools", Value::Object{}}};
}

Value::List supported_versions() {
  Value::List all{mcp::stateless_version};
  all.insert(all.end(), mcp::handshake_versions.begin(), mcp::handshake_versions.end());
  return all;
}

// The stateless family wants to know how long a result holds.
Value::Object cacheable(const Value& request, Value::Object result) {
  if (stated_version(request) == mcp::stateless_version)
    result.insert(result.end(), {{"ttlMs", 0}, {"cacheScope", "private"}});
  return result;
}

Value::Object result_of(const Reply& reply) {
  Value::List content{Value::Object{{"type", "text"}, {"text", trimmed(reply.text)}}};
  for (const std::string& picture : reply.pictures)
    content.emplace_back(
        Value::Object{{"type", "image"}, {"mimeType", "image/png"}, {"data", to_base64(picture)}});
  return {{"content", std::move(content)}, {"isError", reply.is_error}};
}

// One thread reads and answers what it can at once. Another makes the calls of tools, in their order.
class Server {
 public:
  explicit Server(const Arguments& arguments)
      : arguments_(arguments), stop_(arguments.interruption.child()), connection_(stop_) {
    arguments_.interruption = stop_;
  }

  Result<void> run() {
    const std::jthread reader([this] { read_messages(); });
    Result<void> ran = interpreter::run_on_threads(1, [this](int /*thread*/) { make_calls(); });
    stop_.cancel();
    return ran;
  }

 private:
  struct Call {
    Value request;
    Cancellation cancellation;
  };

  void read_messages() {
    while (!stop_.is_cancelled()) {
      const Result<Value> message = connection_.receive();
      if (message) {
        take(*message);
      } else if (message.error().kind == ErrorKind::failure) {
        refuse({}, parse_error, message.error().message);
      } else {
        break;
      }
    }
    const std::lock_guard lock(mutex_);
    stop_.cancel();
    changed_.notify_all();
  }

  void take(const Value& message) {
    const Value& id = message["id"];
    const bool has_id = id.is(Value::Type::text) || id.is(Value::Type::number);
    const std::string& method = message["method"].text_or_empty();
    // hag asks nothing, so there is nothing to do with a response.
    if (method.empty() && (message.find("result") != nullptr || message.find("error") != nullptr)) return;
    if (message["jsonrpc"] != "2.0" || method.empty() || (message.find("id") != nullptr && !has_id))
      return refuse(has_id ? id : Value(), invalid_request, "this is not one JSON-RPC 2.0 request");
    if (has_id) return answer(method, message);
    if (method == "notifications/cancelled") cancel(message["params"]["requestId"]);
  }

  void answer(const std::string& method, const Value& request) {
    const Value::List versions = supported_versions();
    if (const Value& version = stated_version(request);
        !version.is_null() && std::ranges::count(versions, version) == 0)
      return refuse(request["id"], mcp::unsupported_version, "hag does not speak this version",
                    Value::Object{{"supported", versions}, {"requested", version}});
    if (method == "initialize") return respond(request, greeting(request["params"]["protocolVersion"]));
    if (method == "server/discover")
      return respond(request,
                     cacheable(request, {{"supportedVersions", versions}, {"capabilities", capabilities()}}));
    if (method == "ping") return respond(request, {});
    if (method == "tools/list") return respond(request, cacheable(request, {{"tools", tool_list()}}));
    if (method == "tools/call") return enqueue(request);
    refuse(request["id"], unknown_method, "hag has only tools: use tools/list and tools/call");
  }

  static Value::Object greeting(const Value& wanted) {
    const bool is_known = std::ranges::count(mcp::handshake_versions, wanted.text_or_empty()) > 0;
    return {{"protocolVersion", is_known ? wanted : Value(mcp::handshake_versions[0])},
            {"capabilities", capabilities()},
            {"serverInfo", server_info()}};
  }

  void enqueue(const Value& request) {
    if (const Result<void> known = check_tool_name(request["params"]["name"].text_or_empty()); !known)
      return refuse(request["id"], invalid_parameters, known.error().message);
    std::unique_lock lock(mutex_);
    if (calls_.size() < most_calls_waiting) {
      calls_.push_back({request, stop_.child()});
      return changed_.notify_all();
    }
    lock.unlock();
    refuse(request["id"], invalid_request,
           "too many calls are waiting; send this one when they are answered");
  }

  void cancel(const Value& id) {
    const std::lock_guard lock(mutex_);
    for (const Call& call : calls_) {
      if (call.request["id"] == id) call.cancellation.cancel();
    }
  }

  std::optional<Call> next_call() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !calls_.empty() || stop_.is_cancelled(); });
    return stop_.is_cancelled() ? std::nullopt : std::optional(calls_.front());
  }

  void make_calls() {
    Toolbox tools(arguments_);
    // A cancelled call gets no response, but the agent has to learn what it did.
    std::string untold;
    while (const std::optional<Call> call = next_call()) {
      if (!call->cancellation.is_cancelled()) {
        const Value& parameters = call->request["params"];
        Reply reply = tools.call(parameters["name"].as_text(), parameters["arguments"], call->cancellation);
        if (call->cancellation.is_cancelled()) {
          untold += fmt::format("A call was cancelled. It had come this far:\n{}\n", reply.text);
        } else {
          reply.text.insert(0, std::exchange(untold, {}));
          respond(call->request, result_of(reply));
        }
      }
      const std::lock_guard lock(mutex_);
      calls_.pop_front();
    }
  }

  void respond(const Value& request, Value::Object result) {
    if (stated_version(request) == mcp::stateless_version)
      result.insert(result.end(),
                    {{"resultType", "complete"},
                     {"_meta", Value::Object{{"io.modelcontextprotocol/serverInfo", server_info()}}}});
    connection_.send({{"id", request["id"]}, {"result", std::move(result)}});
  }

  void refuse(const Value& id, int code, const std::string& message, const Value& data = {}) {
    Value::Object error{{"code", code}, {"message", message}};
    if (!data.is_null()) error.emplace_back("data", data);
    connection_.send({{"id", id}, {"error", std::move(error)}});
  }

  Arguments arguments_;
  Cancellation stop_;
  Connection connection_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Call> calls_;  // The first is under way.
};

}  // namespace

Result<void> serve(const Arguments& arguments) {
  return Server(arguments).run();
}

}  // namespace hag::cli::mcp_server
