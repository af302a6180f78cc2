// Writes walks down as a map, in the format of agent-browser's mapper. docs/reference/state-maps.md has the
// fields.
#pragma once

#include "cli/map/walk.hpp"

namespace hag::cli::map {

struct Written {
  size_t states = 0;
  size_t edges = 0;

  std::string text(const std::filesystem::path& file) const;
};

// A usage error if `file` is there and is not a map, since that is more likely a slip than a wish.
Result<void> check_map_target(const std::filesystem::path& file);

// An empty `site` stands for the host of the first page.
Result<Written> write_map(const std::filesystem::path& file, const std::string& site, const Atlas& atlas,
                          const std::vector<std::shared_ptr<Walk>>& walks);

}  // namespace hag::cli::map
