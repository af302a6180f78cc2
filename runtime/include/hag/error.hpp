// Errors as values.
#pragma once

#include <memory>
#include <string>
#include <tl/expected.hpp>
#include <utility>
#include <vector>

namespace hag {

// Each kind's value is the exit status that it leads to.
enum class ErrorKind {
  failure = 1,      // Depends on the page or the data, so trying again may help.
  usage = 2,        // The script or the call is wrong.
  unavailable = 3,  // The browser, a model or a server could not be used.
  interrupted = 130,
};

// What went wrong, where hag has a use for knowing. Branch on this, and never on a message. Releases add
// codes.
enum class ErrorCode {
  other,

  // The browser.
  refused,       // It answered a command with an error.
  timed_out,     // No answer came in time.
  gone,          // The document, frame or tab is no longer there.
  not_ready,     // The page is not as the step needs it.
  no_element,    // Nothing on the page is the element that the step needs.
  enters_frame,  // The locator has to be followed into a frame.

  // A script.
  null_value,  // A null stood where it cannot be used.
  skipped,     // Not an error at all: the message is why the test does not go on.
  ends_run,    // Nothing may catch it, and no other test should start.

  // Data.
  bad_encoding,
  too_large,
};

// For the runtime's own use: where in a script an error arose.
struct ErrorOrigin;

struct Error {
  ErrorKind kind = ErrorKind::failure;
  std::string message;
  // What to do about it, a line each, such as `try: button "Delete" in row /Ada/`.
  std::vector<std::string> hints;
  ErrorCode code = ErrorCode::other;
  std::shared_ptr<const ErrorOrigin> origin = nullptr;

  int exit_status() const { return static_cast<int>(kind); }
};

template <class T>
using Result = tl::expected<T, Error>;

inline tl::unexpected<Error> failure(std::string message, std::vector<std::string> hints = {}) {
  return tl::unexpected(Error{ErrorKind::failure, std::move(message), std::move(hints)});
}

inline tl::unexpected<Error> failure(ErrorCode code, std::string message,
                                     std::vector<std::string> hints = {}) {
  return tl::unexpected(Error{ErrorKind::failure, std::move(message), std::move(hints), code});
}

inline tl::unexpected<Error> usage_error(std::string message, std::vector<std::string> hints = {}) {
  return tl::unexpected(Error{ErrorKind::usage, std::move(message), std::move(hints)});
}

inline tl::unexpected<Error> unavailable(std::string message, std::vector<std::string> hints = {}) {
  return tl::unexpected(Error{ErrorKind::unavailable, std::move(message), std::move(hints)});
}

inline tl::unexpected<Error> interrupted() {
  return tl::unexpected(Error{ErrorKind::interrupted, "interrupted", {}});
}

namespace detail {
template <class T, class E>
T take(tl::expected<T, E>& result) {
  if constexpr (!std::is_void_v<T>) return std::move(*result);
}
}  // namespace detail

}  // namespace hag

// Gives the value of a tl::expected, or returns its error from the calling function.
// Do not use it inside a braced list: on return, GCC does not destroy the items before it.
#define HAG_TRY(...) HAG_DETAIL_TRY(HAG_DETAIL_JOIN(hag_tried_, __COUNTER__), __VA_ARGS__)
#define HAG_DETAIL_JOIN(a, b) HAG_DETAIL_PASTE(a, b)
#define HAG_DETAIL_PASTE(a, b) a##b
// NOLINTBEGIN(bugprone-macro-parentheses)
#define HAG_DETAIL_TRY(result, ...)                                \
  __extension__({                                                  \
    auto result = (__VA_ARGS__);                                   \
    if (!result) return tl::unexpected(std::move(result.error())); \
    ::hag::detail::take(result);                                   \
  })
// NOLINTEND(bugprone-macro-parentheses)
