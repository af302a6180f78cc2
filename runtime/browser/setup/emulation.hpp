// Tells a context's pages of another device, place or browser than the real one.
#pragma once

#include <hag/emulation.hpp>
#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string_view>

#include "runtime/protocol/settings.hpp"

namespace hag::browser {

class Context;

// The names of the settings, as scripts and hag.json write them.
std::vector<std::string> emulation_keys();

// Takes one of those, as a user wrote it. Errors begin with what it "needs", for the caller to name it.
Result<void> read_emulation(std::string_view key, const Value& given, Emulation& emulation);
// From "1280x720" or [1280, 720].
Result<Size> read_size(const Value& given);

Result<void> emulate(Context& context, const Emulation& emulation);

Result<void> emulate_network(Context& context, const protocol::NetworkConditions& conditions);

// Gives the user agent, client hints and screen of the same browser with a window.
Result<void> hide_automation(Context& context);

}  // namespace hag::browser
