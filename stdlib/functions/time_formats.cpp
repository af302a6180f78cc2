#include "stdlib/functions/time_formats.hpp"

#include <cctz/civil_time.h>
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <span>

#include "runtime/core/text.hpp"

namespace hag::stdlib {
namespace {

// A field's letter, or a character that stands for itself.
struct FormatItem {
  char letter;
  bool is_field = false;
  bool is_extended = false;  // As %E*S, which has a fraction.
};

struct NumberField {
  char letter;
  size_t digits;
  int least;
  int most;
};

constexpr auto number_fields = std::to_array<NumberField>({{'Y', 4, 1000, 9999},
                                                           {'G', 4, 1000, 9999},
                                                           {'y', 2, 0, 99},
                                                           {'C', 2, 10, 99},
                                                           {'m', 2, 1, 12},
                                                           {'d', 2, 1, 31},
                                                           {'j', 3, 1, 366},
                                                           {'U', 2, 0, 53},
                                                           {'W', 2, 0, 53},
                                                           {'V', 2, 1, 53},
                                                           {'u', 1, 1, 7},
                                                           {'w', 1, 0, 6},
                                                           {'H', 2, 0, 23},
                                                           {'I', 2, 1, 12},
                                                           {'M', 2, 0, 59},
                                                           {'S', 2, 0, 60}});

const NumberField* number_field(const FormatItem& item) {
  const auto* found = std::ranges::find(number_fields, item.letter, &NumberField::letter);
  return item.is_field && found != number_fields.end() ? found : nullptr;
}

// With each shorthand, such as %F, written out.
std::vector<FormatItem> items_of(std::string_view format) {
  static const std::map<char, std::string_view> shorthands = {
      {'F', "%Y-%m-%d"}, {'D', "%m/%d/%y"}, {'x', "%m/%d/%y"},    {'T', "%H:%M:%S"},
      {'X', "%H:%M:%S"}, {'R', "%H:%M"},    {'r', "%I:%M:%S %p"}, {'c', "%a %b %d %H:%M:%S %Y"},
      {'e', "%d"},       {'k', "%H"},       {'l', "%I"},          {'P', "%p"},
      {'B', "%b"},       {'h', "%b"},       {'A', "%a"},          {'n', " "},
      {'t', " "}};
  std::vector<FormatItem> items;
  for (size_t at = 0; at < format.size(); ++at) {
    if (format[at] != '%') {
      items.push_back({format[at]});
      continue;
    }
    const size_t start = at;
    at = std::min(format.find_first_not_of("-_^#:*EO0123456789", at + 1), format.size());
    const char letter = at < format.size() ? format[at] : '?';
    const bool is_extended = format.substr(start, at - start).find('E') != std::string_view::npos;
    if (letter == '%' || (letter == 'T' && is_extended)) {
      items.push_back({letter});
    } else if (shorthands.contains(letter)) {
      std::ranges::copy(items_of(shorthands.at(letter)), std::back_inserter(items));
    } else {
      items.push_back({letter, true, is_extended});
    }
  }
  return items;
}

std::string with_plain_spaces(std::string_view written) {
  static const RE2 direction_mark(R"(\p{Cf})");
  static const RE2 spaces(R"([\s\p{Z}]+)");
  std::string text(written);
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) return text;
  RE2::GlobalReplace(&text, direction_mark, "");
  RE2::GlobalReplace(&text, spaces, " ");
  return text;
}

// What a text says.
struct TimeFields {
  std::map<char, std::int64_t> numbers;  // By letter. %b is under 'm' and %a under 'w'; %z is in seconds.
  Duration fraction{};
  std::string zone;

  bool has(char letter) const { return numbers.contains(letter); }
  std::int64_t get(char letter, std::int64_t fallback) const {
    return has(letter) ? numbers.at(letter) : fallback;
  }
};

class TimeScanner {
 public:
  explicit TimeScanner(const std::string& text) : rest_(text) {}

  std::optional<TimeFields> scan(const std::vector<FormatItem>& items) {
    for (size_t at = 0; at < items.size(); ++at) {
      // In "%Y%m%d", only their widths tell the numbers apart.
      const bool is_packed = (at > 0 && number_field(items[at - 1]) != nullptr) ||
                             (at + 1 < items.size() && number_field(items[at + 1]) != nullptr);
      if (at == 0 || items[at].is_field || items[at].letter == ' ') skip_spaces();
      if (!(items[at].is_field ? field(items[at], is_packed)
                               : items[at].letter == ' ' || skip(items[at].letter)))
        return std::nullopt;
    }
    skip_spaces();
    return rest_.empty() ? std::optional(std::move(fields_)) : std::nullopt;
  }

 private:
  bool skip(char wanted) {
    if (rest_.empty() || rest_[0] != wanted) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void skip_spaces() {
    while (rest_.starts_with(" ")) rest_.remove_prefix(1);
  }

  bool set(char letter, std::int64_t number) {
    return fields_.numbers.try_emplace(letter, number).first->second == number;
  }

  bool field(const FormatItem& item, bool is_packed) {
    static constexpr std::array<std::string_view, 12> months = {
        "january", "february", "march",     "april",   "may",      "june",
        "july",    "august",   "september", "october", "november", "december"};
    static constexpr std::array<std::string_view, 7> days = {"sunday",   "monday", "tuesday", "wednesday",
                                                             "thursday", "friday", "saturday"};
    static const RE2 half_of_day(R"((?i)([ap])(?:\. ?m\.?|m))");
    static const RE2 seconds(R"((-?\d{1,12}))");
    std::string word;
    std::int64_t count = 0;
    switch (item.letter) {
      case 'b':
        return name('m', months, 1);
      case 'a':
        return name('w', days, 0);
      case 'p':
        return RE2::Consume(&rest_, half_of_day, &word) && set('p', lower_ascii(word) == "p" ? 12 : 0);
      case 's':
        return RE2::Consume(&rest_, seconds, &count) && set('s', count);
      case 'f':
        return fraction();
      case 'z':
        return offset();
      case 'Z':
        return offset() || zone();
      default:
        return number(*number_field(item), is_packed) &&
               (item.letter != 'S' || !item.is_extended || !skip('.') || fraction());
    }
  }

  bool number(const NumberField& field, bool is_packed) {
    unsigned value = 0;
    const char* end =
        std::from_chars(rest_.data(), rest_.data() + std::min(field.digits, rest_.size()), value).ptr;
    const auto length = static_cast<size_t>(end - rest_.data());
    rest_.remove_prefix(length);
    const auto found = static_cast<int>(value);
    return length >= (is_packed ? field.digits : 1) && found >= field.least && found <= field.most &&
           set(field.letter, found);
  }

  bool fraction() {
    static const RE2 digits(R"((\d+))");
    std::string written;
    if (!RE2::Consume(&rest_, digits, &written)) return false;
    written.resize(3, '0');
    fields_.fraction = Duration(std::stoi(written));
    return true;
  }

  // Whole, by its first three letters, or as "Sept", "Tues" and "Thurs".
  bool name(char letter, std::span<const std::string_view> names, int first) {
    static const RE2 letters(R"((\pL{3,}))");
    static const RE2 longer_form("sept|tues|thurs?");
    std::string word;
    if (!RE2::Consume(&rest_, letters, &word)) return false;
    word = lower_ascii(word);
    const bool is_short = word.size() == 3 || RE2::FullMatch(word, longer_form);
    const auto found = std::ranges::find_if(
        names, [&](std::string_view one) { return is_short ? one.starts_with(word) : one == word; });
    return found != names.end() && set(letter, found - names.begin() + first);
  }

  bool offset() {
    static const RE2 signed_offset(R"((?:GMT|UTC)? ?(\+|-|−)([01]?\d)(?::?([0-5]\d)(?::00)?)?\b)");
    static const RE2 universal(R"((?:GMT|UTC?|[Zz])\b)");
    std::string sign;
    int hours = 0;
    std::string minutes;
    if (!RE2::Consume(&rest_, signed_offset, &sign, &hours, &minutes))
      return RE2::Consume(&rest_, universal) && set('z', 0);
    return set('z', (sign == "+" ? 60 : -60) * (hours * 60 + std::stoi("0" + minutes)));
  }

  bool zone() {
    static const RE2 zone_name(R"(([A-Za-z]+(?:/[\w+-]+)+|[A-Z]{2,5}\b))");
    return RE2::Consume(&rest_, zone_name, &fields_.zone);
  }

  re2::StringPiece rest_;
  TimeFields fields_;
};

// Whether the day is the one that a field such as %j or %a says.
bool agrees(const cctz::civil_day& day, const TimeFields& fields) {
  const auto moment = cctz::convert(cctz::civil_second(day), cctz::utc_time_zone());
  return std::ranges::all_of(std::string_view("YyCmdjUWGVuw"), [&](char letter) {
    return !fields.has(letter) || std::stoi(cctz::format(std::string{'%', letter}, moment,
                                                         cctz::utc_time_zone())) == fields.get(letter, 0);
  });
}

Result<cctz::civil_day> day_of(const TimeFields& fields) {
  const std::int64_t short_year = fields.get('y', 0);
  const std::int64_t year =
      fields.get('Y', fields.get('G', fields.get('C', short_year < 69 ? 20 : 19) * 100 + short_year));
  const bool goes_by_week = !fields.has('d') && (fields.has('U') || fields.has('W') || fields.has('V'));
  // The first week of a year may start in December.
  cctz::civil_day day(year, fields.get('m', 1), goes_by_week ? -3 : fields.get('d', fields.get('j', 1)));
  for (int left = goes_by_week ? 375 : 1; left > 0; --left, ++day) {
    if (agrees(day, fields)) return day;
  }
  return failure("the calendar has no such day");
}

Result<std::int64_t> hour_of(const TimeFields& fields) {
  const std::int64_t hour = fields.get('H', fields.get('I', 0));
  if (!fields.has('p')) return hour;
  if (hour > 12 && fields.get('p', 0) == 0) return failure("that hour is not before noon");
  return hour % 12 + fields.get('p', 0);
}

// What a zone's abbreviation means, in minutes east. CST, IST and AST each have several meanings.
std::optional<int> offset_called(const std::string& name) {
  static const std::map<std::string_view, int> offsets = {
      {"HST", -600}, {"AKST", -540}, {"AKDT", -480}, {"PST", -480}, {"PDT", -420}, {"MST", -420},
      {"MDT", -360}, {"CDT", -300},  {"EST", -300},  {"EDT", -240}, {"WET", 0},    {"WEST", 60},
      {"BST", 60},   {"CET", 60},    {"CEST", 120},  {"MEZ", 60},   {"MESZ", 120}, {"EET", 120},
      {"EEST", 180}, {"SAST", 120},  {"MSK", 180},   {"HKT", 480},  {"SGT", 480},  {"AWST", 480},
      {"JST", 540},  {"KST", 540},   {"ACST", 570},  {"ACDT", 630}, {"AEST", 600}, {"AEDT", 660},
      {"NZST", 720}, {"NZDT", 780}};
  return offsets.contains(name) ? std::optional(offsets.at(name)) : std::nullopt;
}

Moment at_offset(const cctz::civil_second& local, std::int64_t seconds_east) {
  return cctz::convert(local - seconds_east, cctz::utc_time_zone());
}

Result<Moment> in_zone(const cctz::civil_second& local, const cctz::time_zone& zone) {
  const cctz::time_zone::civil_lookup found = zone.lookup(local);
  if (found.kind == cctz::time_zone::civil_lookup::UNIQUE) return Moment(found.pre);
  return failure(found.kind == cctz::time_zone::civil_lookup::SKIPPED
                     ? "the clocks skipped that time, as they were put forward"
                     : "the clocks showed that time twice, as they were put back, so it needs its offset");
}

Result<Moment> moment_of(const cctz::civil_second& local, const TimeFields& fields,
                         const std::optional<cctz::time_zone>& given) {
  static const std::map<std::string_view, std::string> american = {{"ET", "America/New_York"},
                                                                   {"CT", "America/Chicago"},
                                                                   {"MT", "America/Denver"},
                                                                   {"PT", "America/Los_Angeles"}};
  const std::string& name = fields.zone;
  if (fields.has('z')) return at_offset(local, fields.get('z', 0));
  if (name.empty()) return in_zone(local, given ? *given : cctz::local_time_zone());
  if (given) {
    for (const auto& moment : {given->lookup(local).pre, given->lookup(local).post}) {
      if (given->lookup(moment).abbr == name) return at_offset(local, given->lookup(moment).offset);
    }
  }
  if (const std::optional<int> minutes = offset_called(name)) return at_offset(local, *minutes * 60);
  if (american.contains(name) || name.find('/') != std::string::npos) {
    if (const auto zone = find_zone(american.contains(name) ? american.at(name) : name))
      return in_zone(local, *zone);
  }
  return failure(
      R"(its time zone is unknown or has several meanings; name it, as in parse_time(text, null, "America/Chicago"))");
}

Result<Time> time_of(const TimeFields& fields, const std::optional<cctz::time_zone>& zone) {
  if (fields.has('s')) {
    const cctz::civil_second utc = cctz::civil_second() + fields.get('s', 0);
    if (utc.year() < 1000 || utc.year() > 9999) return failure("it is outside the years 1000 to 9999");
    return Time{at_offset(utc, 0) + fields.fraction};
  }
  const cctz::civil_second midnight(HAG_TRY(day_of(fields)));
  if (!fields.has('H') && !fields.has('I'))
    return Time{cctz::convert(midnight, zone ? *zone : cctz::local_time_zone()), true};
  const std::int64_t hour = HAG_TRY(hour_of(fields));
  const cctz::civil_second local = midnight + (hour * 3600 + fields.get('M', 0) * 60 + fields.get('S', 0));
  return Time{HAG_TRY(moment_of(local, fields, zone)) + fields.fraction};
}

}  // namespace

std::optional<cctz::time_zone> find_zone(const std::string& name) {
  static const RE2 plain(R"([A-Za-z][\w+-]*(?:/[\w+-]+)*)");
  cctz::time_zone zone;
  return RE2::FullMatch(name, plain) && cctz::load_time_zone(name, &zone) ? std::optional(zone)
                                                                          : std::nullopt;
}

Result<void> check_time_format(std::string_view format) {
  std::string letters;
  for (const FormatItem& item : items_of(format)) {
    if (!item.is_field) continue;
    if (number_field(item) == nullptr &&
        std::string_view("bapsfzZ").find(item.letter) == std::string_view::npos)
      return usage_error("the format has a field that `parse_time` cannot read",
                         {R"(fields are those of strftime, as in "%d/%m/%Y %H:%M")"});
    letters += item.letter;
  }
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("s")) return {};
  if (!has("YyG") || (has("d") && !has("mb")) || (has("HI") && !has("djUWV"))) {
    return usage_error(
        "the format lacks the year, the month or the day",
        {R"(add what the text leaves out, as in parse_time("${today()} ${text}", "%F %H:%M"))"});
  }
  if (has("I") && !has("p"))
    return usage_error("the format has an hour from 1 to 12, and no %p", {"%H is an hour from 0 to 23"});
  if (has("MSp") && !has("HI"))
    return usage_error("the format has a part of a time, and no hour",
                       {"%m is the month, and %M the minute"});
  return {};
}

Result<void> check_written_format(std::string_view format) {
  std::string letters;
  for (const FormatItem& item : items_of(format)) {
    if (item.is_field) letters += item.letter;
  }
  if (letters.find_first_not_of("YGgyCmdjUWVuwHIMSbapsfzZ") != std::string::npos)
    return usage_error("the format has a field that `format_time` does not know",
                       {R"(fields are those of strftime, as in "%d/%m/%Y %H:%M")"});
  const auto has = [&](const char* any) { return letters.find_first_of(any) != std::string::npos; };
  if (has("M") && has("dYy") && !has("HI"))
    return usage_error("the format has a date and a minute, and no hour",
                       {"%m is the month, and %M the minute"});
  return {};
}

Result<std::optional<Time>> time_by(std::string_view format, std::string_view text,
                                    const std::optional<cctz::time_zone>& zone) {
  const std::string plain = with_plain_spaces(text);
  const std::optional<TimeFields> fields = TimeScanner(plain).scan(items_of(with_plain_spaces(format)));
  if (!fields) return std::optional<Time>();
  return std::optional(HAG_TRY(time_of(*fields, zone)));
}

}  // namespace hag::stdlib
