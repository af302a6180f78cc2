// What a tool says. Only hag starts a line of it: text from outside is in quotes, or after a bar.
#pragma once

#include <hag/error.hpp>
#include <string>
#include <vector>

namespace hag::cli::mcp_server {

struct Reply {
  std::string text;
  bool is_error = false;
  std::vector<std::string> pictures;  // PNG files' bytes.
  bool is_clean = false;              // It holds no secret, and masking could spoil a word that spells one.
};

// Each of these ends in a line break. Secrets must have been masked, since they cut what is long.

// `text` on one line, after `label`.
std::string labelled(std::string_view label, std::string_view text);
std::string error_lines(std::string_view label, std::string_view message,
                        const std::vector<std::string>& hints);
// Each line after "| ".
std::string set_off(std::string_view text);

}  // namespace hag::cli::mcp_server
