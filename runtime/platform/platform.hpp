// All that hag asks of the system beyond POSIX.1-2017. Another system needs only its own .cpp files here.
//
// No program that hag starts inherits these descriptors. Failure is told as POSIX tells it, with errno.
#pragma once

#include <spawn.h>

#include <array>
#include <map>
#include <string>

#include "runtime/platform/descriptor.hpp"

namespace hag::platform {

enum class Blocking { no, yes };

Descriptor stream_socket(int family, Blocking blocking);
Descriptor accept_from(int listener);
int make_socket_pair(std::array<int, 2>& ends);
int make_pipe(std::array<int, 2>& ends);

// These are for a connected local socket. Unread data does not count as hanging up.
bool is_peer_our_user(int socket);
bool await_hang_up(int socket, int milliseconds);

// A path to an open folder that is short enough for a socket's address, however long the folder's own is.
std::string short_path_to(const Descriptor& folder);

// Where this program's file is, or empty.
std::string own_program();
// A path that starts this very program again, even after an upgrade has replaced its file.
std::string running_program();

void add_close_from(posix_spawn_file_actions_t& actions, int lowest);
void add_change_folder(posix_spawn_file_actions_t& actions, const std::string& folder);
void set_new_session(posix_spawnattr_t& attributes);

// The id of every process, by its parent's.
std::multimap<int, int> processes_by_parent();
// Leaves out the pages of programs and libraries, which are shared. 0 for a process that has gone.
size_t private_bytes_of(int process);

}  // namespace hag::platform
