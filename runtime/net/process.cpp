#include "runtime/net/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>

#include "runtime/core/environment.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/net/outbox.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::net {
namespace {

constexpr size_t kept_log_bytes = 4096;
constexpr int kept_log_lines = 12;

struct Link {
  platform::Descriptor ours;
  platform::Descriptor theirs;
};

// Lifts the child's end above the numbers that it will be copied to, so that no copy overwrites another's
// source.
Result<Link> link_from(int status, const std::array<int, 2>& ends, int lowest) {
  if (status != 0) return unavailable("cannot make a pipe: " + platform::system_message());
  const platform::Descriptor low(ends[1]);
  Link link{platform::Descriptor(ends[0]), platform::Descriptor(fcntl(ends[1], F_DUPFD_CLOEXEC, lowest))};
  if (!link.theirs.is_open()) return unavailable("cannot make a pipe: " + platform::system_message());
  return link;
}

// Messages go by socket pairs, as Node's do: unlike pipes, those can be shut down, and need raise no SIGPIPE.
Result<Link> message_link(int lowest) {
  std::array<int, 2> ends{};
  return link_from(platform::make_socket_pair(ends), ends, lowest);
}

// A true pipe, since shell scripts open /dev/stderr, which a socket does not allow.
Result<Link> log_link(int lowest) {
  std::array<int, 2> ends{};
  return link_from(platform::make_pipe(ends), ends, lowest);
}

// Reads a child's standard error, lest it fill up, and keeps the end.
class LogTail {
 public:
  LogTail(platform::Descriptor log, Link alarm) : log_(std::move(log)), alarm_(std::move(alarm)) {
    fcntl(log_.number(), F_SETFL, O_NONBLOCK);
    reader_ = std::thread([this] { follow_log(); });
  }
  LogTail(const LogTail&) = delete;
  LogTail& operator=(const LogTail&) = delete;
  ~LogTail() {
    shutdown(alarm_.theirs.number(), SHUT_RDWR);
    reader_.join();
  }

  std::string last_lines() {
    read_waiting();
    const std::lock_guard lock(mutex_);
    std::string_view tail = text_;
    tail = tail.substr(0, tail.find_last_not_of(" \t\r\n") + 1);
    size_t start = tail.size();
    for (int lines = 0; start > 0 && (tail[start - 1] != '\n' || ++lines < kept_log_lines);) --start;
    return std::string(tail.substr(start));
  }

 private:
  void follow_log() {
    std::array<pollfd, 2> watched{
        {{.fd = log_.number(), .events = POLLIN}, {.fd = alarm_.ours.number(), .events = POLLIN}}};
    while (read_waiting() && watched[1].revents == 0) poll(watched.data(), watched.size(), -1);
  }

  // False at the end of the log.
  bool read_waiting() {
    const std::lock_guard lock(mutex_);
    const ssize_t count = ::read(log_.number(), buffer_.data(), buffer_.size());
    if (count > 0) text_.append(buffer_.data(), count);
    if (text_.size() > kept_log_bytes) {
      // Cuts between words, since half a secret would not be masked.
      text_.erase(0, text_.find_first_of(" \t\n", text_.size() - kept_log_bytes));
    }
    return count != 0;
  }

  platform::Descriptor log_;
  Link alarm_;
  std::mutex mutex_;
  std::vector<char> buffer_ = std::vector<char>(size_t{64} << 10);  // As much as a pipe holds.
  std::string text_;
  std::thread reader_;
};

class Child final : public Process {
 public:
  Child(pid_t id, char delimiter, platform::Descriptor to_child, platform::Descriptor from_child,
        platform::Descriptor log, Link alarm)
      : id_(id),
        delimiter_(delimiter),
        to_child_(std::move(to_child)),
        from_child_(std::move(from_child)),
        log_(std::move(log), std::move(alarm)),
        reaper_([this] { await_end(); }) {}
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() override {
    kill(-id_, SIGKILL);
    kill(id_, SIGKILL);  // In case it has left its group.
    reaper_.join();
    waitpid(id_, nullptr, 0);
  }

  Result<void> send(std::string message) override {
    message += delimiter_;
    if (!outbox_.send(std::move(message))) return unavailable("the process is no longer listening");
    return {};
  }

  Result<std::string> receive() override {
    std::string message;
    for (;;) {
      const size_t end = unread_.find(delimiter_);
      message += unread_.substr(0, end);
      if (message.size() > max_message_bytes) {
        close();
        return tl::unexpected(Error{
            .kind = ErrorKind::unavailable,
            .message = fmt::format("the process sent a message of over {} MiB", max_message_bytes >> 20),
            .code = ErrorCode::too_large});
      }
      if (end != std::string_view::npos) {
        unread_.remove_prefix(end + 1);
        return message;
      }
      unread_ = {buffer_.data(), read_some()};
      if (unread_.empty()) return unavailable("the process has closed its output");
    }
  }

  void close() override {
    outbox_.close();
    stop_reading();
  }

  int id() const override { return id_; }

  void signal(int number) override { kill(-id_, number); }

  std::optional<std::string> wait(Duration at_most) override {
    std::unique_lock lock(mutex_);
    ended_.wait_for(lock, at_most, [this] { return ending_.has_value(); });
    return ending_;
  }

  std::string last_words() override { return log_.last_lines(); }

 private:
  // One blocking call with no poll, since this is on the way of every reply from the browser.
  size_t read_some() {
    ssize_t count = -1;
    do {
      count = recv(from_child_.number(), buffer_.data(), buffer_.size(), 0);
    } while (count < 0 && errno == EINTR);
    return count < 0 ? 0 : count;
  }

  void stop_reading() { shutdown(from_child_.number(), SHUT_RDWR); }

  // Leaves the child unreaped, so that its number cannot pass to a stranger whom we would then signal.
  void await_end() {
    siginfo_t how{};
    while (waitid(P_PID, id_, &how, WEXITED | WNOWAIT) != 0 && errno == EINTR) continue;
    {
      const std::lock_guard lock(mutex_);
      const bool was_killed = how.si_code == CLD_KILLED || how.si_code == CLD_DUMPED;
      ending_ =
          fmt::format("{} {}", was_killed ? "was killed by signal" : "exited with status", how.si_status);
    }
    ended_.notify_all();
    // Its own children may hold the other ends open.
    to_child_.shut_down();
    stop_reading();
  }

  pid_t id_;
  char delimiter_;
  Socket to_child_;
  Outbox outbox_{to_child_};
  platform::Descriptor from_child_;
  std::vector<char> buffer_ = std::vector<char>(size_t{256} << 10);
  std::string_view unread_;
  LogTail log_;
  std::mutex mutex_;
  std::condition_variable ended_;
  std::optional<std::string> ending_;
  std::thread reaper_;
};

std::optional<std::string> executable_at(const std::filesystem::path& path) {
  std::error_code ignored;
  const std::filesystem::path file = absolute_path(path);
  if (!std::filesystem::is_regular_file(file, ignored) || access(file.c_str(), X_OK) != 0) return {};
  return file.string();
}

std::optional<std::string> find_on(std::string_view search_path, const std::string& name) {
  while (!search_path.empty()) {
    const std::string_view folder = search_path.substr(0, search_path.find(':'));
    search_path.remove_prefix(std::min(folder.size() + 1, search_path.size()));
    if (auto found = executable_at(std::filesystem::path(folder) / name)) return found;
  }
  return {};
}

// Looks where the child itself would: in its folder, or on its PATH.
std::optional<std::string> locate(const Command& command) {
  if (command.program.find('/') != std::string::npos) {
    return executable_at(std::filesystem::path(command.working_folder) / command.program);
  }
  for (const std::string& entry : command.environment.value_or(std::vector<std::string>())) {
    if (entry.starts_with("PATH=")) return find_on(entry.substr(std::strlen("PATH=")), command.program);
  }
  return find_program(command.program);
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

// `copies` gives, for each of the child's descriptors, the one of ours that it becomes, or -1.
Result<pid_t> spawn(const std::string& path, Command command, const std::vector<int>& copies) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int number = 0; number < std::ssize(copies); ++number) {
    if (copies[number] >= 0) {
      posix_spawn_file_actions_adddup2(&actions, copies[number], number);
    } else {
      posix_spawn_file_actions_addopen(&actions, number, "/dev/null", O_RDWR, 0);
    }
  }
  platform::add_close_from(actions, static_cast<int>(copies.size()));
  const std::string folder = in_working_folder(command.working_folder.empty() ? "." : command.working_folder);
  if (folder != ".") platform::add_change_folder(actions, folder);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);

  command.arguments.insert(command.arguments.begin(), path);
  Environment variables = command.environment ? *command.environment : current_environment();
  pid_t id = 0;
  const int code = posix_spawn(&id, path.c_str(), &actions, &attributes,
                               pointers_to(command.arguments).data(), pointers_to(variables).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (code == 0) return id;
  const std::string where = command.working_folder.empty() ? "" : " in " + command.working_folder;
  return unavailable(fmt::format("cannot run {}{}: {}", path, where, platform::system_message(code)));
}

}  // namespace

std::optional<std::string> find_program(const std::string& name) {
  return name.find('/') != std::string::npos ? executable_at(name)
                                             : find_on(environment_variable("PATH"), name);
}

Result<std::unique_ptr<Process>> Process::start(const Command& command) {
  const auto path = locate(command);
  if (!path) return unavailable(fmt::format("cannot find the program `{}`", command.program));

  const int count = std::max({command.reads_from, command.writes_to, STDERR_FILENO}) + 1;
  Link input = HAG_TRY(message_link(count));
  Link output = HAG_TRY(message_link(count));
  Link log = HAG_TRY(log_link(count));
  Link alarm = HAG_TRY(message_link(count));
  std::vector<int> copies(count, -1);
  copies[STDOUT_FILENO] = copies[STDERR_FILENO] = log.theirs.number();
  copies[command.reads_from] = input.theirs.number();
  copies[command.writes_to] = output.theirs.number();

  const pid_t id = HAG_TRY(spawn(*path, command, copies));
  return std::make_unique<Child>(id, command.delimiter, std::move(input.ours), std::move(output.ours),
                                 std::move(log.ours), std::move(alarm));
}

}  // namespace hag::net
