#include "runtime/browser/hosts/remedies.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <fstream>
#include <map>
#include <sstream>

#include "runtime/browser/hosts/discovery.hpp"
#include "runtime/core/text.hpp"
#include "runtime/platform/apparmor.hpp"

namespace hag::browser {
namespace {

// In each command, {0} stands for sudo, where that is needed.
struct Distribution {
  std::string_view id;  // As in /etc/os-release.
  std::string_view browser;
  std::string_view font;
  std::string_view headless_shell = {};
};

constexpr std::string_view apt_font = "{0}apt-get install fonts-dejavu-core";
constexpr std::string_view dnf_font = "{0}dnf install dejavu-sans-fonts";
constexpr std::string_view chrome_rpm =
    "{0}dnf install https://dl.google.com/linux/direct/google-chrome-stable_current_x86_64.rpm";

// Chrome stands in where Chromium is a snap, or is not in the system's own repositories.
constexpr std::array<Distribution, 8> distributions = {{
    {"debian", "{0}apt-get install chromium chromium-sandbox", apt_font,
     "{0}apt-get install chromium-headless-shell chromium-sandbox fonts-dejavu-core"},
    {"ubuntu",
     "wget https://dl.google.com/linux/direct/google-chrome-stable_current_amd64.deb && "
     "{0}apt-get install ./google-chrome-stable_current_amd64.deb",
     apt_font},
    {"fedora", "{0}dnf install chromium", dnf_font},
    {"rhel", chrome_rpm, dnf_font},
    {"ol", chrome_rpm, dnf_font},
    {"amzn", chrome_rpm, dnf_font},
    {"arch", "{0}pacman -S chromium", "{0}pacman -S ttf-dejavu"},
    {"suse", "{0}zypper install chromium", "{0}zypper install dejavu-fonts"},
}};

// The system's own, or else the nearest that it says it is like. Null if none is known.
const Distribution* this_distribution() {
  std::ifstream file("/etc/os-release");
  if (!file) file.open("/usr/lib/os-release");
  std::map<std::string, std::string> fields;
  for (std::string line; std::getline(file, line);) {
    std::erase_if(line, [](char letter) { return letter == '"' || letter == '\''; });
    const size_t sign = line.find('=');
    fields[line.substr(0, sign)] = line.substr(sign + 1);
  }
  std::istringstream ids(fields["ID"] + " " + fields["ID_LIKE"]);
  for (std::string id; ids >> id;) {
    const auto* const known = std::ranges::find(distributions, id, &Distribution::id);
    if (known != distributions.end()) return known;
  }
  return nullptr;
}

std::string as_root(std::string_view command) {
  return fmt::format(fmt::runtime(command), ::geteuid() == 0 ? "" : "sudo ");
}

// Those of Google's packages that are named above are for x86-64.
bool suits_processor(std::string_view command) {
  utsname system{};
  ::uname(&system);
  return std::string_view(system.machine) == "x86_64" ||
         command.find("google-chrome") == std::string_view::npos;
}

std::vector<std::string> sandbox_remedies(Need need) {
  constexpr const char* last_resort = "or, if you trust every page that is opened, set HAG_NO_SANDBOX=1";
  if (platform::apparmor_limits_namespaces()) {
    return {
        "AppArmor keeps this browser from the user namespaces that its sandbox needs",
        "a browser from a system package may use them; " + how_to_install(need),
        as_root("or let every program use them: {0}sysctl kernel.apparmor_restrict_unprivileged_userns=0"),
        last_resort};
  }
  const Distribution* system = this_distribution();
  return {"its sandbox needs user namespaces, which many containers forbid",
          system != nullptr && system->id == "debian"
              ? as_root("allow them, or outside a container: {0}apt-get install chromium-sandbox")
              : "allow them for this user or container",
          last_resort};
}

}  // namespace

std::string how_to_install(Need need) {
  const Distribution* system = this_distribution();
  if (need == Need::font) {
    return system != nullptr ? "install one: " + as_root(system->font)
                             : "install one, such as DejaVu Sans, with your system's package manager";
  }
  if (system == nullptr || !suits_processor(system->browser)) {
    return "install Chromium, Chrome or Edge with your system's package manager, or download one: "
           "npx playwright install chromium";
  }
  const bool shell_will_do = need == Need::browser && !system->headless_shell.empty();
  return "install one: " + as_root(shell_will_do ? system->headless_shell : system->browser);
}

std::vector<std::string> explain_failed_start(std::string_view program, std::string_view said) {
  const Need need = is_headless_shell(program) ? Need::browser : Need::window;
  // The words of the system's loader.
  constexpr std::string_view lead = "error while loading shared libraries: ";
  if (const size_t place = said.find(lead); place != std::string_view::npos) {
    const std::string_view rest = said.substr(place + lead.size());
    return {fmt::format("{} needs the library {}, and perhaps more", program, rest.substr(0, rest.find(':'))),
            "a browser from a system package brings its libraries; " + how_to_install(need)};
  }
  if (includes(said, Pattern{"sandbox|new namespace|zygote_host", "i"})) return sandbox_remedies(need);
  if (includes(said, Pattern{"requires the \\S+ snap", ""}))
    return {"that is only a wrapper, and not a browser; " + how_to_install(need)};
  return {};
}

}  // namespace hag::browser
