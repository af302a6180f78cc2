#include "stdlib/library.hpp"

#include "embedded/std_forms.hpp"
#include "stdlib/functions.hpp"

namespace hag::stdlib {
namespace {

using interpreter::Builtin;

std::vector<Builtin> define_functions() {
  using enum Builtin::Effect;
  using Reach = Builtin::Reach;
  using Type = Value::Type;
  const Builtin::Parameter value{"value"};
  const Builtin::Parameter text{"text", {Type::text}};
  const Builtin::Parameter list{"list", {Type::list}};
  const Builtin::Parameter path{"path", {Type::text}};
  const std::vector<Type> text_or_pattern = {Type::text, Type::pattern};
  // clang-format off
  return {
      {"len", {{"value", {Type::text, Type::list, Type::object}}},
       "The number of characters, items or fields.", len, rearranges},
      {"number", {{"text", {Type::text, Type::number}}},
       "The one number in the text, however it is grouped and whatever unit it has.", number},
      {"string", {value}, "The value as `print` shows it.", string},
      {"trim", {text}, "The text without white space at either end.", trim},
      {"lower", {text}, "The text in lower case.", lower},
      {"upper", {text}, "The text in upper case.", upper},
      {"split", {text, {"separator", text_or_pattern}},
       "The pieces between separators; the characters if the separator is empty.", split},
      {"join", {list, {"separator", {Type::text}, true}}, "The items as one text.", join},
      {"replace", {text, {"old", text_or_pattern}, {"new", {Type::text}}},
       "The text with every match replaced; `$1` to `$9` stand for a pattern's groups.", replace},
      {"capture", {text, {"pattern", {Type::pattern}}},
       "The first group of the first match, or the whole match if there is no group.", capture},
      {"url_encode", {{"text", {Type::text, Type::number}}},
       "The text as one part of a URL, with `%` escapes.", url_encode},
      {"keys", {{"object", {Type::object}}}, "The names of the fields, in order.", keys, rearranges},
      {"append", {list, value}, "The list with one more item at its end.", append, rearranges},
      {"pluck", {list, {"field", {Type::text}}}, "That field of each object in the list.", pluck},
      {"sort", {list, {"field", {Type::text}, true}},
       "Numbers, texts or durations in rising order, or objects in the order of a field.", sort},
      {"sum", {list}, "The total of the numbers.", sum},
      {"range", {{"start", {Type::number}}, {"end", {Type::number}, true}, {"step", {Type::number}, true}},
       "The numbers from `start` up to but not including `end`; `range(3)` is `[0, 1, 2]`.", range},
      {"env", {{"name", {Type::text}}, {"default", {}, true}},
       "An environment variable, or else the default or `null`.", env, reads, Reach::environment},
      {"read_text", {path}, "A file's text.", read_text, reads, Reach::files},
      {"read_json", {path}, "The value in a JSON file.", read_json, reads, Reach::files},
      {"read_csv", {path}, "A CSV file's rows, as objects whose fields are named by the first row.", read_csv, reads, Reach::files},
      {"write_text", {path, text}, "Replaces a file with the text.", write_text, writes, Reach::files},
      {"write_json", {path, value}, "Replaces a file with the value as JSON.", write_json, writes, Reach::files},
      {"write_csv", {path, {"rows", {Type::list}}},
       "Replaces a file with the rows, which are objects or lists, as CSV.", write_csv, writes, Reach::files},
  };
  // clang-format on
}

}  // namespace

const interpreter::Library& library() {
  static const interpreter::Library standard{define_functions(), {{"std/forms", embedded::std_forms}}};
  return standard;
}

}  // namespace hag::stdlib
