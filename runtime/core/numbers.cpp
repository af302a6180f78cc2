// Playwright's output takes the same steps with the same patterns, in
// codegen/emit/playwright/helpers/numbers.ts.in.
#include "runtime/core/numbers.hpp"

#include <re2/re2.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "runtime/core/number_patterns.hpp"
#include "runtime/core/pattern_syntax.hpp"
#include "runtime/core/text.hpp"

namespace hag {
namespace {

// Each is compiled on first use, since all together take longer than the rest of a short script.
const RE2& number_pattern(std::string_view name) {
  struct Lazy {
    mutable std::once_flag once;
    mutable std::unique_ptr<const RE2> expression;
  };
  static const auto patterns = [] {
    std::unordered_map<std::string_view, Lazy> all;
    for (const auto& named : number_patterns()) all.try_emplace(named.first);
    return all;
  }();
  const Lazy& lazy = patterns.at(name);
  std::call_once(lazy.once, [&] {
    lazy.expression = std::make_unique<const RE2>(re2_source(number_patterns().at(name)));
  });
  return *lazy.expression;
}

bool has_form(const std::string& text, std::string_view name) {
  return RE2::PartialMatch(text, number_pattern(name));
}

// Full-width digits and signs become plain ones, any space " " and any hyphen "-". Marks of direction go, and
// "5,-" is "5,00".
std::string plain_characters(std::string_view text) {
  std::string plain;
  for (const std::string_view character : code_points(text)) {
    utf8proc_int32_t point = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()), std::ssize(character),
                     &point);
    const auto code = static_cast<char32_t>(point);
    plain += code >= U'！' && code <= U'～' ? std::string(1, static_cast<char>(code - U'！' + '!'))
                                            : std::string(character);
  }
  RE2::GlobalReplace(&plain, number_pattern("invisible"), "");
  RE2::GlobalReplace(&plain, number_pattern("spaces"), " ");
  RE2::GlobalReplace(&plain, number_pattern("hyphens"), "-");
  RE2::GlobalReplace(&plain, number_pattern("no_fraction"), R"(\100)");
  return std::string(trimmed(plain));
}

// 0 if there is no locale.
Result<char> decimal_mark_of(std::string_view locale) {
  std::string tag = lower_ascii(locale.substr(0, locale.find('.')));
  std::ranges::replace(tag, '_', '-');
  if (locale.empty()) return '\0';
  if (has_form(tag, "point_locale")) return '.';
  if (has_form(tag, "comma_locale")) return ',';
  return usage_error("`number` does not know this locale",
                     {R"(name one that writes numbers alike: "en" for 1,299.50, or "de" for 1.299,50)"});
}

// The text with 0 for its figure and ¤ for each currency: "-US$ 1,299.50 each" is "-¤ 0 each".
std::string outline_of(const std::string& before, const std::string& after) {
  std::string outline = before + "0" + after;
  RE2::GlobalReplace(&outline, number_pattern("currency_symbol"), R"(\1¤)");
  RE2::GlobalReplace(&outline, number_pattern("currency_name"), R"(\1¤\2)");
  return outline;
}

// As in "1.2k", "$3 million" and "1.5万".
bool is_shortened(const std::string& outline, bool has_decimal_point) {
  const auto has = [&](std::string_view name) { return has_form(outline, name); };
  return has("scale_letter") || has("scale_word") || has("scale_stem") || has("rare_scale_word") ||
         has("unknown_word") || has("counted_unit") || (has("unit") && !has("spaced_unit")) ||
         (has("english_unit") && !has_decimal_point);
}

// The mark that is decimal in `figure`, as far as the figure and the text around it say.
Result<char> decimal_mark_in(const std::string& figure, const std::string& text, const std::string& outline) {
  const size_t last = figure.find_last_of(".,");
  if (last == std::string::npos) return '.';
  const char mark = figure[last];
  const char other = mark == '.' ? ',' : '.';
  if (!has_form(figure, "lone_group")) return figure.find(mark) == last ? mark : other;
  if (mark == '.' && has_form(text, "no_cents")) return ',';
  if (mark == '.' ? !has_form(outline, "has_words") : !has_form(text, "may_be_thousandths")) return '.';
  return failure(R"(its mark may be decimal or group thousands; name the locale, as in number(text, "de"))");
}

// "1.299,50" as "1299.50". `_` stands for any space or apostrophe.
Result<std::string> without_grouping(std::string figure, char decimal_mark) {
  for (char& c : figure) c = c == decimal_mark ? '.' : c == '.' ? ',' : c;
  if (!has_form(figure, "grouped")) return failure("its digits are not grouped as those of one number");
  std::erase_if(figure, [](char c) { return c == ',' || c == '_'; });
  return figure;
}

Result<bool> is_negative_by_brackets(const std::string& outline, const std::string& figure) {
  const bool has_currency = outline.find("¤") != std::string::npos;
  if (!has_form(outline, "in_brackets")) return false;
  if (has_form(outline, "all_in_brackets")) {
    if (has_currency || has_form(figure, "cents")) return true;
  } else if (!has_currency && figure.find_first_of(".,_") == std::string::npos) {
    return false;
  }
  return failure("its brackets may mean that it is negative; capture(text, /…/) can pick the number out");
}

Result<bool> is_negative(const std::string& outline, const std::string& figure) {
  const bool has_marks = figure.find_first_of(".,_") != std::string::npos;
  if (has_form(outline, "minus_before") || (has_marks && has_form(outline, "minus_after"))) return true;
  if (has_form(outline, "unclear_sign") || (has_marks && has_form(outline, "code_and_hyphen")))
    return failure("it is not clear whether it is negative; capture(text, /…/) can pick the number out");
  return is_negative_by_brackets(outline, figure);
}

Result<Value> number_spelt(const std::string& digits) {
  double number = 0;
  if (std::from_chars(digits.data(), digits.data() + digits.size(), number).ec != std::errc())
    return failure("it is out of range");
  const size_t point = std::min(digits.find('.'), digits.size());
  const bool is_whole = digits.find_first_of("eE") == std::string::npos &&
                        digits.find_first_not_of(".0", point) == std::string::npos;
  // From here on, a double is too coarse for cents.
  if (!is_whole && std::abs(number) >= 0x1p46 && digits.find_first_of("eE") == std::string::npos)
    return failure("it has more digits than a number keeps");
  return is_whole && number != 0 ? Value::from_digits(digits.substr(0, point)) : Value(number + 0.0);
}

}  // namespace

bool has_decimal_comma(std::string_view locale) {
  return decimal_mark_of(locale).value_or('.') == ',';
}

std::vector<std::string> two_way_figures(std::string_view text) {
  static const RE2 figure(R"((\d+(?:[.,]\d+)+))");
  std::vector<std::string> found;
  re2::StringPiece rest(text.data(), text.size());
  for (std::string one; RE2::FindAndConsume(&rest, figure, &one);) {
    if (has_form(one, "lone_group")) found.push_back(one);
  }
  return found;
}

Result<Value> number_in(std::string_view written, std::string_view locale) {
  char mark = HAG_TRY(decimal_mark_of(locale));
  const std::string text = plain_characters(written);
  std::string before;
  std::string figure;
  std::string exponent;
  std::string after;
  const bool has_one = RE2::FullMatch(text, number_pattern("layout"), &before, &figure, &exponent, &after);
  const std::string outline = outline_of(before, after);
  if (!has_one || has_form(outline, "only_a_part"))
    return failure("it must have one number, written in full; capture(text, /…/) can pick one out");
  // The dot of "Rs.500" is no decimal point.
  if (figure.find_first_of(".,") == 0 && has_form(before, "ends_word")) figure.erase(0, 1);
  RE2::GlobalReplace(&figure, number_pattern("spacing"), "_");

  const bool is_point_decimal = mark != 0 ? mark == '.' : figure.find('.') != std::string::npos;
  if (has_form(before + "0" + after, "scaled_amount") || is_shortened(outline, is_point_decimal))
    return failure("it may be shortened, as 1.2k is; capture(text, /…/) can pick the number out");
  if (mark == 0) mark = HAG_TRY(decimal_mark_in(figure, text, outline));
  const std::string digits = HAG_TRY(without_grouping(figure, mark)) + exponent;
  return number_spelt((HAG_TRY(is_negative(outline, figure)) ? "-" : "") + digits);
}

}  // namespace hag
