#include "runtime/mcp/config.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"

namespace hag::mcp {
namespace {

// Errors name the key, and never show a value, which may be a credential.
class EntryReader {
 public:
  EntryReader(const std::string& name, const Value& entry) : name_(name), entry_(entry) {}

  Result<Config> read() const {
    if (!entry_.is(Value::Type::object))
      return wrong("its settings must be an object, with `command` or `url`");
    HAG_TRY(check_keys());
    Config config{.name = name_};
    config.command = HAG_TRY(text("command"));
    config.arguments = HAG_TRY(texts("args"));
    config.environment = HAG_TRY(pairs("env"));
    config.working_folder = HAG_TRY(text("cwd"));
    config.url = HAG_TRY(text("url"));
    config.headers = HAG_TRY(pairs("headers"));
    if (has("includeTools")) config.included_tools = HAG_TRY(texts("includeTools"));
    config.excluded_tools = HAG_TRY(texts("excludeTools"));
    if (has("timeout")) config.timeout = HAG_TRY(timeout());
    if (has("disabled") && !entry_["disabled"].is(Value::Type::boolean))
      return wrong("`disabled` must be true or false");
    config.is_disabled = entry_["disabled"].is_true();
    config.kind = HAG_TRY(kind(config));
    return config;
  }

 private:
  bool has(std::string_view key) const { return !entry_[key].is_null(); }

  tl::unexpected<Error> wrong(std::string_view what, std::vector<std::string> hints = {}) const {
    return usage_error(fmt::format("MCP server `{}`: {}", name_, what), std::move(hints));
  }

  Result<void> check_keys() const {
    // Other programs keep these in the same files.
    const std::vector<std::string> ignored = {"description", "autoApprove", "alwaysAllow", "trust"};
    for (const auto& [key, value] : entry_.as_object()) {
      if (std::ranges::count(config_keys(), key) + std::ranges::count(ignored, key) > 0) continue;
      auto hints = did_you_mean(key, config_keys());
      if (hints.empty()) hints.push_back(fmt::format("the keys are {}", fmt::join(config_keys(), ", ")));
      return wrong(fmt::format("unknown key `{}`", key), std::move(hints));
    }
    return {};
  }

  // Numbers and booleans count, since people write ports and switches without quotes.
  Result<std::string> as_text(const Value& value, std::string_view key, std::string_view wanted) const {
    if (value.is(Value::Type::number)) return spelling_of(value);
    if (value.is(Value::Type::boolean)) return value.as_boolean() ? "true" : "false";
    if (value.is(Value::Type::text) && value.as_text().find('\0') == std::string::npos)
      return value.as_text();
    return wrong(fmt::format("`{}` must be {}", key, wanted));
  }

  Result<std::string> text(std::string_view key) const {
    return has(key) ? as_text(entry_[key], key, "text") : std::string();
  }

  Result<std::vector<std::string>> texts(std::string_view key) const {
    if (has(key) && !entry_[key].is(Value::Type::list))
      return wrong(fmt::format("`{}` must be a list of text", key));
    std::vector<std::string> read;
    for (const Value& item : entry_[key].list_or_empty())
      read.push_back(HAG_TRY(as_text(item, key, "a list of text")));
    return read;
  }

  Result<Config::Pairs> pairs(std::string_view key) const {
    Config::Pairs read;
    if (!has(key)) return read;
    if (!entry_[key].is(Value::Type::object))
      return wrong(fmt::format("`{}` must be an object of text", key));
    for (const auto& [name, item] : entry_[key].as_object()) {
      if (name.empty() || name.find('=') != std::string::npos)
        return wrong(fmt::format("`{}` has a name that is empty or holds `=`", key));
      std::string value = HAG_TRY(as_text(item, key, "an object of text"));
      read.emplace_back(name, std::move(value));
    }
    return read;
  }

  // Some programs write seconds here and others milliseconds, and their ranges do not overlap.
  Result<Duration> timeout() const {
    const Value& value = entry_["timeout"];
    if (value.is(Value::Type::duration) && value.as_duration() > Duration::zero()) return value.as_duration();
    const double number = value.number_or(0);
    if (!(number > 0 && number < 1e10)) return wrong("`timeout` must be a time above zero");
    return Duration(std::llround(number < 1000 ? number * 1000 : number));
  }

  Result<Config::Kind> implied_kind(const Config& config) const {
    if (config.command.empty() == config.url.empty()) return wrong("it needs either `command` or `url`");
    const bool is_local = config.url.empty();
    for (const std::string_view key : {"args", "env", "cwd", "headers"}) {
      const bool is_empty =
          !has(key) || entry_[key] == Value(Value::List{}) || entry_[key] == Value(Value::Object{});
      if (!is_empty && is_local == (key == "headers")) {
        return wrong(fmt::format("`{}` goes with `{}`", key, is_local ? "url" : "command"));
      }
    }
    if (is_local) return Config::Kind::stdio;
    const std::string scheme = net::parse_url(config.url).value_or(net::Url()).scheme;
    if (scheme == "http" || scheme == "https") return Config::Kind::http;
    if (scheme == "ws" || scheme == "wss") return Config::Kind::websocket;
    return wrong("`url` must be an http, https, ws or wss URL");
  }

  Result<Config::Kind> kind(const Config& config) const {
    const Config::Kind implied = HAG_TRY(implied_kind(config));
    const std::string type = HAG_TRY(text(has("type") ? "type" : "transport"));
    if (type.empty()) return implied;
    const std::map<std::string, Config::Kind> types = {
        {"stdio", Config::Kind::stdio},          {"http", Config::Kind::http},
        {"streamable-http", Config::Kind::http}, {"streamableHttp", Config::Kind::http},
        {"streamable_http", Config::Kind::http}, {"sse", Config::Kind::sse},
        {"websocket", Config::Kind::websocket},  {"ws", Config::Kind::websocket}};
    const auto found = types.find(type);
    if (found == types.end()) {
      auto hints = did_you_mean(type, {"stdio", "http", "streamable-http", "sse", "websocket"});
      hints.emplace_back("the types are stdio, http, sse and websocket");
      return wrong(fmt::format("unknown type `{}`", type), std::move(hints));
    }
    if (found->second == implied || (found->second == Config::Kind::sse && implied == Config::Kind::http))
      return found->second;
    return wrong(
        fmt::format("the type `{}` does not fit its `{}`", type, config.url.empty() ? "command" : "url"));
  }

  const std::string& name_;
  const Value& entry_;
};

}  // namespace

const std::vector<std::string>& config_keys() {
  static const std::vector<std::string> keys = {"command",      "args",         "env",     "cwd",
                                                "url",          "headers",      "type",    "transport",
                                                "includeTools", "excludeTools", "timeout", "disabled"};
  return keys;
}

Result<Config> read_config(const std::string& name, const Value& entry) {
  return EntryReader(name, entry).read();
}

}  // namespace hag::mcp
