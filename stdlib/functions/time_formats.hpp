// Reads dates and times by formats such as "%d/%m/%Y". The libraries' readers pass over fields that they do
// not use, such as %Z, and fill in those that are missing.
#pragma once

#include <cctz/time_zone.h>

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <optional>
#include <string>

namespace hag::stdlib {

// Milliseconds reach any year; the clock's own nanoseconds end in 2262.
using Moment = cctz::time_point<Duration>;

struct Time {
  Moment moment;
  bool is_date = false;  // Its moment is the start of that day.
};

// Never a path, which the library would open too.
std::optional<cctz::time_zone> find_zone(const std::string& name);

// A usage error unless the format's fields are known, and are enough for a date or a time.
Result<void> check_time_format(std::string_view format);

// A usage error for a field that strftime does not have, and for the minute in the place of the month.
Result<void> check_written_format(std::string_view format);

// Nothing if the text is not written so. A failure if it is, but names no time or two; its message is the
// reason. With no zone, the machine's counts.
Result<std::optional<Time>> time_by(std::string_view format, std::string_view text,
                                    const std::optional<cctz::time_zone>& zone);

}  // namespace hag::stdlib
