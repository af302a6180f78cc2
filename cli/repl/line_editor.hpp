// Reads a line from the terminal, with editing, recall and completion. Only its .cpp file sees libedit.
#pragma once

#include <functional>
#include <hag/cancellation.hpp>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace hag::cli::repl {

struct Completion {
  size_t from = 0;  // Each candidate would replace the line from this byte up to the cursor.
  std::vector<std::string> candidates;
};

// Is given the line up to the cursor.
using Completer = std::function<Completion(std::string_view before)>;

// It draws on standard error, and must stay on the thread that made it.
class LineEditor {
 public:
  explicit LineEditor(Completer completer);
  ~LineEditor();

  void heal(const std::vector<std::string>& entries);
  // Nothing after Ctrl-D, or once cancelled.
  std::optional<std::string> read(const std::string& prompt, const Cancellation& cancellation);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace hag::cli::repl
