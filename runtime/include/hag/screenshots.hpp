// What Page::expect_looks_like takes; see docs/reference/screenshots.md.
#pragma once

#include <filesystem>
#include <hag/locator.hpp>
#include <hag/value.hpp>
#include <memory>
#include <optional>
#include <vector>

namespace hag {

namespace browser {
class BaselineClaims;
}

// The pictures that a page is held to.
struct Baselines {
  std::filesystem::path folder = "screenshots";
  bool updates = false;  // One that is missing or differs is written.
  // For the runtime's own use. With none, the whole process counts as one run.
  std::shared_ptr<browser::BaselineClaims> claims;
};

struct LookOptions {
  std::optional<Locator> target;  // With none, the viewport.
  bool full_page = false;
  std::vector<Locator> mask;  // All of their matches are blank.
  int tolerance = 0;          // How many pixels may differ.
  int color_tolerance = 4;    // A pixel differs if its red, green or blue does by more, out of 255.
  std::optional<Duration> within;
};

}  // namespace hag
