// A page's headings and controls, a line each, as a map's `snapshot` spells them: - button "Save" [ref=e3]
#pragma once

#include <string>
#include <vector>

#include "runtime/agent/snapshot.hpp"

namespace hag::cli::map {

// Leaves out what fields hold.
std::string outline_of(const agent::Snapshot& snapshot);

struct Item {
  std::string role;
  std::string name;
  std::string rest;  // All that follows the name.
};

std::vector<Item> items_in(std::string_view outline);

}  // namespace hag::cli::map
