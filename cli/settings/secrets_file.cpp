#include "cli/settings/secrets_file.hpp"

#include <fmt/format.h>

#include <re2/re2.h>
#include <cmath>

#include <optional>

#include "grammar/characters.hpp"
#include "grammar/source.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/functions/encoding.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/values.hpp"

namespace hag::cli {
namespace {

using SecretValues = std::map<std::string, std::string>;

Result<SecretValues> secrets_from_json(const std::string& file, std::string_view text) {
  const Result<Value> object = parse_value(text);
  if (!object) return usage_error(fmt::format("{} starts like JSON, but is not", file));
  SecretValues secrets;
  for (const auto& [name, value] : object->as_object()) {
    // The number 12.50 has lost its last digit by now.
    const bool is_whole = value.is(Value::Type::number) && std::trunc(value.as_number()) == value.as_number();
    if (!value.is(Value::Type::text) && !is_whole) {
      return usage_error(fmt::format("in {}, the secret `{}` must be text", file, name));
    }
    secrets[name] = hag::text_form(value);
  }
  return secrets;
}

// Nothing if it cannot be told where the value ends.
std::optional<std::string> value_in(std::string_view written) {
  static const RE2 commented(R"re((?:"([^"]*)"|'([^']*)')\s*#.*)re");
  static const RE2 quoted(R"re("(.*)"|'(.*)')re");
  static const RE2 comment(R"(\s#)");
  const std::string text(written);
  std::string in_double;
  std::string in_single;
  if (RE2::FullMatch(text, commented, &in_double, &in_single) ||
      RE2::FullMatch(text, quoted, &in_double, &in_single)) {
    return in_double + in_single;
  }
  return RE2::PartialMatch(text, comment) ? std::nullopt : std::optional(text);
}

Result<SecretValues> secrets_from_lines(const grammar::Source& source) {
  SecretValues secrets;
  const int lines = source.position(static_cast<std::uint32_t>(source.text().size())).line;
  for (int number = 1; number <= lines; ++number) {
    std::string_view line = trimmed(source.slice(source.line(number)));
    if (line.empty() || line.starts_with('#')) continue;
    if (line.starts_with("export ")) line = trimmed(line.substr(line.find(' ')));
    const std::string_view name = grammar::leading_word(line);
    const std::string_view rest = trimmed(line.substr(name.size()));
    if (name.empty() || !rest.starts_with('=')) {
      return usage_error(
          fmt::format("line {} of {} is not NAME=VALUE", number, source.name()),
          {"a name has letters, digits and `_`; a value with several lines needs a JSON file"});
    }
    const std::optional<std::string> value = value_in(trimmed(rest.substr(1)));
    if (!value) {
      return usage_error(fmt::format("on line {} of {}, `#` may start a comment or be part of the value",
                                     number, source.name()),
                         {"put the value in quotes"});
    }
    secrets[std::string(name)] = *value;
  }
  return secrets;
}

}  // namespace

Result<SecretValues> read_secrets_file(const std::filesystem::path& path) {
  const Result<std::string> text = stdlib::read_text_file(path);
  if (!text) return usage_error(text.error().message, text.error().hints);
  if (trimmed(*text).starts_with('{')) return secrets_from_json(path, *text);
  return secrets_from_lines({path, *text});
}

}  // namespace hag::cli
