// How two maps of a site differ.
#pragma once

#include "cli/map/graph.hpp"

namespace hag::cli::map {

// A line for each state that came (+), went (-) or changed (~), and under it one for each such control. Empty
// if nothing did.
std::string differences(const Graph& before, const Graph& after);

}  // namespace hag::cli::map
