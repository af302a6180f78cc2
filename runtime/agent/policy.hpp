// Where a model may take the browser, and where secrets may go.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <hag/secrets.hpp>
#include <string>
#include <vector>

#include "runtime/net/url.hpp"

namespace hag::agent {

struct Policy {
  Secrets secrets;
  std::vector<std::string> allowed_hosts;  // Empty if every host is.
  std::vector<std::string> named_hosts;    // Secrets may go to these and to the allowed ones.
  // If the task starts on a local file, that file's folder. Links to the pages in it may be followed.
  std::filesystem::path local_folder;

  void start_on(std::string_view url);

  // Each is a failure that says why not.
  Result<void> may_load(std::string_view url) const;
  Result<void> may_enter(std::string_view origin, std::string_view text) const;
};

// An entry is a host, perhaps with "*." before it, a port after it, or written as a URL.
bool is_listed(const net::Url& url, const std::vector<std::string>& hosts);

// Whether a key pastes. The clipboard could carry a secret from one host to another.
bool is_paste(std::string_view key);

// Whether a key leaves the text of the focused field as it is.
bool leaves_text_alone(std::string_view key);

}  // namespace hag::agent
