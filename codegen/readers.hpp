// From another tool's recording to a Recording.
#pragma once

#include <hag/error.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/recording/flow.hpp"

namespace hag::codegen {

struct ReadOptions {
  std::string start_url;  // The page to start on, in place of the recorded one if there is one.
};

struct Imported {
  recording::Recording recording;
  std::vector<std::string> notes;  // What was dropped, was guessed, or needs a model.
};

// The format is recognised from the content.
Result<Imported> read_recording(std::string_view text, const ReadOptions& options);

}  // namespace hag::codegen
