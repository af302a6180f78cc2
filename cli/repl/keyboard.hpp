// Standard input with no buffer, so that what one prompt leaves is there for the next.
#pragma once

#include <csignal>
#include <hag/cancellation.hpp>
#include <optional>
#include <string>

namespace hag::cli::repl {

inline constexpr size_t max_entry_bytes = size_t{1} << 20;

// Each gives nothing at the end of the input, or once cancelled.

std::optional<char> read_byte(const Cancellation& cancellation);
// Without its ending. Stops early in a line that is longer than an entry may be.
std::optional<std::string> read_plain_line(const Cancellation& cancellation);
// From a terminal, which does not show it.
std::optional<std::string> read_hidden_line(const std::string& question, const Cancellation& cancellation);

// While it lasts, Ctrl-C cancels what is under way, and not the whole program.
class CtrlC {
 public:
  explicit CtrlC(Cancellation outer);
  CtrlC(const CtrlC&) = delete;
  CtrlC& operator=(const CtrlC&) = delete;
  ~CtrlC();

  // What the next Ctrl-C cancels.
  const Cancellation& fresh() const;

 private:
  Cancellation outer_;
  struct sigaction before_ = {};
};

}  // namespace hag::cli::repl
