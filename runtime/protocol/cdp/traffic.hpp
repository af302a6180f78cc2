// What is done to a context's requests on their way out: stubs, blocks, extra headers and passwords.
#pragma once

#include <hag/page.hpp>

#include "runtime/protocol/cdp/events.hpp"

namespace hag::cdp {

struct Stub {
  Text url;
  std::string method;  // In capitals; empty for any.
  std::optional<int> times_left;
  bool blocks = false;

  int status = 200;
  std::vector<std::pair<std::string, std::string>> headers;  // Names are in lower case.
  std::string body;
};

struct Traffic {
  std::vector<Stub> stubs;  // The last that matches is used.
  std::vector<ExtraHeader> headers;
  std::vector<HttpCredentials> credentials;
  std::optional<HttpCredentials> for_proxy;
  std::string home;  // What an empty origin stands for, once that is known.
  std::set<std::string> challenges_answered;

  const std::string& origin_meant(const std::string& origin) const { return origin.empty() ? home : origin; }
};

// The requests that the profile needs to see, as Fetch.enable takes them. None if it needs none.
Value::List patterns_to_intercept(const BrowserContext& profile, bool is_hidden_tab);

// The Fetch domain.
void on_intercepted(const TabEvent& event);

}  // namespace hag::cdp
