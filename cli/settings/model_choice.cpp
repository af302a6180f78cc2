#include "cli/settings/model_choice.hpp"

#include <ranges>

#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::cli {
namespace {

void hide_keys(const Choices& choices, const Secrets& secrets) {
  const auto hide = [&](std::string_view key) {
    if (key.size() >= shortest_key) secrets.add("", std::string(key));
  };
  for (const Origin origin : origins) hide(choices.from(origin, "api_key").text_or_empty());
  for (const std::string& entry : current_environment()) {
    const std::string_view assignment = entry;
    const std::string_view name = assignment.substr(0, assignment.find('='));
    if (name != assignment && (name.ends_with("_API_KEY") || name.ends_with("_AUTH_TOKEN")))
      hide(assignment.substr(name.size() + 1));
  }
}

// What the origins have said so far, from the weakest up.
struct Chosen {
  std::string provider;
  std::string name;
  std::string url;
  std::string key;
  bool has_url_from_file = false;

  // A name, a URL and a key are meant for the provider that they were given with.
  void take_provider(const std::string& written) {
    const std::string next = lower_ascii(written) == "custom" ? "compatible" : lower_ascii(written);
    if (next.empty()) return;
    if (!provider.empty() && next != provider) *this = {};
    provider = next;
  }

  void take(const Choices& choices, Origin origin) {
    const auto said = [&](std::string_view setting) { return choices.from(origin, setting).text_or_empty(); };
    if (const std::string model = said("model"); !model.empty()) {
      const size_t slash = model.find('/');
      take_provider(model.substr(0, slash));
      name = slash == std::string::npos ? "" : model.substr(slash + 1);
    } else {
      take_provider(said("agentProvider"));
      if (!said("agentModel").empty()) name = said("agentModel");
    }
    if (!said("model_url").empty()) {
      url = said("model_url");
      has_url_from_file = is_in_file(origin);
    }
    // A file must not be able to send a key from the environment to an address of its choice.
    const bool is_redirected = has_url_from_file && origin == Origin::environment;
    if (!said("api_key").empty() && !is_redirected) key = said("api_key");
  }
};

}  // namespace

llm::ModelSettings choose_model(const Choices& choices, const Secrets& secrets) {
  hide_keys(choices, secrets);
  Chosen chosen;
  for (const Origin origin : std::views::reverse(origins)) chosen.take(choices, origin);
  // With no key, a provider would take its own from the environment. `compatible` checks the address itself.
  if (chosen.has_url_from_file && chosen.key.empty() && chosen.provider != "compatible") chosen.key = "none";
  const char* slash = chosen.provider.empty() || chosen.name.empty() ? "" : "/";
  return {.model = chosen.provider + slash + chosen.name,
          .api_key = chosen.key,
          .base_url = chosen.url,
          .secrets = secrets};
}

}  // namespace hag::cli
