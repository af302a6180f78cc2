// Recordings from and to text. Link hag::codegen for these.
#pragma once

#include <hag/error.hpp>
#include <hag/recording.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace hag::codegen {

// Reads any format that `hag gen` reads. `notes`, if given, gets what was dropped, guessed or left to a
// model.
Result<Recording> read(std::string_view text, std::vector<std::string>* notes = nullptr);

// hag's own recording format, which read() and `hag replay` take.
std::string to_json(const Recording& recording);

// `target` is as for `hag gen --to`: "hag", "cpp", "catch2" or "playwright".
Result<std::string> to_source(const Recording& recording, std::string_view target = "hag");

}  // namespace hag::codegen
