// Reads the lines of a map's `snapshot`, such as: - button "Save" [ref=e3]
#pragma once

#include <string>
#include <vector>

namespace hag::codegen::mapper {

struct Item {
  size_t depth = 0;
  std::string role;
  std::string name;
  std::string rest;  // All that follows the name.
};

std::vector<Item> items_in(std::string_view snapshot);

}  // namespace hag::codegen::mapper
