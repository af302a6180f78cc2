#include "cli/shell/daemon.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>

#include <atomic>
#include <charconv>
#include <condition_variable>
#include <thread>

#include "cli/session/live_session.hpp"
#include "cli/session/words.hpp"
#include "grammar/diagnostic.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/platform/platform.hpp"

namespace hag::cli::shell {
namespace {

constexpr int glance_ms = 250;

struct Request {
  std::string folder;
  bool output_is_terminal = false;
  bool error_is_terminal = false;
  Words words;
  Words environment;
};

Result<Request> request_in(const Words& fields) {
  size_t count = 0;
  if (fields.size() >= first_word_field) {
    const std::string& digits = fields[word_count_field];
    std::from_chars(digits.data(), digits.data() + digits.size(), count);
  }
  if (count == 0 || count > fields.size() - first_word_field || fields[version_field] != wire_version) {
    return unavailable("this session was started by another version of hag",
                       {fmt::format("end it with: kill {}", ::getpid())});
  }
  const auto words = fields.begin() + first_word_field;
  const auto environment = words + static_cast<std::ptrdiff_t>(count);
  return Request{fields[folder_field],
                 fields[terminals_field].starts_with('y'),
                 fields[terminals_field].ends_with('y'),
                 {words, environment},
                 {environment, fields.end()}};
}

bool tell(const platform::Descriptor& caller, std::string_view kind, std::string_view text) {
  return send_message(caller, std::array{kind, text});
}

// Cancels a verb whose caller has gone, as after Ctrl-C.
class HangUpWatch {
 public:
  HangUpWatch(const platform::Descriptor& caller, const Cancellation& stop)
      : socket_(caller.number()), thread_([this, stop] {
          while (!stop.is_cancelled() && !platform::await_hang_up(socket_, glance_ms)) continue;
          gone_.cancel();
        }) {}
  HangUpWatch(const HangUpWatch&) = delete;
  HangUpWatch& operator=(const HangUpWatch&) = delete;
  ~HangUpWatch() {
    ::shutdown(socket_, SHUT_RD);
    thread_.join();
  }

  const Cancellation& gone() const { return gone_; }

 private:
  int socket_;
  Cancellation gone_;
  std::thread thread_;
};

// Touches the socket's file while the daemon is busy; see heartbeat_ms.
class Heartbeat {
 public:
  explicit Heartbeat(std::string path)
      : thread_([this, path = std::move(path)](const std::stop_token& stop) {
          std::mutex mutex;
          std::unique_lock lock(mutex);
          std::condition_variable_any never;
          while (!stop.stop_requested()) {
            never.wait_for(lock, stop, Duration(heartbeat_ms), [] { return false; });
            if (is_busy_) ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
          }
        }) {}

  void set_busy(bool is_busy) { is_busy_ = is_busy; }

 private:
  std::atomic<bool> is_busy_ = false;
  std::jthread thread_;
};

class Daemon {
 public:
  Daemon(const std::string& name, const Cancellation& stop)
      : address_(socket_address(folder_, name)), stop_(stop), session_(name, stop) {}

  void run() {
    for (Clock::time_point last_verb = Clock::now(); !stop_.is_cancelled() && has_its_socket();) {
      pollfd watched = {.fd = STDIN_FILENO, .events = POLLIN};
      if (::poll(&watched, 1, glance_ms) > 0) {
        heartbeat_.set_busy(true);
        serve(platform::accept_from(STDIN_FILENO));
        heartbeat_.set_busy(false);
        last_verb = Clock::now();
      } else if (!session_.is_running() || elapsed_since(last_verb) > session_.idle_limit()) {
        break;
      }
    }
    heartbeat_.set_busy(true);
    withdraw();
  }

 private:
  // Something else may have taken its place.
  bool has_its_socket() {
    struct stat found = {};
    if (::stat(address_.sun_path, &found) != 0) return false;
    if (socket_id_ == 0) socket_id_ = found.st_ino;
    return found.st_ino == socket_id_;
  }

  // The browser goes first, since the next daemon may want its profile.
  void withdraw() {
    session_.close();
    ::flock(folder_.number(), LOCK_EX);
    if (has_its_socket()) ::unlink(address_.sun_path);
    ::flock(folder_.number(), LOCK_UN);
  }

  void serve(const platform::Descriptor& caller) {
    constexpr timeval patience = {.tv_sec = 10};
    if (!platform::is_peer_our_user(caller.number())) return;
    for (const int option : {SO_RCVTIMEO, SO_SNDTIMEO})
      ::setsockopt(caller.number(), SOL_SOCKET, option, &patience, sizeof patience);
    const std::optional<Words> fields = receive_message(caller);
    // A caller who gave up while waiting for a turn gets nothing done.
    if (!fields || !tell(caller, part::taken, "")) return;

    const HangUpWatch watch(caller, stop_);
    const Result<Request> request = request_in(*fields);
    const Result<Answer> answer =
        request.and_then([&](const Request& one) { return obey(one, caller, watch.gone()); });
    if (!session_.is_running()) withdraw();
    reply(caller, request.value_or(Request()), answer);
  }

  Result<Answer> obey(const Request& request, const platform::Descriptor& caller, const Cancellation& gone) {
    Line line = HAG_TRY(read_line(request.words));
    if (!line.help.empty()) return Answer{line.help.substr(0, line.help.size() - 1)};
    if (::access(request.folder.c_str(), X_OK) != 0 && line.verb->needs != Needs::nothing)
      return usage_error("cannot enter the current folder: " + platform::system_message());
    adopt_working_folder(request.folder);
    // So that a key or a secret that is exported later is seen.
    adopt_environment(request.environment);
    line.arguments.interruption = gone;
    return session_.run(*line.verb, line.arguments, [&](const std::string& text) {
      tell(caller, part::error, grammar::printable(text) + "\n");
    });
  }

  static void reply(const platform::Descriptor& caller, const Request& request,
                    const Result<Answer>& answer) {
    const auto print = [&](const std::string& text) {
      // A page's text must not command a terminal.
      tell(caller, part::output, request.output_is_terminal ? grammar::printable(text) : text);
    };
    if (asks_for_json(request.words)) {
      print(as_json(answer.map([](const Answer& one) { return Value(one.data); })));
    } else if (!answer) {
      const bool colour = request.error_is_terminal && environment_variable("NO_COLOR").empty();
      tell(caller, part::error,
           grammar::render({.message = answer.error().message, .hints = answer.error().hints}, colour));
    } else if (answer->text) {
      print(*answer->text + "\n");
    }
    tell(caller, part::status, std::to_string(answer ? 0 : answer.error().exit_status()));
  }

  platform::Descriptor folder_ = open_socket_folder();
  sockaddr_un address_;
  Heartbeat heartbeat_{address_.sun_path};
  ino_t socket_id_ = 0;
  Cancellation stop_;
  LiveSession session_;
};

}  // namespace

int run_daemon(const std::string& session, const Cancellation& stop) {
  Daemon(session, stop).run();
  return 0;
}

std::string as_json(const Result<Value>& outcome) {
  Value::Object fields = {{"success", outcome.has_value()},
                          {"data", outcome.value_or(Value())},
                          {"error", outcome ? Value() : Value(outcome.error().message)}};
  if (!outcome)
    fields.emplace_back("hints", Value::List(outcome.error().hints.begin(), outcome.error().hints.end()));
  return dump_value(fields) + "\n";
}

}  // namespace hag::cli::shell
