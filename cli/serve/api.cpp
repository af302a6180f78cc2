#include "cli/serve/api.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "cli/serve/openapi.hpp"
#include "cli/serve/problem.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/gate.hpp"

namespace hag::cli::serve {
namespace {

using net::Reply;

template <class T>
using OrRefusal = tl::expected<T, Reply>;

Reply reply_with(int status, std::string body, std::string type = "application/json") {
  Reply reply{status,
              {{"Content-Type", std::move(type)},
               {"Cache-Control", "no-store"},
               {"X-Content-Type-Options", "nosniff"},
               {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'"}},
              std::move(body)};
  if (status == 401) reply.headers.emplace_back("WWW-Authenticate", "Bearer");
  if (status == 429) reply.headers.emplace_back("Retry-After", "2");
  return reply;
}

Reply json_reply(int status, const Value& value) {
  return reply_with(status, dump_value(value));
}

template <class T>
OrRefusal<T> or_refuse(int status, Result<T> result) {
  if (!result) return tl::unexpected(json_reply(status, problem_of(result.error())));
  if constexpr (std::is_void_v<T>) {
    return {};
  } else {
    return std::move(*result);
  }
}

tl::unexpected<Reply> refused(int status, const std::string& message) {
  return tl::unexpected(refusal(status, message));
}

// A path's operations in the OpenAPI document, or null.
struct Route {
  Value operations;
  std::string id;
};

Route route_of(const net::HttpRequest& request) {
  static const RE2 of_a_job("/jobs/([^/]+)(.*)", RE2::Latin1);
  std::string path(net::path_of(request));
  Route route;
  if (std::string rest; RE2::FullMatch(path, of_a_job, &route.id, &rest)) path = "/jobs/{id}" + rest;
  route.operations = openapi_document()["paths"][path];
  return route;
}

OrRefusal<Value> body_of(const net::HttpRequest& request) {
  // The parser's own message may quote the body, which may hold secrets.
  const Result<Value> body = parse_value(request.body);
  if (body) return *body;
  const std::string& cause = body.error().message;
  return refused(400, "the body is not JSON: " + cause);
}

OrRefusal<size_t> number_in(const std::optional<std::string>& text, std::string_view name, size_t most) {
  static const RE2 digits("([0-9]{1,9})");
  size_t number = 0;
  if (!text || (RE2::FullMatch(*text, digits, &number) && number <= most)) return number;
  return refused(422, fmt::format("`{}` must be a whole number from 0 to {}", name, most));
}

OrRefusal<Reply> event_stream(const std::shared_ptr<Job>& job, const net::HttpRequest& request) {
  const std::string given = net::header_value(request.headers, "Last-Event-ID");
  const size_t first = HAG_TRY(number_in(given.empty() ? "0" : given, "Last-Event-ID", 999'999'999));
  Reply reply = reply_with(200, "", "text/event-stream");
  reply.stream = [job, first](net::ReplyStream& stream) {
    // Proxies close a connection that stays silent.
    constexpr Duration longest_silence = std::chrono::seconds(15);
    Clock::time_point spoke = Clock::now();
    for (Job::News news{.last_id = first}; !news.is_all && stream.is_open();) {
      news = job->news_after(news.last_id, Duration(200));
      if (news.events.empty() && elapsed_since(spoke) < longest_silence) continue;
      stream.write(news.events.empty() ? ":\n\n" : news.events);
      spoke = Clock::now();
    }
  };
  return reply;
}

}  // namespace

Reply refusal(int status, const std::string& message) {
  return json_reply(status, problem_of(Error{.message = message}));
}

std::optional<Reply> Api::screen(const net::HttpRequest& request) const {
  const std::string_view path = net::path_of(request);
  const bool is_public = (path == "/" || path == "/doc" || path == "/openapi.json" || path == "/health") &&
                         (request.method == "GET" || request.method == "HEAD");
  std::optional<net::Refusal> barred = net::check_host_and_origin(request, access_.hosts);
  if (!barred && !is_public) barred = net::check_token(request, access_.token, net::TokenPlace::header);
  return barred ? std::optional(refusal(barred->status, barred->message)) : std::nullopt;
}

Reply Api::handle(const net::HttpRequest& request) {
  const std::string_view path = net::path_of(request);
  const std::string method = request.method == "HEAD" ? "get" : lower_ascii(request.method);
  if (method == "get" && (path == "/" || path == "/doc")) return reply_with(200, doc_page(), "text/html");
  if (method == "get" && path == "/openapi.json") return reply_with(200, std::string(openapi_text()));

  const Route route = route_of(request);
  if (route.operations.is_null()) return refusal(404, "there is no such route; /doc lists them");
  if (const Value* operation = route.operations.find(method)) {
    Answer answer = operate((*operation)["operationId"].as_text(), request, route.id);
    return std::move(answer ? *answer : answer.error());
  }
  std::string methods;
  for (const auto& [name, operation] : route.operations.as_object())
    methods += (methods.empty() ? "" : ", ") + name;
  for (char& letter : methods) letter = static_cast<char>(std::toupper(letter));
  Reply reply = refusal(405, "this route takes " + methods);
  reply.headers.emplace_back("Allow", methods);
  return reply;
}

Api::Answer Api::operate(std::string_view operation, const net::HttpRequest& request, const std::string& id) {
  if (operation == "getHealth") return json_reply(200, Value::Object{{"version", HAG_VERSION}});
  if (operation == "submitJob") return in_turn([&] { return submit(request); });
  if (operation == "convertRecording")
    return in_turn(
        [&] { return body_of(request).and_then([&](const Value& body) { return convert(body); }); });
  if (operation == "listJobs") {
    Value::List summaries;
    for (const auto& job : jobs_.all()) summaries.push_back(job->summary());
    return json_reply(200, summaries);
  }
  const std::shared_ptr<Job> job = jobs_.find(id);
  return job ? operate_on(job, operation, request) : refused(404, "there is no such job");
}

Api::Answer Api::operate_on(const std::shared_ptr<Job>& job, std::string_view operation,
                            const net::HttpRequest& request) {
  if (operation == "streamEvents") return event_stream(job, request);
  if (operation == "deleteJob") {
    jobs_.forget(job);
    return Reply{204};
  }
  if (operation == "getJob") {
    const size_t seconds = HAG_TRY(number_in(net::query_parameter(request, "wait"), "wait", 60));
    job->await_end(std::chrono::seconds(seconds));
    return json_reply(200, job->report());
  }
  if (operation == "cancelJob") {
    job->cancel();
    job->await_end(std::chrono::minutes(1));
    return json_reply(200, job->report());
  }
  if (operation == "pauseJob" || operation == "resumeJob") {
    if (!job->set_paused(operation == "pauseJob")) return refused(409, "the job has ended");
    jobs_.stir();
    return json_reply(200, job->summary());
  }

  if (!job->ended()) return refused(409, "the job has not ended");
  if (operation == "getResult") return reply_with(200, job->result());
  const std::string to = net::query_parameter(request, "to").value_or("hag");
  if (operation == "getScript") {
    HAG_TRY(or_refuse(422, check_against("Language", to)));
    if (std::string kept = job->script(); to == "hag" && !kept.empty())
      return reply_with(200, std::move(kept));
  }
  std::string recording = job->recording();
  if (recording.empty())
    return refused(409, "the job left no recording: it took no step, was killed, or took too many");
  if (operation == "getRecording") return reply_with(200, std::move(recording));
  return in_turn([&] {
    return convert(Value::Object{{"recording", parse_value(recording).value_or(Value())}, {"to", to}});
  });
}

tl::expected<Value, Reply> Api::ask(const Value& question) const {
  Value answer = examiner_(question);
  if (answer["message"].is_null()) return answer;
  return tl::unexpected(json_reply(answer["kind"] == "unavailable" ? 503 : 422, answer));
}

Api::Answer Api::convert(const Value& conversion) const {
  return json_reply(200, HAG_TRY(ask(Value::Object{{"convert", conversion}})));
}

Api::Answer Api::submit(const net::HttpRequest& request) {
  const Value order = HAG_TRY(body_of(request));
  HAG_TRY(ask(Value::Object{{"check", order}}));
  const Value& seconds = order["max_seconds"];
  const Duration limit = seconds.is_null() ? jobs_.limits().run_time
                                           : std::chrono::seconds(static_cast<int>(seconds.as_number()));
  const std::shared_ptr<Job> job = HAG_TRY(or_refuse(429, jobs_.submit(dump_value(order), limit)));
  Reply reply = json_reply(202, job->summary());
  reply.headers.emplace_back("Location", "/jobs/" + job->id());
  return reply;
}

Api::Answer Api::in_turn(const std::function<Answer()>& work) {
  const std::lock_guard lock(parsing_);
  return work();
}

}  // namespace hag::cli::serve
