#include "cli/shell/client.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include "cli/scripts/scripts.hpp"
#include "cli/session/words.hpp"
#include "cli/shell/daemon.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::cli::shell {
namespace {

// A daemon with no browser ends after one verb, and those who were waiting for it start another.
constexpr int most_daemons_tried = 100;

Result<platform::Descriptor> private_folder() {
  const std::string path = socket_folder_path();
  if (::mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) {
    return unavailable(fmt::format("cannot make {}: {}", path, platform::system_message()),
                       {"set TMPDIR to a folder that you can write in"});
  }
  if (platform::Descriptor folder = open_socket_folder(); folder.is_open()) return folder;
  return unavailable(path + " is not a folder that only you can open",
                     {"remove it, or set TMPDIR to another folder"});
}

// It shares no terminal and no pipe with us, and its command line has nothing that was typed.
Result<void> spawn_daemon(const platform::Descriptor& listener, std::string session) {
  std::string program = platform::own_program();
  std::string flag(daemon_flag);
  const std::array<char*, 4> arguments = {program.data(), flag.data(), session.data(), nullptr};

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, listener.number(), STDIN_FILENO);
  for (const int output : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_addopen(&actions, output, "/dev/null", O_WRONLY, 0);
  platform::add_close_from(actions, STDERR_FILENO + 1);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  platform::set_new_session(attributes);
  const int problem =
      ::posix_spawn(nullptr, program.c_str(), &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (problem != 0)
    return unavailable("cannot start the session's daemon: " + platform::system_message(problem));
  return {};
}

// The socket listens before the daemon exists, so nobody has to wait for it to be ready.
Result<platform::Descriptor> reach_daemon(const std::string& session) {
  const platform::Descriptor folder = HAG_TRY(private_folder());
  const sockaddr_un address = socket_address(folder, session);
  // Of several who come at once, one starts the daemon and the others then find it.
  ::flock(folder.number(), LOCK_EX);
  if (platform::Descriptor running = connect_to(address); running.is_open()) return running;

  ::unlink(address.sun_path);
  const platform::Descriptor listener = platform::stream_socket(AF_UNIX, platform::Blocking::yes);
  if (::bind(listener.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::chmod(address.sun_path, S_IRUSR | S_IWUSR) != 0 || ::listen(listener.number(), SOMAXCONN) != 0) {
    return unavailable(fmt::format("cannot listen at {}/{}: {}", socket_folder_path(), socket_file(session),
                                   platform::system_message()));
  }
  platform::Descriptor connection = connect_to(address);
  HAG_TRY(spawn_daemon(listener, session));
  return connection;
}

Result<int> have_done(const Words& words) {
  if (const Line line = HAG_TRY(read_line(words)); !line.help.empty()) {
    fmt::print("{}", line.help);
    return 0;
  }
  for (int tried = 0; tried < most_daemons_tried; ++tried) {
    const platform::Descriptor daemon = HAG_TRY(reach_daemon(session_named_in(words)));
    if (const std::optional<int> status = relay(daemon, words)) return *status;
  }
  return unavailable("the session's daemon ends as soon as it starts");
}

}  // namespace

int send_to_session(const Words& words) {
  const Result<int> status = have_done(words);
  if (status) return *status;
  if (!asks_for_json(words)) return report(status.error());
  fmt::print("{}", as_json(tl::unexpected(status.error())));
  return status.error().exit_status();
}

}  // namespace hag::cli::shell
