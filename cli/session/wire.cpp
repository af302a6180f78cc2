#include "cli/session/wire.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdint>
#include <cstdlib>
#include <cstring>

#include "runtime/platform/platform.hpp"

namespace hag::cli::shell {
namespace {

using Length = std::uint32_t;
constexpr Length longest_message = Length{1} << 30;
constexpr size_t longest_session_name = 64;

constexpr int failed_status = 1;
constexpr int unavailable_status = 3;
constexpr int interrupted_status = 130;

std::string variable_or(const char* name, const char* fallback) {
  const char* value = std::getenv(name);
  return value != nullptr && *value != '\0' ? value : fallback;
}

void append_length(std::string& bytes, size_t length) {
  const auto narrow = static_cast<Length>(length);
  bytes.append(reinterpret_cast<const char*>(&narrow), sizeof narrow);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = ::write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(static_cast<size_t>(count));
  }
  return true;
}

bool read_all(int descriptor, void* into, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t count = ::read(descriptor, static_cast<char*>(into) + done, size - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    if (count > 0) done += static_cast<size_t>(count);
  }
  return true;
}

// The daemon sees the socket close, and stops the verb.
extern "C" void leave_at_once(int /*number*/) {
  ::_exit(interrupted_status);
}

bool send_request(const platform::Descriptor& daemon, std::span<const std::string> words) {
  std::array<char, PATH_MAX> folder{};
  const std::string terminals = {::isatty(STDOUT_FILENO) != 0 ? 'y' : 'n',
                                 ::isatty(STDERR_FILENO) != 0 ? 'y' : 'n'};
  const std::string count = std::to_string(words.size());
  std::vector<std::string_view> fields = {
      wire_version, ::getcwd(folder.data(), folder.size()) != nullptr ? folder.data() : "", terminals, count};
  fields.insert(fields.end(), words.begin(), words.end());
  for (char** entry = environ; *entry != nullptr; ++entry) fields.emplace_back(*entry);
  return send_message(daemon, fields);
}

// Waits for the daemon to say something, and is false if it misses too many heartbeats first.
bool await_daemon(const platform::Descriptor& daemon, const std::string& socket_path) {
  constexpr int most_missed = 10;
  pollfd watched = {.fd = daemon.number(), .events = POLLIN};
  timespec last = {};
  for (int missed = 0; missed < most_missed;) {
    if (::poll(&watched, 1, heartbeat_ms) > 0) return true;
    struct stat found = {};
    ::stat(socket_path.c_str(), &found);
    missed = found.st_mtim.tv_sec == last.tv_sec && found.st_mtim.tv_nsec == last.tv_nsec ? missed + 1 : 0;
    last = found.st_mtim;
  }
  write_all(STDERR_FILENO,
            "error: the session's daemon does not answer\n  = if it was stopped, resume it; to start a new "
            "session, remove " +
                socket_path + "\n");
  return false;
}

}  // namespace

std::string session_named_in(std::span<const std::string> words) {
  constexpr std::string_view joined = "--session=";
  std::string name = variable_or("HAG_SESSION", "default");
  for (size_t at = 0; at < words.size() && words[at] != "--"; ++at) {
    if (words[at].starts_with(joined)) name = words[at].substr(joined.size());
    if (words[at] == "--session" && at + 1 < words.size()) name = words[++at];
  }
  return name;
}

bool is_session_name(std::string_view name) {
  const auto fits = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '-' || c == '_' || c == '.';
  };
  return !name.empty() && name.size() <= longest_session_name && std::ranges::all_of(name, fits);
}

std::string socket_folder_path() {
  return variable_or("TMPDIR", "/tmp") + "/hag-sessions-" + std::to_string(::geteuid());
}

platform::Descriptor open_socket_folder() {
  platform::Descriptor folder(
      ::open(socket_folder_path().c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  struct stat found = {};
  const bool is_private = ::fstat(folder.number(), &found) == 0 && found.st_uid == ::geteuid() &&
                          (found.st_mode & (S_IRWXG | S_IRWXO)) == 0;
  return is_private ? std::move(folder) : platform::Descriptor();
}

std::string socket_file(const std::string& session) {
  return session + ".sock";
}

sockaddr_un socket_address(const platform::Descriptor& folder, const std::string& session) {
  sockaddr_un address = {.sun_family = AF_UNIX};
  const std::string path = platform::short_path_to(folder) + "/" + socket_file(session);
  path.copy(address.sun_path, sizeof address.sun_path - 1);
  return address;
}

platform::Descriptor connect_to(const sockaddr_un& address) {
  platform::Descriptor socket = platform::stream_socket(AF_UNIX, platform::Blocking::yes);
  const bool is_connected =
      ::connect(socket.number(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
  return is_connected ? std::move(socket) : platform::Descriptor();
}

// Its length, then each field after its own.
bool send_message(const platform::Descriptor& socket, std::span<const std::string_view> fields) {
  size_t size = 0;
  for (const std::string_view field : fields) size += sizeof(Length) + field.size();
  if (size > longest_message) return false;
  std::string bytes;
  bytes.reserve(sizeof(Length) + size);
  append_length(bytes, size);
  for (const std::string_view field : fields) {
    append_length(bytes, field.size());
    bytes += field;
  }
  return write_all(socket.number(), bytes);
}

std::optional<Words> receive_message(const platform::Descriptor& socket) {
  Length length = 0;
  if (!read_all(socket.number(), &length, sizeof length) || length > longest_message) return std::nullopt;
  std::string bytes(length, '\0');
  if (!read_all(socket.number(), bytes.data(), bytes.size())) return std::nullopt;
  Words fields;
  for (std::string_view rest = bytes; !rest.empty(); rest.remove_prefix(length)) {
    if (rest.size() < sizeof length) return std::nullopt;
    std::memcpy(&length, rest.data(), sizeof length);
    rest.remove_prefix(sizeof length);
    if (length > rest.size()) return std::nullopt;
    fields.emplace_back(rest.substr(0, length));
  }
  return fields;
}

std::optional<int> relay(const platform::Descriptor& daemon, std::span<const std::string> words) {
  std::signal(SIGINT, leave_at_once);
  std::signal(SIGPIPE, SIG_IGN);
  const std::string socket_path = socket_folder_path() + "/" + socket_file(session_named_in(words));
  if (!send_request(daemon, words)) return std::nullopt;
  if (!await_daemon(daemon, socket_path)) return unavailable_status;
  if (!receive_message(daemon)) return std::nullopt;
  for (bool is_written = true; await_daemon(daemon, socket_path);) {
    const std::optional<Words> message = receive_message(daemon);
    if (!message || message->size() != 2) {
      write_all(STDERR_FILENO, "error: the session's daemon ended during the command\n");
      break;
    }
    const std::string& kind = message->front();
    const std::string& text = message->back();
    if (kind == part::output) is_written = write_all(STDOUT_FILENO, text);
    if (kind == part::error) write_all(STDERR_FILENO, text);
    if (kind != part::status) continue;
    if (!is_written) write_all(STDERR_FILENO, "error: cannot write to standard output\n");
    return std::max(static_cast<int>(std::strtol(text.c_str(), nullptr, 10)), is_written ? 0 : failed_status);
  }
  return unavailable_status;
}

}  // namespace hag::cli::shell
