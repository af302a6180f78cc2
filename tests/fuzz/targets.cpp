#include "tests/fuzz/targets.hpp"

#include <fmt/format.h>

#include <array>
#include <cstdlib>

#include "codegen/import/formats.hpp"
#include "grammar/diagnostic.hpp"
#include "runtime/ir/file.hpp"

namespace hag::fuzz {
namespace {

template <bool (*IsOfFormat)(const Value&)>
constexpr Target reader(std::string_view name) {
  return {name, [](std::string_view input) { return try_recording(input, IsOfFormat); }, true};
}

constexpr std::array targets = {Target{"grammar", try_script},
                                Target{"lock", try_lock},
                                reader<ir::is_hag_recording>("recording"),
                                reader<codegen::is_hyperagent_cache>("hyperagent"),
                                reader<codegen::is_recorder_flow>("recorder"),
                                reader<codegen::is_selenium_project>("selenium"),
                                reader<codegen::is_state_map>("mapper"),
                                reader<codegen::is_stagehand_cache>("stagehand"),
                                reader<codegen::is_browser_use_history>("browser-use"),
                                Target{"playwright", try_playwright},
                                Target{"server", try_request, true}};

const Target* chosen = nullptr;

}  // namespace

const Target& chosen_target() {
  return *chosen;
}

void require(bool holds, std::string_view promise, std::string_view evidence) {
  if (holds) return;
  fmt::print(stderr, "broken promise: {}\n{}\n", promise, grammar::printable(evidence));
  std::abort();
}

}  // namespace hag::fuzz

int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  using namespace hag::fuzz;
  for (const Target& target : targets) {
    if (*argc > 1 && (*argv)[1] == fmt::format("--target={}", target.name)) chosen = &target;
  }
  require(chosen != nullptr, "the first argument is --target=NAME", "");
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, size_t size) {
  return hag::fuzz::chosen_target().run({reinterpret_cast<const char*>(data), size}) ? 0 : -1;
}
