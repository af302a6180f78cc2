#include "stdlib/builtins.hpp"

#include "embedded/std_consent.hpp"
#include "embedded/std_forms.hpp"
#include "embedded/std_paging.hpp"
#include "embedded/std_tables.hpp"
#include "stdlib/browser/functions.hpp"
#include "stdlib/functions/functions.hpp"

namespace hag::stdlib {
namespace {

std::vector<Builtin> define_functions() {
  using enum Builtin::Effect;
  using Reach = Builtin::Reach;
  using Type = Value::Type;
  const Builtin::Parameter value{"value"};
  const Builtin::Parameter text{"text", {Type::text}};
  const Builtin::Parameter list{"list", {Type::list}};
  const Builtin::Parameter path{"path", {Type::text}};
  const Builtin::Parameter rows{"rows", {Type::object, Type::list}};
  const Builtin::Parameter object{"object", {Type::object}};
  const Builtin::Parameter amount{"number", {Type::number}};
  const Builtin::Parameter field{"field", {Type::text}, true};
  const Builtin::Parameter encoding{"encoding", {Type::text}, true};
  const Builtin::Parameter time{"time", {Type::text}};
  const Builtin::Parameter zone{"zone", {Type::text}, true};
  const Builtin::Parameter url{"url", {Type::text}};
  const Builtin::Parameter options{"options", {Type::object}, true};
  const Builtin::Parameter ordered{"list", {Type::list, Type::number, Type::duration, Type::text}};
  const std::vector<Type> text_or_pattern = {Type::text, Type::pattern};
  // clang-format off
  std::vector<Builtin> table = {
      {"len", {{"value", {Type::text, Type::list, Type::object}}}, gives::number,
       "The number of characters, items or fields.", len, rearranges},
      {"number", {{"text", {Type::text, Type::number}}, {"locale", {Type::text}, true}}, gives::number,
       "The one number in the text, whatever unit it has; a failure if it can be read in two ways.", number},
      {"string", {value}, gives::text, "The value as `print` shows it.", string},
      {"trim", {text}, gives::text, "The text without white space at either end.", trim},
      {"lower", {text}, gives::text, "The text in lower case.", lower},
      {"upper", {text}, gives::text, "The text in upper case.", upper},
      {"split", {text, {"separator", text_or_pattern}}, gives::list,
       "The pieces between separators; the characters if the separator is empty.", split},
      {"join", {list, {"separator", {Type::text}, true}}, gives::text, "The items as one text.", join},
      {"replace", {text, {"old", text_or_pattern}, {"new", {Type::text}}}, gives::text,
       "The text with every match replaced; `$1` to `$9` stand for a pattern's groups.", replace},
      {"capture", {text, {"pattern", {Type::pattern}}}, gives::text,
       "The first group of the first match, or the whole match if there is no group.", capture},
      {"url_encode", {{"text", {Type::text, Type::number}}}, gives::text,
       "The text as one part of a URL, with `%` escapes.", url_encode},
      {"base64_encode", {text}, gives::text, "The text in Base64.", base64_encode},
      {"base64_decode", {text}, gives::text,
       "The text that Base64 stands for; the alphabet of URLs will do.", base64_decode},
      {"pattern", {text, {"flags", {Type::text}, true}}, gives::pattern,
       "A pattern whose source is the text.", pattern},
      {"playwright", {{"locator", {Type::locator}}}, {Type::locator},
       "The locator by Playwright's rules: text matches in part, what is hidden counts, and a second match is a failure.", by_playwright},
      {"type_of", {value}, gives::text,
       "One of `null`, `boolean`, `number`, `text`, `duration`, `pattern`, `locator`, `list` and `object`, as text.", type_of, describes},
      {"round", {amount, {"digits", {Type::number}, true}}, gives::number,
       "The nearest number with that many decimals, or none; a half goes away from zero.", round},
      {"floor", {amount}, gives::number, "The whole number at or below it.", floor},
      {"ceil", {amount}, gives::number, "The whole number at or above it.", ceil},
      {"abs", {amount}, gives::number, "The number without its sign.", abs},
      {"fixed", {amount, {"digits", {Type::number}}}, gives::text,
       "The rounded number as text with that many decimals, as in `\"3.50\"`.", fixed},
      {"keys", {{"object", {Type::object}}}, gives::list, "The names of the fields, in order.", keys, rearranges},
      {"values", {object}, gives::list, "The values of the fields, in order.", values, rearranges},
      {"merge", {object, {"changes", {Type::object}}}, gives::object,
       "The object with these fields added or replaced.", merge, rearranges},
      {"to_object", {{"names", {Type::list}}, {"values", {Type::list}}}, gives::object,
       "An object with a field for each name.", to_object, rearranges},
      {"append", {list, value}, gives::list, "The list with one more item at its end.", append, rearranges},
      {"pluck", {list, {"field", {Type::text}}}, gives::list, "That field of each object in the list.", pluck},
      {"flatten", {list}, gives::list, "The items of each list in the list, in one list.", flatten, rearranges},
      {"sort", {list, {"field", {Type::text}, true}}, gives::list,
       "Numbers, texts or durations in rising order, or objects in the order of a field.", sort},
      {"min", {ordered, {"field", {}, true}}, gives::anything,
       "The item that `sort` would put first; `min(a, b)` compares two values.", min},
      {"max", {ordered, {"field", {}, true}}, gives::anything, "The greatest item, likewise.", max},
      {"unique", {list, field}, gives::list,
       "The list without items that equal an earlier one, whole or in that field.", unique, rearranges},
      {"slice", {{"list", {Type::list, Type::text}}, {"start", {Type::number}}, {"end", {Type::number}, true}}, gives::anything,
       "The items or characters from `start` up to but not including `end`; a negative one counts from the end.", slice, rearranges},
      {"reverse", {list}, gives::list, "The list from last to first.", reverse, rearranges},
      {"sum", {list}, gives::number, "The total of the numbers.", sum},
      {"range", {{"start", {Type::number}}, {"end", {Type::number}, true}, {"step", {Type::number}, true}}, gives::numbers,
       "The numbers from `start` up to but not including `end`; `range(3)` is `[0, 1, 2]`.", range},
      {"parse_json", {text}, gives::anything, "The value that JSON text stands for.", parse_json},
      {"to_json", {value, {"indent", {Type::number}, true}}, gives::text,
       "The value as JSON, on one line unless it is indented.", to_json},
      {"now", {}, gives::text, "The present time, as in `\"2026-03-01T14:30:00.000Z\"`.", now, reads},
      {"today", {zone}, gives::text, "The present date, as in `\"2026-03-01\"`.", today, reads},
      {"parse_time", {text, {"format", {Type::text, Type::null}, true}, zone}, gives::text,
       "The date or time that the text names.", parse_time},
      {"format_time", {time, {"format", {Type::text}}, zone}, gives::text,
       "The date or time written in that format.", format_time},
      {"add_time", {time, {"amount", {Type::duration, Type::object}}, zone}, gives::text,
       "The date or time moved by a duration, or by calendar units such as `{months: 1, days: -2}`.", add_time},
      {"time_between", {{"start", {Type::text}}, {"end", {Type::text}}}, gives::duration,
       "The duration from one date or time to another.", time_between},
      {"url_decode", {text}, gives::text, "The text with its `%` escapes undone.", url_decode},
      {"parse_url", {url}, gives::object,
       "`{scheme, host, port, origin, path, query, fragment}`; `query` has each parameter's first value.", parse_url},
      {"resolve_url", {url, {"link", {Type::text}}}, gives::text,
       "Where a link on the page at `url` leads.", resolve_url},
      {"with_query", {url, {"fields", {Type::object}}}, gives::text,
       "The URL with these parameters set; `null` removes one, and a list repeats it.", with_query},
      {"http_get", {url, options}, gives::object,
       "Makes a GET request, and gives `{url, status, headers, body, json}`.", http_get, reads, Reach::network},
      {"http_post", {url, options}, gives::object, "Makes a POST request, likewise.", http_post, acts, Reach::network},
      {"http_request", {{"method", {Type::text}}, url, options}, gives::object,
       "Makes a request with any method, likewise.", http_request, acts, Reach::network},
      {"totp", {{"key", {Type::text}}, options}, gives::text,
       "The present one-time code for a Base32 key or an `otpauth:` address.", totp, reads},
      {"uuid", {}, gives::text, "A random UUID.", uuid, reads},
      {"unique_id", {{"prefix", {Type::text}, true}}, gives::text,
       "The prefix, then twelve random letters and digits.", unique_id, reads},
      {"unique_email", {{"domain", {Type::text}, true}}, gives::text,
       "A new address at that domain or `example.com`; given a whole address, it adds `+` and an id.", unique_email, reads},
      {"random_integer", {{"low", {Type::number}}, {"high", {Type::number}}}, gives::number,
       "A whole number from `low` to `high`, both included.", random_integer, reads},
      {"env", {{"name", {Type::text}}, {"default", {}, true}}, gives::anything,
       "An environment variable, or else the default or `null`.", env, reads, Reach::environment},
      {"read_text", {path, encoding}, gives::text, "A file's text.", read_text, reads, Reach::files},
      {"read_json", {path}, gives::anything, "The value in a JSON file.", read_json, reads, Reach::files},
      {"read_jsonl", {path}, gives::list, "The value on each line of a JSON Lines file.", read_jsonl, reads, Reach::files},
      {"read_csv", {path, encoding, {"separator", {Type::text}, true}}, gives::list,
       "A CSV file's rows, as objects whose fields are named by the first row.", read_csv, reads, Reach::files},
      {"write_text", {path, text}, gives::nothing, "Replaces a file with the text.", write_text, writes, Reach::files},
      {"write_json", {path, value}, gives::nothing,
       "Replaces a file with the value as JSON.", write_json, writes, Reach::files},
      {"write_csv", {path, {"rows", {Type::list}}}, gives::nothing,
       "Replaces a file with the rows, which are objects or lists, as CSV.", write_csv, writes, Reach::files},
      {"append_csv", {path, rows}, gives::nothing,
       "Adds an object, or each of a list, to a CSV file as a row.", append_csv, writes, Reach::files},
      {"append_jsonl", {path, rows}, gives::nothing,
       "Adds an object, or each item of a list, to a JSON Lines file as a line.", append_jsonl, writes, Reach::files},
  };
  // clang-format on
  std::ranges::move(browser_functions(), std::back_inserter(table));
  return table;
}

}  // namespace

const Library& library() {
  static const Library standard{define_functions(),
                                {{"std/consent", embedded::std_consent},
                                 {"std/forms", embedded::std_forms},
                                 {"std/paging", embedded::std_paging},
                                 {"std/tables", embedded::std_tables}}};
  return standard;
}

}  // namespace hag::stdlib
