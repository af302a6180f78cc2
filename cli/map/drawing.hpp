// Pictures of a map.
#pragma once

#include "cli/map/graph.hpp"

namespace hag::cli::map {

// The edges between two states, as one.
struct Arrow {
  size_t from = 0;
  size_t to = 0;
  std::string label;
};

std::vector<Arrow> arrows_of(const Graph& graph);

// On one line, with an ellipsis if it is longer.
std::string shortened(const std::string& text, size_t characters);

std::string draw_mermaid(const Graph& graph);
std::string draw_dot(const Graph& graph);

// One HTML page that loads nothing and runs nothing, with the screenshots that lie beside `map_file`.
std::string draw_page(const Graph& graph, const std::filesystem::path& map_file);

}  // namespace hag::cli::map
