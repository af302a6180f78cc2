// Linux's calls. The small front program links this file too, so it needs no library and no streams.
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>

#include <climits>

#include "runtime/platform/platform.hpp"

namespace hag::platform {

Descriptor stream_socket(int family, Blocking blocking) {
  const int mode = blocking == Blocking::yes ? 0 : SOCK_NONBLOCK;
  return Descriptor(::socket(family, SOCK_STREAM | SOCK_CLOEXEC | mode, 0));
}

Descriptor accept_from(int listener) {
  return Descriptor(::accept4(listener, nullptr, nullptr, SOCK_CLOEXEC));
}

int make_socket_pair(std::array<int, 2>& ends) {
  return ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
}

int make_pipe(std::array<int, 2>& ends) {
  return ::pipe2(ends.data(), O_CLOEXEC);
}

bool is_peer_our_user(int socket) {
  ucred peer = {};
  socklen_t size = sizeof peer;
  return ::getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == ::geteuid();
}

bool await_hang_up(int socket, int milliseconds) {
  pollfd watched = {.fd = socket, .events = POLLRDHUP};
  return ::poll(&watched, 1, milliseconds) > 0;
}

std::string short_path_to(const Descriptor& folder) {
  return "/proc/self/fd/" + std::to_string(folder.number());
}

std::string own_program() {
  std::array<char, PATH_MAX> path{};
  return ::readlink(running_program().c_str(), path.data(), path.size() - 1) > 0 ? path.data() : "";
}

std::string running_program() {
  return "/proc/self/exe";
}

void add_close_from(posix_spawn_file_actions_t& actions, int lowest) {
  posix_spawn_file_actions_addclosefrom_np(&actions, lowest);
}

void add_change_folder(posix_spawn_file_actions_t& actions, const std::string& folder) {
  posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
}

void set_new_session(posix_spawnattr_t& attributes) {
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID);
}

}  // namespace hag::platform
