// Writes down what a person does in a browser. runtime/injected/record/ is its side in the documents.
#pragma once

#include <filesystem>
#include <functional>
#include <hag/browser.hpp>
#include <string>

#include "runtime/ir/flow.hpp"

namespace hag::recorder {

struct Setup {
  BrowserOptions browser;
  PageOptions page;
  std::string url;
  std::filesystem::path folder;  // Absolute. Files to upload that lie in or below it get relative paths.
};

// Gets all that has been done, soon after each change.
using Keep = std::function<Result<void>(ir::Recording)>;

// Returns when the person finishes or closes the last tab, or the page is cancelled.
Result<void> record(const Setup& setup, const Keep& keep);

}  // namespace hag::recorder
