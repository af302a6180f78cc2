#include "interpreter/report/terminal.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdio>
#include <mutex>

#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"

namespace hag::interpreter {
namespace {

class StatusLines {
 public:
  static StatusLines& get() {
    static StatusLines lines;
    return lines;
  }

  // Takes the lines away while `write` runs.
  void around(const auto& write) {
    const std::lock_guard lock(mutex_);
    put(erasure());
    write();
    put(drawing());
  }

  void replace(std::vector<std::string> lines) {
    const std::lock_guard lock(mutex_);
    const std::string erased = erasure();
    lines_ = std::move(lines);
    winsize size{};
    // Lines that have scrolled away cannot be erased.
    if (::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && lines_.size() >= size.ws_row)
      lines_.erase(lines_.begin(), lines_.end() - (size.ws_row - 1));
    put(erased + drawing());
  }

  static void put(std::string_view text) {
    static_cast<void>(std::fwrite(text.data(), 1, text.size(), stderr));
  }

 private:
  std::string erasure() const { return lines_.empty() ? "" : fmt::format("\r\x1b[{}A\x1b[J", lines_.size()); }
  // With wrapping off, each takes one row however long it is.
  std::string drawing() const {
    return lines_.empty() ? "" : fmt::format("\x1b[?7l{}\x1b[?7h\n", fmt::join(lines_, "\n"));
  }

  std::mutex mutex_;
  std::vector<std::string> lines_;
};

// The runner of GitHub Actions obeys a line that starts with "::", and "##[" anywhere. A space of no width
// keeps the look of such text.
std::string without_workflow_commands(std::string_view given) {
  std::string text(given);
  if (!is_on_github_actions()) return text;
  static const RE2 command(R"((?m)((?:^|\r)[\s\v\x{85}\pZ]*:)(:)|(##)(\[))");
  RE2::GlobalReplace(&text, command, "\\1\\3\u200B\\2\\4");
  return text;
}

}  // namespace

bool is_live_terminal() {
  return ::isatty(STDERR_FILENO) != 0 && environment_variable("TERM") != "dumb";
}

bool wants_colour() {
  return is_live_terminal() && environment_variable("NO_COLOR").empty();
}

std::string painted(bool colour, std::string_view style, const std::string& text) {
  return colour ? fmt::format("\x1b[{}m{}\x1b[0m", style, text) : text;
}

bool is_on_github_actions() {
  static const bool is_there = environment_variable("GITHUB_ACTIONS") == "true";
  return is_there;
}

void write_error_output(std::string_view text) {
  if (text.empty()) return;
  StatusLines::get().around([&] { StatusLines::put(without_workflow_commands(text)); });
}

Result<void> write_output_line(std::string_view line, const Cancellation& cancellation) {
  return write_output(without_workflow_commands(line) + '\n', cancellation);
}

std::string inert_json(std::string json) {
  if (!is_on_github_actions()) return json;
  static const RE2 command(R"(##\[)");
  RE2::GlobalReplace(&json, command, R"(##\\u005b)");
  return json;
}

Result<void> write_output(std::string_view bytes, const Cancellation& cancellation) {
  const auto write_all = [&]() -> Result<void> {
    for (size_t done = 0; done < bytes.size();) {
      if (cancellation.is_cancelled()) return interrupted();
      const ssize_t count = ::write(STDOUT_FILENO, bytes.data() + done, bytes.size() - done);
      if (count < 0 && errno != EINTR) {
        return failure("cannot write to standard output: " + std::generic_category().message(errno));
      }
      done += static_cast<size_t>(std::max<ssize_t>(count, 0));
    }
    return {};
  };
  // A pipe may block, and must not hold up standard error.
  static const bool is_terminal = ::isatty(STDOUT_FILENO) != 0;
  if (!is_terminal) return write_all();
  Result<void> written;
  StatusLines::get().around([&] { written = write_all(); });
  return written;
}

void show_status(std::vector<std::string> lines) {
  StatusLines::get().replace(std::move(lines));
}

}  // namespace hag::interpreter
