#include "runtime/llm/http_model.hpp"

#include <fmt/format.h>

#include <mutex>
#include <random>

#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/llm/error_reply.hpp"
#include "runtime/llm/portable_schema.hpp"

namespace hag::llm {
namespace {

constexpr int max_tries = 5;
constexpr int max_tries_unreached = 3;  // Most often a local server that is not running.
constexpr Duration first_pause{500};
constexpr Duration longest_pause = std::chrono::minutes(2);
constexpr Duration longest_try = std::chrono::minutes(10);
constexpr size_t max_quoted_bytes = 600;

Duration backoff(int tries) {
  std::random_device random;
  const double jitter = std::uniform_real_distribution(0.75, 1.0)(random);
  return std::chrono::round<Duration>(first_pause * (1 << (tries - 1)) * jitter);
}

// The JSON in a reply that a model has wrapped in a code fence or in words.
Result<Value> json_in(std::string_view text) {
  auto whole = parse_value(text);
  const size_t start = text.find('{');
  const size_t end = text.rfind('}');
  if (whole || start >= end || end == std::string_view::npos) return whole;
  return parse_value(text.substr(start, end - start + 1));
}

// Undoes what sending the schemas in a portable form did to the reply.
Reply tidied(Reply reply, const Request& request) {
  if (reply.stop != Reply::Stop::done) {
    reply.calls.clear();
    return reply;
  }
  for (ToolCall& call : reply.calls) {
    const auto tool = std::ranges::find(request.tools, call.name, &ToolSpec::name);
    if (call.arguments && tool != request.tools.end())
      call.arguments = without_placeholders(*call.arguments, tool->parameters);
  }
  if (request.reply_schema) {
    if (const auto value = json_in(reply.text))
      reply.text = dump_value(without_placeholders(*value, *request.reply_schema));
  }
  return reply;
}

class HttpModel final : public Model {
 public:
  explicit HttpModel(Endpoint endpoint) : endpoint_(std::move(endpoint)), client_(endpoint_.ca_file) {}

  std::string name() const override { return endpoint_.provider + "/" + endpoint_.model; }

  Result<Reply> complete(const Request& request, const Deadline& deadline) override {
    Concessions without = remembered();
    for (int tries = 1;;) {
      const net::HttpRequest sent = write(request, without);
      const auto response = client_.fetch(sent, deadline.at_most(longest_try));
      if (!response) {
        const Duration pause = backoff(tries);
        const bool may_pass = response.error().kind == ErrorKind::failure;
        if (!may_pass || tries >= max_tries_unreached || pause >= deadline.remaining())
          return unreached(response.error());
        HAG_TRY(deadline.at_most(pause).sleep());
        ++tries;
        continue;
      }
      const Value body = parse_value(response->body).value_or(Value());
      const auto error_reply = find_error_reply(*response, body);
      if (!error_reply) {
        remember(without);
        return tidied(endpoint_.format.read(body, request), request);
      }
      if (const Concessions more = concede(without, *error_reply);
          more != without && write(request, more).body != sent.body) {
        without = more;
        continue;
      }
      const Duration pause = error_reply->wait.value_or(backoff(tries));
      if (error_reply->kind != ErrorReply::Kind::passing || tries == max_tries || pause > longest_pause ||
          pause >= deadline.remaining()) {
        return outcome_of(*error_reply, tries);
      }
      HAG_TRY(deadline.at_most(pause).sleep());
      ++tries;
    }
  }

 private:
  net::HttpRequest write(const Request& request, const Concessions& without) const {
    WireRequest wire = endpoint_.format.write({request, endpoint_.model, endpoint_.key, without});
    net::Url url = endpoint_.base_url;
    // Users also give the whole endpoint, or add a version where this maker's base URL has none.
    if (url.path.ends_with("/v1") && wire.path.starts_with("/v1")) url.path.resize(url.path.rfind('/'));
    if (!url.path.ends_with(wire.path)) url.path += wire.path;
    wire.headers.emplace_back("Content-Type", "application/json");
    wire.headers.emplace_back("Accept", "application/json");
    return {"POST", url.text(), std::move(wire.headers), dump_value(std::move(wire.body))};
  }

  Concessions remembered() {
    const std::lock_guard lock(mutex_);
    return remembered_;
  }

  // A refused schema says nothing about the next one.
  void remember(Concessions without) {
    const std::lock_guard lock(mutex_);
    without.strict_schemas = false;
    remembered_ = without;
  }

  tl::unexpected<Error> unreached(Error error) const {
    if (error.kind != ErrorKind::interrupted)
      error.message = name() + ": " + endpoint_.secrets.mask(error.message);
    return tl::unexpected(net::as_unavailable(std::move(error)));
  }

  // The provider's words, fit for a terminal. They are masked before they are cut, lest half a key remain.
  std::string quoted(const std::string& message) const {
    const std::string masked = endpoint_.secrets.mask(message);
    std::string text;
    for (const std::string_view point : code_points(masked)) {
      if (text.size() >= max_quoted_bytes) return text + "…";
      text += static_cast<unsigned char>(point[0]) < ' ' ? " " : point;
    }
    return text;
  }

  Result<Reply> outcome_of(const ErrorReply& error_reply, int tries) const {
    const std::string words = quoted(error_reply.message);
    const auto error = [&](std::string_view what, std::vector<std::string> hints) {
      return unavailable(fmt::format("{} {} (status {}){}{}", name(), what, error_reply.status,
                                     words.empty() ? "" : ": ", words),
                         std::move(hints));
    };
    switch (error_reply.kind) {
      case ErrorReply::Kind::too_long:
        return Reply{.stop = Reply::Stop::too_long, .text = words};
      case ErrorReply::Kind::refused:
        return Reply{.stop = Reply::Stop::refused, .text = words};
      case ErrorReply::Kind::bad_key:
        return error(endpoint_.key.empty() ? "needs a key" : "refused the key",
                     {"check " + endpoint_.key_source});
      case ErrorReply::Kind::no_money:
        return error("has no credit or quota left", {"check the account's billing and limits"});
      case ErrorReply::Kind::passing:
        if (error_reply.wait && tries < max_tries) {
          return error(fmt::format("asks for a wait of {} s",
                                   std::chrono::ceil<std::chrono::seconds>(*error_reply.wait).count()),
                       {});
        }
        return error(tries == 1 ? "failed" : fmt::format("failed {} times", tries), {});
      case ErrorReply::Kind::other:
        break;
    }
    if (error_reply.status / 100 == 4 && error_reply.status != 404 && error_reply.status != 405)
      return error("refused the request", {});
    return error("failed", {"check the model's name, and the base URL " + endpoint_.base_url.shown()});
  }

  Endpoint endpoint_;
  net::HttpClient client_;
  std::mutex mutex_;
  Concessions remembered_;
};

}  // namespace

std::shared_ptr<Model> make_http_model(Endpoint endpoint) {
  return std::make_shared<HttpModel>(std::move(endpoint));
}

}  // namespace hag::llm
