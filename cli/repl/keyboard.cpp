#include "cli/repl/keyboard.hpp"

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <deque>

#include "interpreter/report/terminal.hpp"

namespace hag::cli::repl {
namespace {

std::atomic<const Cancellation*> under_way = nullptr;

// None is ever freed, since a handler on another thread may still have it.
void renew_under_way(const Cancellation& outer) {
  static auto* const made = new std::deque<Cancellation>();
  under_way = &made->emplace_back(outer.child());
}

extern "C" void on_ctrl_c(int /*number*/) {
  under_way.load()->cancel();
}

}  // namespace

// Any thread may get a signal, so none can be relied on to end a blocked read.
std::optional<char> read_byte(const Cancellation& cancellation) {
  constexpr int slice_ms = 50;
  while (!cancellation.is_cancelled()) {
    pollfd input{STDIN_FILENO, POLLIN, 0};
    if (::poll(&input, 1, slice_ms) <= 0) continue;
    char byte = 0;
    const ssize_t count = ::read(STDIN_FILENO, &byte, 1);
    if (count == 1) return byte;
    if (count == 0 || (errno != EINTR && errno != EAGAIN)) break;
  }
  return std::nullopt;
}

std::optional<std::string> read_plain_line(const Cancellation& cancellation) {
  std::string line;
  std::optional<char> byte;
  while (line.size() <= max_entry_bytes && (byte = read_byte(cancellation)) && *byte != '\n') line += *byte;
  if (cancellation.is_cancelled() || (!byte && line.empty())) return std::nullopt;
  if (line.ends_with('\r')) line.pop_back();
  return line;
}

std::optional<std::string> read_hidden_line(const std::string& question, const Cancellation& cancellation) {
  termios usual{};
  if (::tcgetattr(STDIN_FILENO, &usual) != 0) return std::nullopt;
  termios silent = usual;
  silent.c_lflag &= ~static_cast<tcflag_t>(ECHO);
  // Lines that were pasted ahead must not be taken for the answer.
  ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &silent);
  interpreter::write_error_output(question);
  std::optional<std::string> line = read_plain_line(cancellation);
  ::tcsetattr(STDIN_FILENO, TCSANOW, &usual);
  interpreter::write_error_output("\n");
  return line;
}

CtrlC::CtrlC(Cancellation outer) : outer_(std::move(outer)) {
  renew_under_way(outer_);
  struct sigaction action = {};
  action.sa_handler = on_ctrl_c;
  sigaction(SIGINT, &action, &before_);
}

CtrlC::~CtrlC() {
  sigaction(SIGINT, &before_, nullptr);
}

const Cancellation& CtrlC::fresh() const {
  if (under_way.load()->is_cancelled()) renew_under_way(outer_);
  return *under_way.load();
}

}  // namespace hag::cli::repl
