// A browser that is a snap, as Ubuntu's Chromium is. It has a /tmp of its own, and sees little else of the
// disk.
#pragma once

#include <filesystem>
#include <hag/error.hpp>
#include <optional>
#include <string>

namespace hag::browser {

struct Snap {
  std::filesystem::path command;  // Such as /snap/bin/chromium.

  // A folder that both it and hag can write in. It is made if need be.
  Result<std::filesystem::path> shared_folder() const;
  // Whether this full path means the same to it as to hag.
  bool can_see(const std::filesystem::path& path) const;
};

// The snap that the program is, or that it starts if it is a script.
std::optional<Snap> snap_behind(const std::filesystem::path& program);

inline constexpr const char* snap_limit =
    "the browser is a snap, which sees only your home folder, without the hidden folders there";

}  // namespace hag::browser
