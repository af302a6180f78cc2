// How a command reaches the daemon of its session. The front program uses this too, so it needs only the
// standard library.
#pragma once

#include <sys/un.h>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/platform/descriptor.hpp"

namespace hag::cli::shell {

using Words = std::vector<std::string>;

// A request is these fields, then the words of the command, then the environment.
enum RequestField : size_t {
  version_field,
  folder_field,
  terminals_field,
  word_count_field,
  first_word_field
};
inline constexpr std::string_view wire_version = "2";

// A busy daemon touches its socket's file this often. That tells callers, those who await their turn too,
// that it has not been stopped.
inline constexpr int heartbeat_ms = 500;

// A reply is several messages of a kind and a text. The first is `taken`, and the last `status`.
namespace part {
inline constexpr std::string_view taken = "taken";
inline constexpr std::string_view output = "output";
inline constexpr std::string_view error = "error";
inline constexpr std::string_view status = "status";
}  // namespace part

// What --session says, else HAG_SESSION, else "default".
std::string session_named_in(std::span<const std::string> words);
bool is_session_name(std::string_view name);

// The folder that holds this user's sockets.
std::string socket_folder_path();
// Not open unless it exists, is ours, and is closed to everyone else.
platform::Descriptor open_socket_folder();

std::string socket_file(const std::string& session);
// Goes through the open folder, so it is short however long the folder's path is.
sockaddr_un socket_address(const platform::Descriptor& folder, const std::string& session);
// Not open if nobody listens there.
platform::Descriptor connect_to(const sockaddr_un& address);

bool send_message(const platform::Descriptor& socket, std::span<const std::string_view> fields);
std::optional<Words> receive_message(const platform::Descriptor& socket);

// Has the daemon run a command, prints what it says, and gives the exit status. Gives nothing if the daemon
// ended without taking the command, which may then be sent again. Gives up on one that shows no sign of life.
std::optional<int> relay(const platform::Descriptor& daemon, std::span<const std::string> words);

}  // namespace hag::cli::shell
