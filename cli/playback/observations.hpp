// What a live page tells about a recorded step, and the recording does not.
#pragma once

#include <hag/page.hpp>
#include "runtime/secrets/password_watcher.hpp"

namespace hag::cli {

Locator first_choice(const Locator& locator);

// A step does not tell which of several locators it went by, so ask this just before it runs.
bool needs_fallback(Page& page, const Step& step, const Locator& choices);

// Keeps a password that a recorded step has entered out of the rest of the log.
void hide_password(const Secrets& secrets, const PasswordEntry& entry);

}  // namespace hag::cli
