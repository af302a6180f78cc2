#include "runtime/core/confinement.hpp"

#include <fmt/format.h>

#include <optional>

#include "runtime/core/text.hpp"

namespace hag {
namespace {

struct Confinement {
  std::set<Privilege> kept;
  std::string own_folder;  // With a slash at its end, or empty.
};

std::optional<Confinement> confinement;

}  // namespace

void confine_process(const std::set<Privilege>& kept, const std::filesystem::path& own_folder) {
  if (!confinement) confinement = {kept, (own_folder / "").lexically_normal()};
}

Result<void> require_privilege(Privilege privilege) {
  if (!confinement || confinement->kept.contains(privilege)) return {};
  constexpr std::array uses = {"use files", "read the environment", "use MCP servers",
                               "open anything but http, https and data URLs",
                               "reach loopback or the private network"};
  const auto index = static_cast<size_t>(privilege);
  return usage_error(fmt::format("this server's jobs may not {}", uses.at(index)),
                     {fmt::format("its operator can allow that with --allow {}", privilege_names.at(index))});
}

Result<void> require_access(const std::filesystem::path& file) {
  const bool is_own = confinement && !confinement->own_folder.empty() &&
                      file.native().find('\0') == std::string::npos &&
                      file.lexically_normal().native().starts_with(confinement->own_folder);
  return is_own ? Result<void>() : require_privilege(Privilege::files);
}

// Only known schemes pass, since view-source:, chrome: and others lead to files too. The browser itself keeps
// pages of these schemes from going there.
Result<void> require_loadable(std::string_view url) {
  if (!confinement || includes(url, Pattern{"^ *(https?:|data:|about:blank(#|$))", "i"})) return {};
  return require_privilege(Privilege::file_urls);
}

}  // namespace hag
