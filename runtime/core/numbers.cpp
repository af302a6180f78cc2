// Playwright's output has the same rules, in codegen/emit/playwright/helpers.ts.in.
#include "runtime/core/numbers.hpp"

#include <re2/re2.h>
#include <utf8proc.h>

#include <algorithm>
#include <charconv>
#include <string>

#include "runtime/core/text.hpp"

namespace hag {
namespace {

// Full-width digits and signs become plain ones, any space " " and any hyphen "-". Marks of direction go, and
// "5,-" is "5,00".
std::string plain_characters(std::string_view text) {
  static const RE2 invisible(R"(\p{Cf})");
  static const RE2 spaces(R"([\s\p{Z}]+)");
  static const RE2 hyphens("[‐‑‒﹣]");
  static const RE2 no_fraction(R"((\d[.,])[-–—]+)");
  std::string plain;
  for (const std::string_view character : code_points(text)) {
    utf8proc_int32_t point = 0;
    utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(character.data()), std::ssize(character),
                     &point);
    const auto code = static_cast<char32_t>(point);
    plain += code >= U'！' && code <= U'～' ? std::string(1, static_cast<char>(code - U'！' + '!'))
                                            : std::string(character);
  }
  RE2::GlobalReplace(&plain, invisible, "");
  RE2::GlobalReplace(&plain, spaces, " ");
  RE2::GlobalReplace(&plain, hyphens, "-");
  RE2::GlobalReplace(&plain, no_fraction, R"(\100)");
  return std::string(trimmed(plain));
}

// 0 if there is no locale.
Result<char> decimal_mark_of(std::string_view locale) {
  static const RE2 point(
      "(?:en(?:-(?:us|gb|au|ca|in|ie|nz|sg|hk|ph|my|ng|ke|pk|ae|il|mt|gh|001))?|"
      "es-(?:mx|us|419|do|gt|hn|ni|pa|pe|pr|sv)|(?:de|it)-(?:ch|li)|ms(?:-my|-sg)?|ar(?:-(?:ae|sa|eg|qa|kw))?"
      "|"
      "(?:am|bn|cy|fa|fil|ga|gu|he|hi|ja|kn|ko|ml|mr|mt|ne|pa|si|sw|ta|te|th|ur|zh)(?:-.*)?)");
  static const RE2 comma(
      "(?:af|az|be|bg|bs|ca|cs|da|de|el|es|et|eu|fi|fr|gl|hr|hu|hy|id|is|it|ka|kk|lt|lv|mk|nb|nl|nn|no|pl|pt|"
      "ro|ru|sk|sl|sq|sr|sv|tr|uk|uz|vi)(?:-.*)?|en-(?:at|be|de|dk|fi|nl|se)|ar-(?:dz|ma|tn)");
  std::string tag = lower_ascii(locale.substr(0, locale.find('.')));
  std::ranges::replace(tag, '_', '-');
  if (locale.empty()) return '\0';
  if (RE2::FullMatch(tag, point)) return '.';
  if (RE2::FullMatch(tag, comma)) return ',';
  return usage_error("`number` does not know this locale",
                     {R"(name one that writes numbers alike: "en" for 1,299.50, or "de" for 1.299,50)"});
}

// The text with 0 for its figure and ¤ for each currency: "-US$ 1,299.50 each" is "-¤ 0 each".
std::string outline_of(const std::string& before, const std::string& after) {
  static const RE2 symbol(R"((^|\P{L})(?:[A-Z]{1,3}|Mex|Cg)?\p{Sc}(?: ?(?:US|CA|AU|NZ|MX|HK|GB)\b)?)");
  static const RE2 name(
      R"((^|\P{L})(?:AED|ARS|AUD|BGN|BHD|BRL|CAD|CHF|CLP|CNY|COP|CZK|DKK|EGP|EUR|GBP|HKD|HUF|IDR|ILS|INR|ISK|JPY|KRW|KWD|MXN|)"
      R"(MYR|NGN|NOK|NZD|PHP|PLN|RON|RSD|RUB|SAR|SEK|SGD|THB|TND|TRY|TWD|UAH|USD|VND|ZAR|)"
      R"(DT|Ft|Kč|RM|Rp|Rs|S/|TL|[Ee]uros?|[Kk]r|lei|zł|грн|лв|руб)\.?(\P{L}|$))");
  std::string outline = before + "0" + after;
  RE2::GlobalReplace(&outline, symbol, R"(\1¤)");
  RE2::GlobalReplace(&outline, name, R"(\1¤\2)");
  return outline;
}

// As in "1.2k", "$3 million" and "1.5万". "5 m" is metres, but "£5 m" and "5m" may be millions, and "5 mi" is
// miles only in English.
bool is_shortened(const std::string& outline, bool has_decimal_point) {
  static const RE2 letter(R"(0 ?¤? ?(?:[kKMBTGENJМ]|[KL]?Cr|[kmM]M|Md|Mn|Mr|Tr|[tmþм]\.|ma\.)(?:\P{L}|$))");
  static const RE2 word(
      R"((?i)0[ -]?¤? ?(?:thousands?|hundreds?|dozen|grand|lakhs?|lacs?|crores?|and a half|bn|tn|trl?n|mn|mln|)"
      R"(ml?j?r?d|mdr|mlr|mi[aeo]|bi[lon]?|bill\.|bln|mil[aejl]?|mille|milers?|(?:de )?mii|mijë|ming|tril?j?|bilj|)"
      R"(tsd|t[iy]s|tuh|ezer|libo|rb|ribu|jt|juta|nghìn|ngàn|triệu|tỷ|nt|мил?|бил)(?:\P{L}|$))");
  static const RE2 stem(
      R"((?i)0[ -]?¤? ?(?:de )?(?:(?:m|b|tr)i[lj]+[ihjy]+(?:[oóõōuûúãáāw]|a[rn]|er)|(?:m|b|tr)ill[oó]n|)"
      R"(tausend|tisí|tis[ou][čć]|tysi[ąę]|tuhat|tūkst|tus[ei]n|þús|dui[sz]end|hilj|)"
      R"(тыс|тис|хил|х?иљ|илј|мың|мл[нр]|трлн|(?:м|б|тр)[иіы]л[ьлиіј]|χιλ(?:\.|ιάδ)|εκ\.|εκατομ|δισ|τρισ|)"
      R"(ألف|آلاف|مليو|ملايين|مليار|ترليو|هزار|ہزار|لاکھ|کروڑ|ارب|کھرب|میلی|[تٹ]ریلی|אלף|מיליו|מיליא|טריל|)"
      R"(हज़ार|हज़ार|हजार|लाख|क॰|करोड|अ॰|अरब|ख॰|खरब|नील|พัน|หมื่น|แสน|ล้าน|[万萬億亿千百兆만억천조백]))");
  // Words in the scripts of Armenia, Georgia, Ethiopia and much of South Asia, which the lists do not cover.
  static const RE2 unknown_word(R"(0 ?¤? ?[Ա-ֆঀ-෿ກ-ໟက-ჿሀ-፿ក-៿]|(?:elfu|ilioni) 0)");
  static const RE2 unit(R"(0 ?(?:m|mm|mi|b|t|L)(?:[^\p{L}/²³]|$))");
  static const RE2 spaced_unit(R"(^[^¤]*0(?: |mm)[^¤]*$)");
  static const RE2 english_unit(R"(0 (?:mi|t)(?:\P{L}|$))");
  const auto has = [&](const RE2& part) { return RE2::PartialMatch(outline, part); };
  return has(letter) || has(word) || has(stem) || has(unknown_word) || (has(unit) && !has(spaced_unit)) ||
         (has(english_unit) && !has_decimal_point);
}

// The mark that is decimal in `figure`, as far as the figure and the text around it say.
Result<char> decimal_mark_in(const std::string& figure, const std::string& text, const std::string& outline) {
  static const RE2 lone_group(R"([1-9]\d{0,2}[.,]\d{3})");
  static const RE2 no_cents(R"(\d ?€(?:[^/]|$)|Rp|IDR|₫|VND)");
  static const RE2 has_words(R"([\p{L}¤])");
  static const RE2 may_be_thousandths(R"(\d ?(?:[€%]|(?:EUR|kr|zł) ?/)|€.*/|TND|DT)");
  const size_t last = figure.find_last_of(".,");
  if (last == std::string::npos) return '.';
  const char mark = figure[last];
  const char other = mark == '.' ? ',' : '.';
  if (!RE2::FullMatch(figure, lone_group)) return figure.find(mark) == last ? mark : other;
  if (mark == '.' && RE2::PartialMatch(text, no_cents)) return ',';
  if (mark == '.' ? !RE2::PartialMatch(outline, has_words) : !RE2::PartialMatch(text, may_be_thousandths))
    return '.';
  return failure(R"(its mark may be decimal or group thousands; name the locale, as in number(text, "de"))");
}

// "1.299,50" as "1299.50". `_` stands for any space or apostrophe.
Result<std::string> without_grouping(std::string figure, char decimal_mark) {
  static const RE2 grouped(
      R"((?:\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:_\d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d+)?)");
  for (char& c : figure) c = c == decimal_mark ? '.' : c == '.' ? ',' : c;
  if (!RE2::FullMatch(figure, grouped)) return failure("its digits are not grouped as those of one number");
  std::erase_if(figure, [](char c) { return c == ',' || c == '_'; });
  return figure;
}

// Brackets are a minus in accounts, but "(12)" is also a count, and "Lamp ($5)" a price.
Result<bool> is_negative_by_brackets(const std::string& outline, const std::string& figure) {
  static const RE2 whole(R"((?:¤ ?)?\( ?(?:¤ ?)?0 ?[¤%]? ?\)(?: ?[¤%])?)");
  static const RE2 around(R"(\( ?(?:\p{L}{0,4}\.? ?¤? ?|¤ ?)0 ?(?:[¤%]|[A-Z]{3})? ?\))");
  static const RE2 cents(R"([.,]\d\d$)");
  const bool has_currency = outline.find("¤") != std::string::npos;
  if (!RE2::PartialMatch(outline, around)) return false;
  if (RE2::FullMatch(outline, whole)) {
    if (has_currency || RE2::PartialMatch(figure, cents)) return true;
  } else if (!has_currency && figure.find_first_of(".,_") == std::string::npos) {
    return false;
  }
  return failure("its brackets may mean that it is negative; capture(text, /…/) can pick the number out");
}

Result<bool> is_negative(const std::string& outline, const std::string& figure) {
  static const RE2 minus_before(R"((?:(?:^|[^\p{L} ]|: )[-–] ?| [-–]|− ?)(?:[¤%] ?)?0)");
  static const RE2 minus_after(R"(0 ?[¤%]?[-−] ?¤?$)");
  // A hyphen after a word, as in "SKU-5", and a long dash between spaces are no signs.
  static const RE2 unclear(
      R"((?:- |\p{L}[-–]|^— ?|[ :]—)(?:¤ ?)0|(?:- |^— ?|[ :]—)0|(?:^|[ :(])[-−–]\p{L}[^ ]* ?¤? ?0|0 ?[¤%]? ?[-−–] ?¤?$|)"
      R"([▲△▼▽▾↓↘⬇]|0 ?¤? ?(?:CR|DR|DB|Dr)\b|(?i:minus|negative) ¤? ?0)");
  static const RE2 code_and_hyphen(R"([A-Z]{3}-0)");
  const bool has_marks = figure.find_first_of(".,_") != std::string::npos;
  if (RE2::PartialMatch(outline, minus_before) || (has_marks && RE2::PartialMatch(outline, minus_after)))
    return true;
  if (RE2::PartialMatch(outline, unclear) || (has_marks && RE2::PartialMatch(outline, code_and_hyphen)))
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
  return is_whole && number != 0 ? Value::from_digits(digits.substr(0, point)) : Value(number + 0.0);
}

}  // namespace

Result<Value> number_in(std::string_view written, std::string_view locale) {
  static const RE2 layout(R"((\D*?)([.,]?\d+(?:[.,'’ ]\d+)*)([eE][-+]?\d+)?(?::-)?(\D*))");
  static const RE2 ends_word(R"([\p{L}.,]$)");
  static const RE2 spacing("['’ ]");
  // "1½", "$19⁹⁹", "#DIV/0!", "–/5" and "H2O", but not "5 m²".
  static const RE2 is_a_part(R"([^\P{N}0²³]|(?:^|\P{L})[²³]|^#.*[!?]$|/ ?0|[A-Za-z]0[A-Za-z]|[√∞π])");

  char mark = HAG_TRY(decimal_mark_of(locale));
  const std::string text = plain_characters(written);
  std::string before;
  std::string figure;
  std::string exponent;
  std::string after;
  const bool has_one = RE2::FullMatch(text, layout, &before, &figure, &exponent, &after);
  const std::string outline = outline_of(before, after);
  if (!has_one || RE2::PartialMatch(outline, is_a_part))
    return failure("it must have one number, written in full; capture(text, /…/) can pick one out");
  // The dot of "Rs.500" is no decimal point.
  if (figure.find_first_of(".,") == 0 && RE2::PartialMatch(before, ends_word)) figure.erase(0, 1);
  RE2::GlobalReplace(&figure, spacing, "_");

  const bool is_point_decimal = mark != 0 ? mark == '.' : figure.find('.') != std::string::npos;
  if (is_shortened(outline, is_point_decimal))
    return failure("it may be shortened, as 1.2k is; capture(text, /…/) can pick the number out");
  if (mark == 0) mark = HAG_TRY(decimal_mark_in(figure, text, outline));
  const std::string digits = HAG_TRY(without_grouping(figure, mark)) + exponent;
  return number_spelt((HAG_TRY(is_negative(outline, figure)) ? "-" : "") + digits);
}

}  // namespace hag
