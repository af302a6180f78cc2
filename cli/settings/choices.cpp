#include "cli/settings/choices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <set>

#include "grammar/parse.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli {
namespace {

enum class Kind { text, boolean, duration, count, list, object, texts, fields, headers, numbers };

struct Setting {
  std::string key;
  Kind kind;
  std::string alias;  // Its key in @hdr/browser's config.json.
  std::string variable;
  Flag flag;
  Audience audience = Audience::all;
};

const std::vector<Setting>& settings_table() {
  // clang-format off
  static const std::vector<Setting> table = {
    {"base_url", Kind::text, "", "HAG_BASE_URL", {"--base-url", "URL", "What `open \"/path\"` is relative to"}},
    {"timeout", Kind::duration, "", "HAG_TIMEOUT", {"--timeout", "DURATION", "The time limit of a step (default 10s)"}},
    {"load_timeout", Kind::duration, "", "", {"--load-timeout", "DURATION", "That of a page load (default: three times a step's)"}},
    {"headless", Kind::boolean, "", "HDR_HEADLESS", {"--headless", "", "Hide the browser's window (the default); may be followed by false"}},
    {"browser", Kind::text, "", "HAG_BROWSER", {"--browser", "PATH", "The browser to launch"}},
    {"cdp_url", Kind::text, "", "", {"--cdp-url", "URL", "Connect to a running browser instead"}},
    {"grid", Kind::text, "", "SELENIUM_REMOTE_URL", {"--grid", "URL", "Take the browser from a Selenium Grid"}},
    {"grid_capabilities", Kind::fields, "", "SELENIUM_REMOTE_CAPABILITIES", {"--grid-capability", "NAME=VALUE", "Ask the grid for this too"}},
    {"hyperbrowser", Kind::boolean, "", "", {"--hyperbrowser", "", "Take the browser from Hyperbrowser, with HYPERBROWSER_API_KEY"}},
    {"hyperbrowser_options", Kind::fields, "", "", {"--hyperbrowser-option", "NAME=VALUE", "One of its session options, such as useProxy=true"}},
    {"engine", Kind::text, "", "HAG_ENGINE", {"--engine", "NAME", "chromium (the default) or lightpanda"}},
    {"browser_args", Kind::texts, "", "", {"--browser-arg", "ARG", "Add this to the browser's command line"}},
    {"user_data_dir", Kind::text, "", "", {"--user-data-dir", "DIR", "Keep cookies and storage here, from run to run"}},
    {"window_size", Kind::numbers, "", "", {"--window-size", "WxH", "The size of the window, and by default of the viewport"}},
    {"stealth", Kind::boolean, "", "", {"--stealth", "", "Turn off the usual signs of automation"}},
    {"proxy", Kind::text, "", "HAG_PROXY", {"--proxy", "URL", "Load pages through this proxy"}},
    {"proxy_bypass", Kind::texts, "", "", {"--proxy-bypass", "HOST", "Reach this host directly"}},
    {"ignore_https_errors", Kind::boolean, "", "", {"--ignore-https-errors", "", "Accept any certificate for pages, such as a self-signed one"}},
    {"headers", Kind::headers, "", "HAG_HEADERS", {"--header", "'NAME: VALUE'", "Add a header to the requests for the site's own origin"}},
    {"http_auth", Kind::text, "", "HAG_HTTP_AUTH", {"--http-auth", "USER:PASSWORD", "For when that origin asks for a password"}},
    {"device", Kind::text, "", "", {"--device", "NAME", "Emulate a device, such as \"Pixel 7\""}},
    {"viewport", Kind::numbers, "", "", {"--viewport", "WxH", "The size of the page (default 1280x720)"}},
    {"user_agent", Kind::text, "", "", {"--user-agent", "TEXT", "What the browser calls itself"}},
    {"locale", Kind::text, "", "", {"--locale", "TAG", "The language and formats, such as de-DE"}},
    {"time_zone", Kind::text, "", "", {"--time-zone", "ZONE", "The time zone, such as Europe/Berlin"}},
    {"color_scheme", Kind::text, "", "", {"--color-scheme", "SCHEME", "light or dark"}},
    {"geolocation", Kind::numbers, "", "", {"--geolocation", "LAT,LON", "The position that pages are given"}},
    {"model", Kind::text, "", "HAG_MODEL", {"--model", "PROVIDER/NAME", "The model for AI steps"}},
    {"agentProvider", Kind::text, "", "HDR_AGENT_PROVIDER", {"--agentProvider", "PROVIDER", "The first half of --model"}},
    {"agentModel", Kind::text, "", "HDR_AGENT_MODEL", {"--agentModel", "NAME", "The second half of --model"}},
    {"model_url", Kind::text, "agentEndpoint", "HDR_AGENT_ENDPOINT", {"--model-url,--agentEndpoint", "URL", "The base URL of the model's provider"}},
    {"api_key", Kind::text, "agentApiKey", "HDR_AGENT_API_KEY", {"--agentApiKey", "KEY", "The provider's key; other users can see a command line"}},
    {"ca_file", Kind::text, "", "HAG_CA_FILE"},
    {"system_message", Kind::text, "", "", {"--system-message", "TEXT", "Added to the model's instructions"}},
    {"max_task_steps", Kind::count, "maxIterations", "", {"--max-task-steps,--maxIterations", "N", "Model calls for one task (default 30)"}},
    {"max_task_tokens", Kind::count, "", "", {"--max-task-tokens", "N", "Tokens for one task"}},
    {"max_run_steps", Kind::count, "", "", {"--max-run-steps", "N", "Model calls for the whole run"}},
    {"max_run_tokens", Kind::count, "", "", {"--max-run-tokens", "N", "Tokens for the whole run"}},
    {"max_snapshot_bytes", Kind::count},
    {"debug", Kind::boolean, "", "", {"--debug,-d", "", "Keep each model call's prompt, reply, snapshot and screenshot"}},
    {"allowed_hosts", Kind::list},
    {"inventory", Kind::list},
    {"params", Kind::object},
    {"projects", Kind::object},
    {"url_patterns", Kind::list},
    {"mcpServers", Kind::object},
    {"objective", Kind::text},
    {"startUrl", Kind::text},
    {"retries", Kind::count, "", "", {"--retries", "N", "Try a test that fails this many times more"}, Audience::suite},
    {"test_timeout", Kind::duration, "", "", {"--test-timeout", "DURATION", "The time limit of each test"}, Audience::suite},
    {"serve", Kind::text, "", "", {"--serve", "FOLDER", "Serve this folder, and make it the base URL"}, Audience::suite},
    {"start", Kind::text, "", "", {"--start", "COMMAND", "Start the application with this, and stop it afterwards"}, Audience::suite},
    {"wait_for", Kind::text, "", "", {"--wait-for", "URL", "Run no test until this answers (default: the base URL)"}, Audience::suite},
    {"start_timeout", Kind::duration, "", "", {"--start-timeout", "DURATION", "How long to wait for it (default 1m)"}, Audience::suite},
  };
  // clang-format on
  return table;
}

// Any kind that a flag can have may be given as text.
std::optional<Value> as_kind(Kind kind, const Value& given) {
  constexpr double largest_count = 1e15;
  const bool is_text = given.is(Value::Type::text);
  const std::string word = lower_ascii(given.text_or_empty());
  switch (kind) {
    case Kind::text:
      if (is_text && word.find('\0') == std::string::npos) return given;
      break;
    case Kind::boolean:
      if (given.is(Value::Type::boolean)) return given;
      if (word == "true" || word == "1" || word == "false" || word == "0")
        return word == "true" || word == "1";
      break;
    case Kind::duration:
      if (const auto time = grammar::parse_duration(word); time && *time > Duration::zero()) return *time;
      break;
    case Kind::count: {
      const double count = (is_text ? parse_value(word).value_or(Value()) : given).number_or(-1);
      if (count >= 0 && count <= largest_count && count == std::trunc(count)) return count;
      break;
    }
    case Kind::texts:
      if (is_text) return Value::List{given};
      if (given.is(Value::Type::list)) return given;
      break;
    case Kind::fields:
    case Kind::headers: {
      Value object = is_text ? parse_value(given.as_text()).value_or(Value()) : given;
      if (object.is(Value::Type::object)) return object;
      break;
    }
    case Kind::numbers:  // Whoever uses it reads it, and says what is wrong.
      return given;
    case Kind::list:
    case Kind::object:
      if (given.is(kind == Kind::list ? Value::Type::list : Value::Type::object)) return given;
      break;
  }
  return std::nullopt;
}

// A value from the file is not shown, since it may be a secret.
Result<Value> typed(Kind kind, const Value& given, const std::string& subject, Origin origin) {
  if (std::optional<Value> value = as_kind(kind, given)) return std::move(*value);
  constexpr std::array wanted = {"text",      "true or false",   "a duration",    "a whole number", "a list",
                                 "an object", "a list of texts", "a JSON object", "a JSON object"};
  std::vector<std::string> hints;
  if (kind == Kind::duration)
    hints = {is_in_file(origin) ? R"(write it as "500ms", "5s" or "1m")" : "write it as 500ms, 5s or 1m"};
  return usage_error(fmt::format("{} needs {}{}", subject, wanted.at(static_cast<size_t>(kind)),
                                 is_in_file(origin) || kind == Kind::fields || kind == Kind::headers
                                     ? ""
                                     : ", not " + quote(given.text_or_empty())),
                     std::move(hints));
}

// From every use of a flag that repeats. A field's value is JSON if it can be read so, and else text.
Result<Value> gathered(Kind kind, const std::string& flag, const std::vector<std::string>& uses) {
  if (kind == Kind::texts) return Value::List(uses.begin(), uses.end());
  const bool is_header = kind == Kind::headers;
  Value::Object fields;
  for (const std::string& use : uses) {
    const size_t split = use.find(is_header ? ':' : '=');
    if (split == 0 || split == std::string::npos)
      return usage_error(fmt::format("{} needs {}", flag, is_header ? "'NAME: VALUE'" : "NAME=VALUE"));
    const std::string text = use.substr(std::min(use.find_first_not_of(' ', split + 1), use.size()));
    // The last use comes first, and so counts.
    fields.emplace(fields.begin(), use.substr(0, split),
                   is_header ? Value(text) : parse_value(text).value_or(text));
  }
  return fields;
}

// Null if the flags, or else the environment, say nothing.
Result<Value> said_by(Origin origin, const Setting& setting, const Arguments& arguments) {
  if (origin == Origin::flag) {
    const std::string name = setting.flag.names.substr(0, setting.flag.names.find(','));
    const bool repeats =
        setting.kind == Kind::texts || setting.kind == Kind::fields || setting.kind == Kind::headers;
    if (repeats && arguments.has(name)) return gathered(setting.kind, name, arguments.all(name));
    const std::optional<std::string> text = arguments.last(name);
    return text ? typed(setting.kind, *text, name, origin) : Value();
  }
  const std::string text = environment_variable(setting.variable);
  return text.empty() ? Value() : typed(setting.kind, text, setting.variable, origin);
}

// Null if `object`, to which `way` leads in the file, says nothing.
Result<Value> written_in(const Value& object, const Setting& setting, const SettingsFile& file,
                         const std::string& way) {
  const bool has_alias = !setting.alias.empty() && !object[setting.alias].is_null();
  const std::string& key = has_alias ? setting.alias : setting.key;
  const std::string subject = fmt::format("{}: `{}`", file.place_of(way + "/" + key), key);
  if (has_alias && !object[setting.key].is_null())
    return usage_error(fmt::format("{} and `{}` are one setting", subject, setting.key),
                       {"remove one of them"});
  return object[key].is_null() ? Value() : typed(setting.kind, object[key], subject, Origin::file);
}

// An object with a field for each setting.
Result<Value> each_setting(const std::function<Result<Value>(const Setting&)>& value_of) {
  Value::Object said;
  for (const Setting& setting : settings_table()) {
    Value value = HAG_TRY(value_of(setting));
    said.emplace_back(setting.key, std::move(value));
  }
  return said;
}

Result<Value> settings_in(const Value& object, const SettingsFile& file, const std::string& way,
                          std::vector<std::string> other_keys) {
  std::vector<std::string> known;
  for (const Setting& setting : settings_table()) {
    known.push_back(setting.key);
    if (!setting.alias.empty()) known.push_back(setting.alias);
  }
  std::ranges::move(other_keys, std::back_inserter(known));
  HAG_TRY(check_keys(file, way, object, known));
  return each_setting([&](const Setting& setting) { return written_in(object, setting, file, way); });
}

Result<Value> settings_of_project(const std::string& name, const Value& project, const SettingsFile& file) {
  // Scripts are checked once, a run has one budget and one map, and the rest are not for tests.
  static const std::set<std::string> shared = {"mcpServers",   "max_run_steps", "max_run_tokens",
                                               "url_patterns", "objective",     "startUrl",
                                               "projects",     "version"};
  const std::string way = "/projects/" + name;
  if (!project.is(Value::Type::object))
    return usage_error(fmt::format("{}: a project needs an object of settings", file.place_of(way)));
  for (const auto& [key, value] : project.as_object()) {
    if (!shared.contains(key)) continue;
    return usage_error(
        fmt::format("{}: `{}` cannot differ by project", file.place_of(fmt::format("{}/{}", way, key)), key),
        {"give it once, at the top of the file"});
  }
  return settings_in(project, file, way, {"tags", "skip_tags"});
}

}  // namespace

std::vector<Flag> choice_flags(Audience audience) {
  std::vector<Flag> flags;
  for (const Setting& setting : settings_table()) {
    if (!setting.flag.names.empty() && setting.audience == audience) flags.push_back(setting.flag);
  }
  return flags;
}

Result<void> check_keys(const SettingsFile& file, const std::string& way, const Value& object,
                        const std::vector<std::string>& known) {
  const auto bare = [](std::string_view key) {
    std::string letters = lower_ascii(key);
    std::erase_if(letters, [](char c) { return c == '_' || c == '-'; });
    return letters;
  };
  for (const auto& field : object.as_object()) {
    const std::string& key = field.first;
    if (key == "//" || std::ranges::find(known, key) != known.end()) continue;
    const auto alike = std::ranges::find(known, bare(key), bare);
    std::vector<std::string> hints = did_you_mean(key, known);
    if (alike != known.end()) hints = {fmt::format("did you mean `{}`?", *alike)};
    if (hints.empty()) hints = {fmt::format("the keys are {}", fmt::join(known, ", "))};
    return usage_error(
        fmt::format("{}: unknown key `{}`", file.place_of(fmt::format("{}/{}", way, key)), key),
        std::move(hints));
  }
  return {};
}

Result<Choices> Choices::read(const Arguments& arguments, const SettingsFile& file,
                              const std::string& project) {
  Choices choices;
  choices.file_ = file;
  choices.project_ = project;
  const auto said = [&](Origin origin) -> Value& { return choices.said_.at(static_cast<size_t>(origin)); };
  // The first two are for editors and for @hdr/browser's own service, and mean nothing here.
  said(Origin::file) = HAG_TRY(settings_in(file.content, file, "", {"$schema", "hdrApiKey", "version"}));
  for (const Origin origin : {Origin::flag, Origin::environment}) {
    const auto value_of = [&](const Setting& setting) { return said_by(origin, setting, arguments); };
    said(origin) = HAG_TRY(each_setting(value_of));
  }
  said(Origin::project) = Value::Object{};
  if (file.content["projects"].is_null()) return choices;
  for (const auto& [name, written] : file.content["projects"].as_object()) {
    if (name == "//") continue;
    Value settings = HAG_TRY(settings_of_project(name, written, file));
    if (name == project) said(Origin::project) = std::move(settings);
  }
  return choices;
}

Origin Choices::origin_of(std::string_view key) const {
  for (const Origin origin : origins) {
    if (!from(origin, key).is_null()) return origin;
  }
  return Origin::file;
}

const Value& Choices::operator[](std::string_view key) const {
  return from(origin_of(key), key);
}

std::string Choices::subject_of(std::string_view key) const {
  const Setting& setting = *std::ranges::find(settings_table(), key, &Setting::key);
  if (origin_of(key) == Origin::flag) return setting.flag.names.substr(0, setting.flag.names.find(','));
  if (origin_of(key) == Origin::environment) return setting.variable;
  return fmt::format("{}: `{}`", file_.place_of(way_to(key)), key);
}

std::string Choices::way_to(std::string_view key) const {
  return fmt::format("{}/{}", origin_of(key) == Origin::project ? "/projects/" + project_ : "", key);
}

std::string Choices::path(std::string_view key) const {
  const std::string& given = (*this)[key].text_or_empty();
  return is_in_file(origin_of(key)) && !given.empty() ? (file_.path.parent_path() / given).string() : given;
}

}  // namespace hag::cli
