// What the reader of a recording is given, and what it gives.
#pragma once

#include <hag/error.hpp>
#include <map>
#include <string>
#include <vector>

#include "runtime/ir/flow.hpp"

namespace hag::codegen {

struct ReadOptions {
  std::string start_url;  // The page to start on, in place of the recorded one if there is one.
  std::string task;       // For a state map: the task to convert.
  std::string path;       // For a state map: `A..B`, the shortest way between two states.
};

struct Imported {
  ir::Recording recording;
  std::vector<std::string> notes;              // What was dropped, was guessed, or needs a model.
  std::map<std::string, std::string> secrets;  // The recorded value of each secret that had one.
};

}  // namespace hag::codegen
