// The versions of the protocol that hag speaks, as a client and as a server.
#pragma once

#include <array>
#include <string_view>

namespace hag::mcp {

// The newest first.
inline constexpr auto handshake_versions =
    std::to_array<std::string_view>({"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"});
inline constexpr std::string_view stateless_version = "2026-07-28";

// The error's code.
inline constexpr int unsupported_version = -32022;

}  // namespace hag::mcp
