// The table of providers, and the choice of one from settings and the environment.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/llm/http_model.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::llm {
namespace {

struct Provider {
  std::string_view name;
  const WireFormat* format;
  std::string_view default_model;  // Empty for servers that users run themselves, which need no key.
  std::string_view base_url;
  std::string_view base_url_variable;
  std::array<std::string_view, 2> key_variables;  // The first that is set wins.
  std::string_view family;                        // How its models' names start.

  bool is_hosted() const { return !default_model.empty(); }
};

// With no model named, the first hosted provider whose key is set is used.
// clang-format off
constexpr auto providers = std::to_array<Provider>({
  {"openai",     &responses_format, "gpt-6.2-sol",         "https://api.openai.com/v1",                 "OPENAI_BASE_URL",        {"OPENAI_API_KEY"},                            "gpt"},
  {"anthropic",  &messages_format,  "claude-sonnet-5-6",   "https://api.anthropic.com",                 "ANTHROPIC_BASE_URL",     {"ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"}, "claude"},
  {"gemini",     &gemini_format,    "gemini-flash-latest", "https://generativelanguage.googleapis.com", "GOOGLE_GEMINI_BASE_URL", {"GOOGLE_API_KEY", "GEMINI_API_KEY"},          "gemini"},
  {"deepseek",   &deepseek_format,  "deepseek-flash",      "https://api.deepseek.com",                  "DEEPSEEK_BASE_URL",      {"DEEPSEEK_API_KEY"},                          "deepseek"},
  {"ollama",     &ollama_format,    "",                    "http://localhost:11434",                    "OLLAMA_HOST",            {"OLLAMA_API_KEY"},                            ""},
  {"compatible", &chat_format,      "",                    "",                                          "OPENAI_BASE_URL",        {"OPENAI_API_KEY"},                            ""},
});
// clang-format on

// Values pasted into settings, or read from files, often bring white space along.
std::string setting_in(std::string_view variable) {
  return variable.empty() ? "" : std::string(trimmed(environment_variable(std::string(variable))));
}

// The variable that holds the provider's key, or "" if none is set.
std::string_view key_variable_of(const Provider& provider) {
  for (const std::string_view variable : provider.key_variables) {
    if (!setting_in(variable).empty()) return variable;
  }
  return {};
}

Result<const Provider*> provider_with_key(const ModelSettings& settings) {
  if (!settings.api_key.empty() || !settings.base_url.empty()) {
    return unavailable("a model's key or base URL is set, but not whose it is",
                       {"name the provider, as in --model anthropic"});
  }
  std::vector<std::string_view> variables;
  for (const Provider& provider : providers) {
    if (!provider.is_hosted()) continue;
    if (!key_variable_of(provider).empty()) return &provider;
    variables.push_back(provider.key_variables.front());
  }
  return unavailable("this step needs a model, and none is set",
                     {fmt::format("set one of {}", fmt::join(variables, ", ")),
                      "or, for a server of your own, pass --model ollama/NAME, or --model compatible/NAME "
                      "with OPENAI_BASE_URL"});
}

Result<const Provider*> provider_named(const std::string& name, const std::string& model) {
  std::vector<std::string> names;
  std::vector<std::string> hints;
  for (const Provider& provider : providers) {
    if (provider.name == name) return &provider;
    names.emplace_back(provider.name);
    if (provider.is_hosted() && name.starts_with(provider.family) && name == lower_ascii(model)) {
      hints.push_back(fmt::format("did you mean `{}/{}`?", provider.name, model));
    }
  }
  if (hints.empty()) hints = did_you_mean(name, names);
  hints.push_back(
      fmt::format("a model is PROVIDER or PROVIDER/NAME; the providers are {}", fmt::join(names, ", ")));
  return usage_error(fmt::format("unknown model provider `{}`", name), std::move(hints));
}

Result<net::Url> base_url_of(const Provider& provider, const ModelSettings& settings) {
  const std::string written =
      settings.base_url.empty() ? setting_in(provider.base_url_variable) : settings.base_url;
  if (written.empty() && provider.base_url.empty()) {
    return unavailable(
        fmt::format("`{}` models need their server's base URL", provider.name),
        {fmt::format("set {}, for example to http://localhost:8080/v1", provider.base_url_variable)});
  }
  const bool is_bare_ollama_host =
      provider.name == "ollama" && !written.empty() && written.find(':') == std::string::npos;
  auto url = net::parse_typed_url(is_bare_ollama_host ? written + ":11434"
                                  : written.empty()   ? std::string(provider.base_url)
                                                      : written);
  if (!url || (url->scheme != "http" && url->scheme != "https")) {
    return usage_error(fmt::format("{} is not an http or https URL", settings.base_url.empty()
                                                                         ? provider.base_url_variable
                                                                         : "the model's base URL"));
  }
  url->path.resize(url->path.find_last_not_of('/') + 1);
  // People also give the address of one of Ollama's two APIs.
  for (const std::string_view ending : {"/chat/completions", "/v1", "/api"}) {
    if (provider.name == "ollama" && url->path.ends_with(ending)) url->path.erase(url->path.rfind(ending));
  }
  return *url;
}

// `compatible` borrows OpenAI's variables, so that key may go only where that base URL points.
bool may_use_key_variable(const Provider& provider, const net::Url& base_url) {
  if (!provider.base_url.empty()) return true;
  const auto paired = net::parse_typed_url(setting_in(provider.base_url_variable));
  return paired && paired->origin() == base_url.origin();
}

}  // namespace

Result<std::shared_ptr<Model>> open_model(const ModelSettings& settings) {
  const std::string written = std::string(trimmed(settings.model));
  const size_t slash = written.find('/');
  const Provider& provider =
      *HAG_TRY(written.empty() ? provider_with_key(settings)
                               : provider_named(lower_ascii(written.substr(0, slash)), written));

  Endpoint endpoint{.provider = std::string(provider.name),
                    .model = slash == std::string::npos ? "" : written.substr(slash + 1),
                    .format = *provider.format,
                    .key = std::string(trimmed(settings.api_key)),
                    .key_source = "the key in the settings",
                    .ca_file = settings.ca_file,
                    .secrets = settings.secrets};
  if (endpoint.model.empty()) endpoint.model = provider.default_model;
  if (endpoint.model.empty()) {
    return usage_error(fmt::format("`{}` has no default model", provider.name),
                       {fmt::format("name one, as in --model {}/NAME", provider.name)});
  }
  endpoint.base_url = HAG_TRY(base_url_of(provider, settings));
  if (endpoint.key.empty() && may_use_key_variable(provider, endpoint.base_url)) {
    const std::string_view variable = key_variable_of(provider);
    endpoint.key = setting_in(variable);
    endpoint.key_source = variable.empty() ? provider.key_variables[0] : variable;
  }
  if (endpoint.key.empty() && provider.is_hosted()) {
    const std::string_view second = provider.key_variables[1];
    return unavailable(
        fmt::format("{}/{} needs a key", provider.name, endpoint.model),
        {fmt::format("set {}{}{}", provider.key_variables[0], second.empty() ? "" : " or ", second)});
  }
  if (endpoint.key.size() >= shortest_key) settings.secrets.add("", endpoint.key);
  return make_http_model(std::move(endpoint));
}

}  // namespace hag::llm
