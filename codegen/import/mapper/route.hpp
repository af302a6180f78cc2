// Chooses the actions of a state map that a script will take.
#pragma once

#include "codegen/import/imported.hpp"

namespace hag::codegen::mapper {

// An edge, or one of the actions that hag's maps keep between edges.
struct Move {
  const Value* action;
  const Value* from;  // The nodes at its ends; null unless it is an edge.
  const Value* to;
  std::string origin;
};

struct Route {
  std::string start_url;      // Empty if the map does not say.
  std::vector<Move> lead_in;  // From there to where the task or the path begins.
  std::vector<Move> moves;
};

Result<Route> find_route(const Value& map, const ReadOptions& options);

}  // namespace hag::codegen::mapper
