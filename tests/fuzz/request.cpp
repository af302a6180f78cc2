// Any request gets a well-formed reply, and none reaches a job without the token. No job is ever run.
//
// An input is a request's head with plain line breaks, a blank line, and the body. In the target, WAITING and
// ENDED stand for the ids of two jobs.
#include <hag/json.hpp>

#include "cli/serve/api.hpp"
#include "cli/serve/order.hpp"
#include "runtime/core/confinement.hpp"
#include "runtime/net/request_reader.hpp"
#include "tests/fuzz/targets.hpp"

namespace hag::fuzz {
namespace {

using namespace cli::serve;

constexpr std::string_view client_token = "the-token";

std::optional<net::HttpRequest> request_in(std::string_view input) {
  const size_t head_size = std::min(input.find("\n\n"), input.size());
  const std::string_view body = input.substr(std::min(head_size + 2, input.size()));
  std::string bytes;
  for (const char c : input.substr(0, head_size)) c == '\n' ? bytes.append("\r\n") : bytes.append(1, c);
  bytes.append("\r\n\r\n").append(body);

  net::RequestReader reader(/*head_limit=*/1 << 10, /*body_limit=*/4 << 10);
  while (!reader.is_done()) {
    if (!reader.take(bytes).value_or(false)) return std::nullopt;
  }
  // Few mutations would keep a Content-Length right, so an input may leave it out.
  if (reader.request().body.empty()) reader.request().body = body;
  return std::move(reader.request());
}

void end_with_results(Job& job) {
  job.start();
  job.add_part(Job::Part::output, "1");
  job.keep_recording(R"({"format": "hag recording", "version": 1, "steps": [{"verb": "reload"}]})");
  job.finish({});
}

class Listener final : public net::ReplyStream {
 public:
  bool write(std::string_view bytes) override {
    require(bytes.ends_with("\n\n"), "events are sent whole", bytes);
    return true;
  }
  bool is_open() override { return true; }
};

void check_reply(const net::Reply& reply) {
  require(reply.status >= 200 && reply.status < 500, "the server does not fail", reply.body);
  for (const auto& [name, value] : reply.headers)
    require(value.find_first_of("\r\n") == std::string::npos, "a header is one line", value);
  if (reply.status < 400) return;
  const Value problem = parse_value(reply.body).value_or(Value());
  require(!problem["message"].text_or_empty().empty(), "a refusal gives its reason, in JSON", reply.body);
}

}  // namespace

bool try_request(std::string_view input) {
  confine_process({});
  static const stdlib::Library library = confined_library({});
  std::optional<net::HttpRequest> request = request_in(input);
  if (!request) return true;

  JobStore jobs({.running_jobs = 0}, nullptr);
  const auto add_job = [&](std::string_view name) {
    std::shared_ptr<Job> job = jobs.submit("{}", Duration(1)).value();
    if (const size_t at = request->url.find(name); at != std::string::npos)
      request->url.replace(at, name.size(), job->id());
    return job;
  };
  end_with_results(*add_job("ENDED"));
  const std::shared_ptr<Job> waiting = add_job("WAITING");
  if (net::query_parameter(*request, "wait")) waiting->cancel();

  Api api(
      {std::string(client_token), {"hag.test"}},
      [](const Value& question) { return examine(question, library); }, jobs);
  const std::optional<net::Reply> barred = api.screen(*request);
  if (barred) check_reply(*barred);
  // Even if it is barred, so that a spoilt header does not waste the rest of the input.
  const net::Reply reply = api.handle(*request);
  check_reply(reply);
  const bool is_for_anyone =
      reply.status >= 400 || !(request->url.starts_with("/jobs") || request->method == "POST");
  const bool has_token = net::header_value(request->headers, "Authorization").ends_with(client_token);
  require(barred || is_for_anyone || has_token, "work needs the token", request->url);

  // A stream lasts until its job ends.
  jobs.close();
  if (Listener listener; reply.stream) reply.stream(listener);
  return true;
}

}  // namespace hag::fuzz
