// Built-in functions on dates and times.
#include <cctz/civil_time.h>
#include <cctz/time_zone.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "runtime/core/text.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/functions/time_formats.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

constexpr const char* date_format = "%E4Y-%m-%d";
constexpr const char* time_format = "%E4Y-%m-%dT%H:%M:%E3SZ";

using Zone = std::optional<cctz::time_zone>;

// Nothing for null.
Result<Zone> zone_if_named(const Value& name) {
  if (name.is_null()) return Zone();
  if (const Zone zone = find_zone(name.as_text())) return zone;
  return usage_error(fmt::format("there is no time zone {}", describe(name)),
                     {"write it as in \"Europe/Paris\" or \"UTC\""});
}

Result<cctz::time_zone> zone_named(const Value& name) {
  const Zone zone = HAG_TRY(zone_if_named(name));
  return zone ? *zone : cctz::local_time_zone();
}

tl::unexpected<Error> unreadable_time(const Value& given, std::string hint) {
  return failure(fmt::format("cannot read a date or time from {}", describe(given)), {std::move(hint)});
}

// In "10:00-11:00" and "11 am-1", what looks like an offset may be the end of a range.
bool may_be_range(const std::string& text) {
  static const RE2 hours(R"((?i) (\d\d?)(?::\d\d)? *([ap]\.? ?m\.?)? *-(\d\d?)(?::\d\d)?$)");
  int start = 0;
  std::string half_of_day;
  int end = 0;
  return RE2::PartialMatch(text, hours, &start, &half_of_day, &end) && (end >= start || !half_of_day.empty());
}

// ISO 8601, and the English forms that name the month.
Result<Time> time_in(const Value& given, const Zone& zone) {
  static const RE2 filler(R"((?i)(\d)(?:st|nd|rd|th)\b|([a-z]{3})\.|,|\bat\b|\bof\b)");
  // JavaScript's dates end in "GMT+0100 (Central European Standard Time)".
  static const RE2 zone_in_words(R"(([-+]\d{4}) \([^()]*\)$)");
  std::string text(trimmed(given.as_text()));
  RE2::GlobalReplace(&text, filler, R"(\1\2 )");
  RE2::Replace(&text, zone_in_words, R"(\1)");
  if (may_be_range(text))
    return unreadable_time(given, "it may be a range; capture(text, /…/) can pick its start out");
  constexpr std::array days = {"%F", "%Y/%m/%d", "%d %b %Y", "%b %d %Y", "%d-%b-%Y"};
  constexpr std::array hours = {"T%H:%M:%E*S", "T%R", " %r", " %I:%M %p", " %I %p", " %H:%M:%E*S", " %R"};
  static const std::vector<std::string> formats = [&] {
    std::vector<std::string> all;
    for (const std::string weekday : {"", "%a "}) {
      for (const char* day : days) {
        all.push_back(weekday + day);
        for (const char* hour : hours)
          all.insert(all.end(), {weekday + day + hour + " %Z", weekday + day + hour});
      }
    }
    return all;
  }();
  std::optional<std::string> reason;
  for (const std::string& format : formats) {
    const Result<std::optional<Time>> time = time_by(format, text, zone);
    if (time && *time) return **time;
    if (!time && !reason) reason = time.error().message;
  }
  return unreadable_time(
      given, reason.value_or(R"(if it is one, say how it is written, as in parse_time(text, "%d/%m/%Y"))"));
}

Value text_of(const Time& time, const cctz::time_zone& zone) {
  return time.is_date ? cctz::format(date_format, time.moment, zone)
                      : cctz::format(time_format, time.moment, cctz::utc_time_zone());
}

Moment present() {
  return std::chrono::floor<Duration>(std::chrono::system_clock::now());
}

// Days and longer follow the calendar and keep the hour. The 31st becomes a shorter month's last day.
Result<Time> shifted(Time time, const Value& amounts, const cctz::time_zone& zone) {
  HAG_TRY(check_options(amounts, {"years", "months", "weeks", "days", "hours", "minutes", "seconds"}));
  const auto amount = [&](const char* unit, int most) -> Result<std::int64_t> {
    return amounts[unit].is_null()
               ? 0
               : HAG_TRY(whole_number(amounts[unit], fmt::format("`{}`", unit), -most, most));
  };
  const std::int64_t years = HAG_TRY(amount("years", 1000));
  const std::int64_t months = HAG_TRY(amount("months", 12'000)) + 12 * years;
  const std::int64_t weeks = HAG_TRY(amount("weeks", 50'000));
  const std::int64_t days = HAG_TRY(amount("days", 400'000)) + 7 * weeks;
  if (months != 0 || days != 0) {
    const auto whole = std::chrono::floor<cctz::seconds>(time.moment);
    const cctz::civil_second from = cctz::convert(whole, zone);
    const cctz::civil_month month = cctz::civil_month(from) + months;
    const cctz::civil_day day =
        std::min(cctz::civil_day(month) + (from.day() - 1), cctz::civil_day(month + 1) - 1) + days;
    const cctz::civil_second to(day.year(), day.month(), day.day(), from.hour(), from.minute(),
                                from.second());
    time.moment = zone.lookup(to).pre + (time.moment - whole);
  }
  for (const auto& [unit, length] : {std::pair("hours", 3600), {"minutes", 60}, {"seconds", 1}}) {
    time.moment += std::chrono::seconds(HAG_TRY(amount(unit, 2'000'000'000 / length)) * length);
    time.is_date = time.is_date && amounts[unit].is_null();
  }
  return time;
}

}  // namespace

Result<Duration> since_epoch(const Value& text, const Value& zone) {
  const Zone named = HAG_TRY(zone_if_named(zone));
  return HAG_TRY(time_in(text, named)).moment.time_since_epoch();
}

Result<Value> now(const Call& /*call*/) {
  return text_of({present()}, cctz::utc_time_zone());
}

Result<Value> today(const Call& call) {
  const cctz::time_zone zone = HAG_TRY(zone_named(call.arguments[0]));
  return text_of({present(), true}, zone);
}

Result<Value> parse_time(const Call& call) {
  const Value& text = call.arguments[0];
  const Value& format = call.arguments[1];
  const Zone named = HAG_TRY(zone_if_named(call.arguments[2]));
  const cctz::time_zone zone = named ? *named : cctz::local_time_zone();
  if (format.is_null()) return text_of(HAG_TRY(time_in(text, named)), zone);
  HAG_TRY(check_time_format(format.as_text()));
  const Result<std::optional<Time>> time = time_by(format.as_text(), text.as_text(), named);
  if (!time) return unreadable_time(text, time.error().message);
  if (*time) return text_of(**time, zone);
  return failure(fmt::format("{} is not a date or time written as {}", describe(text), describe(format)));
}

Result<Value> format_time(const Call& call) {
  const std::string& format = call.arguments[1].as_text();
  if (format.find('%') == std::string::npos) {
    return usage_error(fmt::format("the format {} has no field", describe(call.arguments[1])),
                       {"fields are those of strftime, as in \"%d/%m/%Y %H:%M\""});
  }
  HAG_TRY(check_written_format(format));
  const cctz::time_zone zone = HAG_TRY(zone_named(call.arguments[2]));
  return cctz::format(
      format, HAG_TRY(time_in(call.arguments[0], HAG_TRY(zone_if_named(call.arguments[2])))).moment, zone);
}

Result<Value> add_time(const Call& call) {
  const Value& amount = call.arguments[1];
  const cctz::time_zone zone = HAG_TRY(zone_named(call.arguments[2]));
  const Time time = HAG_TRY(time_in(call.arguments[0], HAG_TRY(zone_if_named(call.arguments[2]))));
  if (amount.is(Value::Type::duration)) return text_of({time.moment + amount.as_duration()}, zone);
  return text_of(HAG_TRY(shifted(time, amount, zone)), zone);
}

Result<Value> time_between(const Call& call) {
  // Two dates are whole days apart, whatever the clocks did between them.
  const Time start = HAG_TRY(time_in(call.arguments[0], cctz::utc_time_zone()));
  const Time end = HAG_TRY(time_in(call.arguments[1], cctz::utc_time_zone()));
  if (start.is_date && end.is_date) return end.moment - start.moment;
  const Duration from = HAG_TRY(since_epoch(call.arguments[0]));
  return HAG_TRY(since_epoch(call.arguments[1])) - from;
}

}  // namespace hag::stdlib
