// A child process that speaks over pipes, and that ends with everything it started.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/net/channel.hpp"

namespace hag::net {

struct Command {
  std::string program;  // A path, or a name on PATH.
  std::vector<std::string> arguments;
  std::optional<std::vector<std::string>> environment;  // NAME=VALUE; ours if absent.
  std::string working_folder;                           // Ours if empty.
  int reads_from = 0;                                   // The child's descriptor for our messages.
  int writes_to = 1;                                    // The child's descriptor for its own.
  char delimiter = '\n';                                // What ends a message.
};

// The full path of an executable, given as a path or as a name on PATH.
std::optional<std::string> find_program(const std::string& name);

// The child leads a process group of its own, which the destructor kills.
class Process : public Channel {
 public:
  static Result<std::unique_ptr<Process>> start(const Command& command);

  virtual int id() const = 0;

  // Sends a signal to the child and all that it started.
  virtual void signal(int number) = 0;

  // Waits for the child to end, and says how it did ("exited with status 1"), or nothing if it has not.
  virtual std::optional<std::string> wait(Duration at_most) = 0;

  // The last lines of its standard error.
  virtual std::string last_words() = 0;
};

}  // namespace hag::net
