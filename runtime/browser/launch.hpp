// Finds a browser on this machine and starts it, or reaches one that is running elsewhere.
#pragma once

#include <filesystem>
#include <hag/browser.hpp>
#include <memory>

#include "runtime/net/process.hpp"

namespace hag::browser {

// The browser keeps all of its files under `folder`.
Result<std::unique_ptr<net::Process>> launch(const BrowserOptions& options,
                                             const std::filesystem::path& folder);

Result<std::unique_ptr<net::Channel>> connect(const BrowserOptions& options);

}  // namespace hag::browser
