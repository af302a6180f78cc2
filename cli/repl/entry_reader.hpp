// Gathers lines into entries: a statement with all the lines that belong to it, or a `:command`.
#pragma once

#include "cli/repl/keyboard.hpp"
#include "cli/repl/line_editor.hpp"

namespace hag::cli::repl {

class EntryReader {
 public:
  EntryReader(Cancellation interruption, Completer completer);

  bool is_terminal() const { return editor_.has_value(); }
  // What Ctrl-C cancels next. It is a new one after each time.
  const Cancellation& cancellation() const { return ctrl_c_ ? ctrl_c_->fresh() : interruption_; }

  // Nothing at the end of the input. Ctrl-C gives an empty entry.
  Result<std::optional<std::string>> read(const std::vector<std::string>& recallable);
  // Empty if the user gives no answer.
  std::string read_hidden(const std::string& question) const;

 private:
  std::optional<std::string> next_line(bool is_first, const Cancellation& stop);
  bool is_else_next(std::string& entry);

  Cancellation interruption_;
  std::optional<CtrlC> ctrl_c_;
  std::optional<LineEditor> editor_;
  std::optional<std::string> looked_at_;  // A line that was read ahead.
};

}  // namespace hag::cli::repl
