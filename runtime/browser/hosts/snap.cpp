#include "runtime/browser/hosts/snap.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "runtime/browser/hosts/remedies.hpp"

namespace hag::browser {
namespace {

namespace fs = std::filesystem;

// snapd goes by the account, whatever HOME says. Empty if there is none.
fs::path home_of_account() {
  passwd account{};
  passwd* found = nullptr;
  std::array<char, 16384> texts{};
  ::getpwuid_r(::geteuid(), &account, texts.data(), texts.size(), &found);
  return found != nullptr ? found->pw_dir : "";
}

// From the home folder.
fs::path own_folder_of(const Snap& snap) {
  return "snap" / snap.command.stem();
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return (path / "").native().starts_with((folder / "").native());
}

// The first command in a folder named snap/bin that the script mentions outside its comments.
std::optional<Snap> snap_in_script(const fs::path& program) {
  std::ifstream script(program);
  if (script.get() != '#' || script.get() != '!') return {};
  constexpr std::string_view commands = "/snap/bin/";
  constexpr const char* breaks = " \t\"'=;:()";
  for (std::string line; std::getline(script, line);) {
    const size_t place = line.find(commands);
    if (place == std::string::npos || line.find('#') < place) continue;
    const size_t start = line.find_last_of(breaks, place) + 1;
    const fs::path command = line.substr(start, line.find_first_of(breaks, place) - start);
    if (command.is_absolute() && command.has_filename()) return Snap{command};
  }
  return {};
}

}  // namespace

Result<fs::path> Snap::shared_folder() const {
  const fs::path home = home_of_account();
  const fs::path folder = home / own_folder_of(*this) / "common";
  std::error_code problem = std::make_error_code(std::errc::no_such_file_or_directory);
  if (is_directory(home, problem)) create_directories(folder, problem);
  if (!problem) return folder;
  return unavailable(
      fmt::format("the browser is a snap, and needs {}: {}", folder.string(), problem.message()),
      {how_to_install(Need::browser)});
}

bool Snap::can_see(const fs::path& path) const {
  const auto is_open = [&](const fs::path& whole, const fs::path& home) {
    if (home.empty() || !lies_in(whole, home)) return false;
    if (lies_in(whole, home / "snap")) return lies_in(whole, home / own_folder_of(*this));
    return !whole.lexically_relative(home).native().starts_with('.');
  };
  const fs::path home = home_of_account();
  std::error_code ignored;
  const fs::path real_home = weakly_canonical(home, ignored);
  const fs::path written = path.lexically_normal();
  // A link has to be in sight, and so has what it leads to.
  return (is_open(written, home) || is_open(written, real_home)) &&
         is_open(weakly_canonical(path, ignored), real_home);
}

std::optional<Snap> snap_behind(const fs::path& program) {
  // Each snap's command is a link to snapd's own program.
  std::error_code ignored;
  if (weakly_canonical(program, ignored).filename() == "snap") return Snap{program};
  return snap_in_script(program);
}

}  // namespace hag::browser
