#include "runtime/protocol/cdp/interception.hpp"

#include <fmt/format.h>

#include "runtime/core/globs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/http.hpp"
#include "runtime/net/url.hpp"
#include "runtime/protocol/patches.hpp"

namespace hag::cdp {
namespace {

std::string origin_in(const Value& url) {
  const auto parsed = net::parse_url(url.text_or_empty());
  return parsed && parsed->has_authority ? parsed->origin() : "null";
}

net::Headers headers_of(const Value& request) {
  net::Headers headers;
  if (!request["headers"].is(Value::Type::object)) return headers;
  for (const auto& [name, value] : request["headers"].as_object())
    headers.emplace_back(name, value.text_or_empty());
  return headers;
}

Value::List header_entries(const net::Headers& headers) {
  Value::List entries;
  for (const auto& [name, value] : headers) entries.emplace_back(Params{{"name", name}, {"value", value}});
  return entries;
}

void reply_with(const TabEvent& event, std::string_view method, Params params = {}) {
  params.emplace_back("requestId", event.message.params["requestId"]);
  event.connection.send(event.message.session, method, std::move(params));
}

// A stub stands for a server that lets the page read its answer, whatever the page's origin.
void fulfil(const TabEvent& event, Stub answer, const net::Headers& asked) {
  const std::string origin = net::header_value(asked, "origin");
  if (!origin.empty() && net::header_value(answer.headers, "access-control-allow-origin").empty()) {
    std::string names;
    for (const auto& header : answer.headers) names += (names.empty() ? "" : ", ") + header.first;
    answer.headers.insert(answer.headers.end(), {{"access-control-allow-origin", origin},
                                                 {"access-control-allow-credentials", "true"},
                                                 {"access-control-expose-headers", names}});
  }
  // The browser refuses a status that it has no phrase for.
  reply_with(event, "Fetch.fulfillRequest",
             {{"responseCode", answer.status},
              {"responsePhrase", answer.status == 200 ? "OK" : "Stubbed"},
              {"responseHeaders", header_entries(answer.headers)},
              {"body", to_base64(answer.body)}});
}

void show_body_to_watches(BrowserContext& context, const Value& paused, const std::string& body) {
  for (const auto& watch : context.watches) {
    if (watch->request.empty() && url_matches(paused["request"]["url"].text_or_empty(), watch->url))
      watch->stubbed_bodies[paused["networkId"].text_or_empty()] = body;
  }
}

// A patch leaves the request to its server, and is due once that has answered.
bool answer_from_stub(const TabEvent& event, Traffic& traffic) {
  const Value& request = event.message.params["request"];
  const net::Headers asked = headers_of(request);
  const std::string announced = net::header_value(asked, "access-control-request-method");
  const bool is_preflight = request["method"] == "OPTIONS" && !announced.empty();
  const std::string& method = is_preflight ? announced : request["method"].text_or_empty();
  const auto stub = std::find_if(traffic.stubs.rbegin(), traffic.stubs.rend(), [&](const Stub& one) {
    return one.times_left != 0 && (one.method.empty() || one.method == method) &&
           url_matches(request["url"].text_or_empty(), one.url);
  });
  if (stub == traffic.stubs.rend() || (stub->patch && is_preflight)) return false;

  if (is_preflight) {
    const net::Headers allowed = {
        {"access-control-allow-methods", announced},
        {"access-control-allow-headers", net::header_value(asked, "access-control-request-headers")},
        {"access-control-max-age", "0"}};
    fulfil(event, {.status = 204, .headers = allowed}, asked);
    return true;
  }
  if (stub->times_left) --*stub->times_left;
  if (stub->patch) {
    traffic.patches_due[event.message.params["requestId"].text_or_empty()] = *stub->patch;
    return false;
  }
  if (stub->blocks) {
    reply_with(event, "Fetch.failRequest", {{"errorReason", "BlockedByClient"}});
  } else {
    show_body_to_watches(event.context, event.message.params, stub->body);
    fulfil(event, *stub, asked);
  }
  return true;
}

// The change holds for this hop alone, so a redirect takes no header to another origin.
Params extra_headers_for(const Value& request, const Traffic& traffic) {
  const std::string origin = origin_in(request["url"]);
  net::Headers headers = headers_of(request);
  bool has_changed = false;
  for (const ExtraHeader& extra : traffic.headers) {
    if (traffic.origin_meant(extra.origin) != origin) continue;
    std::erase_if(headers,
                  [&](const auto& one) { return lower_ascii(one.first) == lower_ascii(extra.name); });
    headers.emplace_back(extra.name, extra.value);
    has_changed = true;
  }
  return has_changed ? Params{{"headers", header_entries(headers)}} : Params();
}

void pass_on(const TabEvent& event) {
  const Value& params = event.message.params;
  Traffic& traffic = event.context.traffic;
  const std::string& id = params["requestId"].text_or_empty();
  if (auto earlier = traffic.patches_due.extract(params["redirectedRequestId"].text_or_empty()))
    traffic.patches_due.emplace(id, std::move(earlier.mapped()));
  Params changes = extra_headers_for(params["request"], traffic);
  if (traffic.patches_due.contains(id)) changes.emplace_back("interceptResponse", true);
  reply_with(event, "Fetch.continueRequest", std::move(changes));
}

net::Headers response_headers(const Value& paused) {
  net::Headers headers;
  for (const Value& header : paused["responseHeaders"].list_or_empty())
    headers.emplace_back(lower_ascii(header["name"].text_or_empty()), header["value"].text_or_empty());
  return headers;
}

Params patched_head(const Value& paused, const Patch& patch) {
  net::Headers headers = response_headers(paused);
  const auto remove = [&](const std::string& name) {
    std::erase_if(headers, [&](const auto& one) { return one.first == name; });
  };
  if (patch.changes_body()) std::ranges::for_each(std::array{"content-length", "content-encoding"}, remove);
  for (const auto& header : patch.headers) {
    remove(header.first);
    if (!header.second.empty()) headers.push_back(header);
  }
  const std::string& phrase = paused["responseStatusText"].text_or_empty();
  return {{"requestId", paused["requestId"]},
          {"responseCode", patch.status ? Value(*patch.status) : paused["responseStatusCode"]},
          {"responsePhrase", patch.status || phrase.empty() ? "Patched" : phrase},
          {"responseHeaders", header_entries(headers)}};
}

// A page that got the response unchanged might pass a test that is about the change, so it gets none.
void patch_body(const TabEvent& event, Patch patch) {
  const auto answer = [&connection = event.connection, context = event.shared_context,
                       message = event.message, patch = std::move(patch)](const Result<Value>& reply) {
    const Value& paused = message.params;
    const std::string& sent = reply ? (*reply)["body"].text_or_empty() : "";
    const Result<std::string> body =
        patched_body(patch, reply && (*reply)["base64Encoded"].is_true() ? from_base64(sent) : sent);
    if (!body) {
      const net::Url url = net::parse_url(paused["request"]["url"].text_or_empty()).value_or(net::Url());
      if (reply)
        context->failed_patch =
            fmt::format("the response from {} (status {}) could not be patched: its body {}", url.shown(),
                        to_string(paused["responseStatusCode"]), body.error().message);
      connection.send(message.session, "Fetch.failRequest",
                      {{"requestId", paused["requestId"]}, {"errorReason", "Failed"}});
      return;
    }
    show_body_to_watches(*context, paused, *body);
    Params whole = patched_head(paused, patch);
    whole.emplace_back("body", to_base64(*body));
    connection.send(message.session, "Fetch.fulfillRequest", std::move(whole));
  };
  event.connection.send(event.message.session, "Fetch.getResponseBody",
                        {{"requestId", event.message.params["requestId"]}}, answer);
}

// A redirect is followed first, and its patch goes with it.
void decide_on_response(const TabEvent& event) {
  const Value& paused = event.message.params;
  const double status = paused["responseStatusCode"].number_or(0);
  const bool is_redirect =
      status >= 300 && status < 400 && !net::header_value(response_headers(paused), "location").empty();
  auto due =
      event.context.traffic.patches_due.extract(is_redirect ? "" : paused["requestId"].text_or_empty());
  if (!due || status == 0) {
    reply_with(event, "Fetch.continueRequest");
  } else if (due.mapped().changes_body()) {
    patch_body(event, std::move(due.mapped()));
  } else {
    event.connection.send(event.message.session, "Fetch.continueResponse",
                          patched_head(paused, due.mapped()));
  }
}

void decide_on_request(const TabEvent& event) {
  const Value& params = event.message.params;
  const std::string& url = params["request"]["url"].text_or_empty();
  BrowserContext& context = event.context;
  if (&event.tab == context.hidden_tab.get()) {
    reply_with(event, "Fetch.fulfillRequest",
               {{"responseCode", 200}, {"body", to_base64("<!doctype html>")}});
  } else if (params["resourceType"] == "Document" && context.may_load && !context.may_load(url)) {
    // This reason shows no error page.
    reply_with(event, "Fetch.failRequest", {{"errorReason", "Aborted"}});
    if (params["frameId"] == event.tab.id) context.refused_url = url;
  } else if (!answer_from_stub(event, context.traffic)) {
    pass_on(event);
  }
}

// A password that has been refused is not offered again for the same request.
std::optional<HttpCredentials> credentials_for(const Value& params, Traffic& traffic) {
  constexpr size_t most_remembered = 10'000;
  const Value& challenge = params["authChallenge"];
  if (traffic.challenges_answered.size() > most_remembered) traffic.challenges_answered.clear();
  const std::string key = params["requestId"].text_or_empty() + challenge["source"].text_or_empty();
  if (!traffic.challenges_answered.insert(key).second) return std::nullopt;
  if (challenge["source"] == "Proxy") return traffic.for_proxy;
  const auto found = std::find_if(
      traffic.credentials.rbegin(), traffic.credentials.rend(),
      [&](const auto& one) { return traffic.origin_meant(one.origin) == origin_in(challenge["origin"]); });
  return found != traffic.credentials.rend() ? std::optional(*found) : std::nullopt;
}

void answer_challenge(const TabEvent& event) {
  const auto given = credentials_for(event.message.params, event.context.traffic);
  Params answer = {{"response", given ? "ProvideCredentials" : "CancelAuth"}};
  if (given) answer.insert(answer.end(), {{"username", given->user}, {"password", given->password}});
  reply_with(event, "Fetch.continueWithAuth", {{"authChallengeResponse", answer}});
}

}  // namespace

Value::List patterns_to_intercept(const BrowserContext& context, bool is_hidden_tab) {
  Value::List patterns;
  if (context.intercepts_documents || is_hidden_tab)
    patterns.emplace_back(Params{{"resourceType", "Document"}});
  if (is_hidden_tab) return patterns;
  const Traffic& traffic = context.traffic;
  if (!traffic.stubs.empty() || traffic.for_proxy) return {Value(Params{{"urlPattern", "*"}})};
  // A worker takes a change of patterns at once, but is slow to learn that there are any. And a shared worker
  // can be intercepted only if that is asked for before its script has come, which this holds up.
  if (traffic.expects_stubs) {
    for (const char* type : {"Script", "Other"}) patterns.emplace_back(Params{{"resourceType", type}});
  }
  std::set<std::string> origins;
  for (const ExtraHeader& header : traffic.headers) origins.insert(traffic.origin_meant(header.origin));
  for (const HttpCredentials& one : traffic.credentials) origins.insert(traffic.origin_meant(one.origin));
  origins.erase("");
  for (const std::string& origin : origins) patterns.emplace_back(Params{{"urlPattern", origin + "/*"}});
  return patterns;
}

void on_intercepted(const TabEvent& event) {
  const Value& params = event.message.params;
  if (event.message.method == "Fetch.authRequired") return answer_challenge(event);
  const bool is_answered =
      params.find("responseStatusCode") != nullptr || params.find("responseErrorReason") != nullptr;
  (is_answered ? decide_on_response : decide_on_request)(event);
}

}  // namespace hag::cdp
