// What is fuzzed. Each target takes any bytes, and aborts if hag breaks a promise on them.
#pragma once

#include <cstdint>
#include <hag/value.hpp>
#include <string_view>

namespace hag::fuzz {

struct Target {
  std::string_view name;
  bool (*run)(std::string_view input);  // False if the input is another target's to explore.
  bool takes_json = false;              // All of an input, or all after its first blank line.
};

// The one that `--target=NAME` names.
const Target& chosen_target();

void require(bool holds, std::string_view promise, std::string_view evidence);

bool try_script(std::string_view input);
bool try_lock(std::string_view input);
bool try_recording(std::string_view input, bool (*is_of_format)(const Value& file));
bool try_playwright(std::string_view input);
bool try_request(std::string_view input);

}  // namespace hag::fuzz

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv);
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size);
// NOLINTEND(readability-identifier-naming)
