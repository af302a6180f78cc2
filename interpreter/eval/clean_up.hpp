// What `clean up` and `finally` need: the blocks that are due, their time, and the outcome of both.
#pragma once

#include <functional>
#include <optional>

#include "interpreter/eval/errors.hpp"

namespace hag::interpreter {

// A `clean up` that has been reached.
struct DueCleanUp {
  const grammar::Block* block;
  grammar::Span head;
  Scene scene;
  std::string context;                    // Empty for the test's own.
  std::map<std::string, Value> sessions;  // That context's, when it was reached.
};

// What a file's top level leaves for the time after its last test. Holds live credentials.
struct Leftovers {
  std::vector<DueCleanUp> clean_ups;
  std::map<std::string, Value> sessions;  // The cookies and storage of its contexts, by name.
};

// How a host lets clean-up go on after the work before it has been stopped.
struct CleanUpTerms {
  Cancellation overtime;
  std::optional<Duration> limit;
  // Makes it the host's cancellation.
  std::function<void(const Cancellation&)> use;
  // Told of an error that nothing will catch, before a `finally` changes the page. May be empty.
  std::function<void(const Error&)> on_failure;
};

// The first error stands, and tells of the clean-up's. A skip gives way to it.
Result<void> with_clean_up(Result<void> outcome, Result<void> clean_up);

Error clean_up_in_session();

}  // namespace hag::interpreter
