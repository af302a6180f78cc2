// An error, with what the driver needs to know to decide on another try.
#pragma once

#include <hag/error.hpp>
#include <string>
#include <vector>

namespace hag::cdp {

struct Fault : Error {
  enum class Cause {
    final,         // Another try cannot help.
    refused,       // The browser answered with an error.
    gone,          // The document, frame or tab is no longer there.
    late,          // No answer came in time.
    not_yet,       // The page is not as the step needs it.
    enters_frame,  // The locator has to be followed into a frame.
  };

  // NOLINTNEXTLINE(google-explicit-constructor): so that HAG_TRY can pass an Error on.
  Fault(Error error, Cause why = Cause::final);
  // Out of line, since nearly every line of the driver may pass one on.
  Fault(const Fault& other);
  Fault(Fault&& other) noexcept;
  Fault& operator=(const Fault& other);
  Fault& operator=(Fault&& other) noexcept;
  ~Fault();

  Cause cause;
};

template <class T>
using Attempt = tl::expected<T, Fault>;

tl::unexpected<Fault> fault(Fault::Cause cause, std::string message, std::vector<std::string> hints = {});
tl::unexpected<Fault> tab_crashed();
tl::unexpected<Fault> not_yet(std::string message, std::vector<std::string> hints = {});

}  // namespace hag::cdp
