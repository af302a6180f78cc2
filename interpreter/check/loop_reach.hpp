// All that the block of a `parallel for` can run and read, through the functions that it calls too.
#pragma once

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

struct LoopReach {
  std::set<std::string_view> outer_names;                        // Those that the block itself reads.
  std::set<std::pair<const Module*, std::string_view>> globals;  // Those that its functions read.
  std::string code;  // The block and the script's own functions, whatever their layout and comments.
  bool has_ai_step = false;
  Diagnostics problems;  // What workers cannot do.
};

LoopReach reach_of(const grammar::ParallelFor& loop, const Module& module, const stdlib::Library& library);

}  // namespace hag::interpreter
