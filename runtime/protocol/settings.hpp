// What a context's pages are told of their surroundings, and what is done to their requests.
#pragma once

#include <hag/page.hpp>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace hag::protocol {

struct Screen {
  Size viewport{1280, 720};
  std::optional<Size> size;  // If it is not just the viewport.
  double scale = 1;
  bool is_mobile = false;
};

// What `navigator.userAgentData` tells.
struct ClientHints {
  std::string version;  // Such as "141.0.7390.54".
  std::string major;
  std::string platform;
  std::string model;  // Empty but for a phone.
};

struct Identity {
  std::string user_agent;  // Empty for the browser's own.
  std::string platform;    // Likewise.
  std::optional<ClientHints> hints;
};

struct NetworkConditions {
  bool is_offline = false;
  Duration latency{};
  double download = -1;  // Bytes a second, or -1 for no limit.
  double upload = -1;
};

struct EmulationState {
  Screen screen;
  Identity identity;
  std::string locale;
  std::string time_zone;
  std::string color_scheme;
  Geolocation position;
  NetworkConditions network;
};

struct Permission {
  std::string name;                // As the Permissions API has it, such as "notifications".
  std::optional<bool> is_granted;  // With neither, the browser would ask.
  std::string origin;              // Empty for all.
};

// What is changed in a server's response.
struct Patch {
  std::optional<int> status;
  std::vector<std::pair<std::string, std::string>>
      headers;                // Names are in lower case. An empty value removes.
  std::optional<Value> json;  // An object, which is merged into the body's at every depth.
  std::vector<std::pair<std::string, std::string>> replacements;

  bool changes_body() const { return json || !replacements.empty(); }
};

struct Stub {
  Text url;
  std::string method;  // In capitals; empty for any.
  std::optional<int> times_left;
  bool blocks = false;
  int status = 200;
  std::vector<std::pair<std::string, std::string>> headers;  // Names are in lower case.
  std::string body;
  std::optional<Patch> patch;  // The server answers after all, and this is done to its answer.
};

struct Traffic {
  std::vector<Stub> stubs;     // The last that matches is used.
  bool expects_stubs = false;  // There have been some, or the script may add some.
  std::vector<Text> ignored;   // URLs that no step waits for.
  std::vector<ExtraHeader> headers;
  std::vector<HttpCredentials> credentials;
  std::optional<HttpCredentials> for_proxy;
  std::string home;  // What an empty origin stands for, once that is known.
  std::set<std::string> challenges_answered;
  std::map<std::string, Patch> patches_due;  // By the request that is with its server.

  const std::string& origin_meant(const std::string& origin) const { return origin.empty() ? home : origin; }
};

// A part of a context's state that Driver::apply puts into force. Until then, the browser has its own way.
enum class Setting {
  screen,
  touch,     // Follows Screen::is_mobile.
  identity,  // With the languages of the locale.
  locale,
  time_zone,
  color_scheme,
  position,
  network,
  any_certificate,
  no_caches,        // Neither the cache nor a service worker answers a request.
  lasting_bodies,   // That of a response can be had after its page has left.
  console,          // Its messages go to the context's logs.
  prelude,          // Runs in each new document, before the page's own scripts.
  empty_clipboard,  // Once, in a context that has opened nothing yet.
  interception,     // The traffic, and the check of documents.
};

}  // namespace hag::protocol
