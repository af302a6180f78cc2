#include "runtime/core/numbers.hpp"

#include <re2/re2.h>
#include <utf8proc.h>

#include <charconv>
#include <string>

#include "runtime/core/text.hpp"

namespace hag {
namespace {

// `figure` has digits and the marks `.`, `,` and `_`, which stands for any space or apostrophe.
std::optional<std::string> without_grouping(std::string figure) {
  static const RE2 grouped(
      R"(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:_\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})");
  const size_t last = figure.find_last_of(".,");
  const bool is_alone = last != std::string::npos && figure.find(figure[last]) == last;
  // "1,299" is a thousand and more, but "1,29", "0,125" and "1.299" have a fraction.
  const bool has_fraction = is_alone && !(figure[last] == ',' && RE2::FullMatch(figure, grouped));
  const std::string fraction = has_fraction ? figure.substr(last + 1) : "0";
  if (has_fraction) figure.resize(last);
  if (!RE2::FullMatch(figure, grouped) || fraction.find('_') != std::string::npos) return std::nullopt;
  std::erase_if(figure, [](char c) { return c < '0' || c > '9'; });
  return figure + "." + fraction;
}

// Full-width digits and signs become plain ones.
std::string narrowed(std::string_view text) {
  std::string narrow;
  for (const std::string_view character : code_points(text)) {
    utf8proc_int32_t point = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()), std::ssize(character),
                     &point);
    const auto code = static_cast<char32_t>(point);
    narrow += code >= U'！' && code <= U'～' ? std::string(1, static_cast<char>(code - U'！' + '!'))
                                             : std::string(character);
  }
  return narrow;
}

}  // namespace

std::optional<double> number_in(std::string_view written) {
  static const RE2 layout(R"((\D*?)([.,]?\d+(?:[.,'’\pZ]\d+)*)([eE][-+]?\d+)?(\D*))");
  static const RE2 spacing(R"(['’\pZ])");
  // A sign may stand before the currency. One that follows a letter, as in "SKU-5", is a hyphen.
  static const RE2 minus_before(
      R"((?:^|[^\pL])[-−–]\pZ?(?:\pL{0,3}\p{Sc}|[A-Z]{3})\pZ?$|(?:^|[^\pL\pZ])[-−–]\pZ?$|\pZ[-−–]$)");
  static const RE2 one_dotted_group(R"([1-9]\d{0,2}\.\d{3})");
  static const RE2 euro_next(R"(^[\s\pZ]*€)");
  static const RE2 ends_in_letter(R"(\pL$)");
  static const RE2 multiplier(R"(^(?:[kKMB]|bn)(?:$|[^\pL]))");

  std::string before;
  std::string figure;
  std::string exponent;
  std::string after;
  if (!RE2::FullMatch(narrowed(written), layout, &before, &figure, &exponent, &after)) return std::nullopt;
  if (RE2::PartialMatch(after, multiplier)) return std::nullopt;
  // The dot of "Rs.500" is no decimal point.
  if (figure.find_first_of(".,") == 0 && RE2::PartialMatch(before, ends_in_letter)) figure.erase(0, 1);
  // Where the euro sign follows the amount, a dot groups thousands.
  if (RE2::PartialMatch(after, euro_next) && RE2::FullMatch(figure, one_dotted_group))
    std::erase(figure, '.');
  RE2::GlobalReplace(&figure, spacing, "_");
  const std::optional<std::string> plain = without_grouping(figure);
  if (!plain) return std::nullopt;

  const std::string digits = *plain + exponent;
  double magnitude = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), magnitude).ec != std::errc())
    return std::nullopt;
  return RE2::PartialMatch(before, minus_before) ? -magnitude : magnitude;
}

}  // namespace hag
