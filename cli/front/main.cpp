// The program that users run. Loading hag's shared libraries takes longer than a whole shell verb may, so
// this one has none: it passes a verb to the session's daemon, and becomes hag-main for anything else.
#include <algorithm>
#include <array>
#include <cstdio>

#include "cli/session/wire.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::cli::shell {
namespace {

// A verb that is not here works all the same, a few milliseconds later.
constexpr auto quick_words = std::to_array<std::string_view>(
    {"back",     "click", "dialog", "doubleclick", "drag",   "fill",       "focus",  "forward",
     "get",      "hover", "open",   "press",       "reload", "rightclick", "scroll", "screenshot",
     "snapshot", "tab",   "tick",   "select",      "type",   "untick",     "upload", "wait"});

bool is_quick(std::span<const std::string> words) {
  size_t at = 0;
  while (at < words.size() && words[at].starts_with("--")) at += words[at] == "--session" ? 2 : 1;
  return at < words.size() && std::ranges::find(quick_words, words[at]) != quick_words.end();
}

std::optional<int> pass_to_daemon(const Words& words) {
  const std::string session = session_named_in(words);
  if (!is_quick(words) || !is_session_name(session)) return std::nullopt;
  const platform::Descriptor folder = open_socket_folder();
  const platform::Descriptor daemon =
      folder.is_open() ? connect_to(socket_address(folder, session)) : platform::Descriptor();
  return daemon.is_open() ? relay(daemon, words) : std::nullopt;
}

int become_main_program(char** argv) {
  constexpr int unavailable_status = 3;
  std::string path = platform::own_program();
  path = path.substr(0, path.rfind('/') + 1) + "hag-main";
  ::execv(path.c_str(), argv);
  std::perror(("error: cannot run " + path).c_str());
  std::fputs("  = hag and hag-main must be in one folder\n", stderr);
  return unavailable_status;
}

}  // namespace
}  // namespace hag::cli::shell

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): only lack of memory throws.
  const std::optional<int> status = hag::cli::shell::pass_to_daemon({argv + 1, argv + argc});
  return status ? *status : hag::cli::shell::become_main_program(argv);
}
