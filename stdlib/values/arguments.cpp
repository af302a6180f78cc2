#include "stdlib/values/arguments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/core/text.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {

tl::unexpected<Error> wrong_argument(const Builtin& builtin, size_t at, const Value& given) {
  const std::vector<Value::Type>& types = builtin.parameters.at(at).types;
  Error error = wrong_type(fmt::format("`{}`", builtin.name), type_names(types), given).value();
  if (given.is(Value::Type::locator))
    error.hints = {"to read a locator, write `text of` or `count of` before it"};
  return tl::unexpected(std::move(error));
}

Result<int> whole_number(const Value& given, std::string_view subject, int least, int most) {
  const double found = given.number_or(NAN);
  if (found >= least && found <= most && found == std::trunc(found)) return static_cast<int>(found);
  return wrong_type(subject, fmt::format("a whole number from {} to {}", least, most), given);
}

Result<void> check_options(const Value& options, const std::vector<std::string>& known) {
  if (!options.is(Value::Type::object)) return {};
  for (const auto& [name, value] : options.as_object()) {
    if (std::ranges::find(known, name) != known.end()) continue;
    std::vector<std::string> hints = did_you_mean(name, known);
    if (hints.empty()) hints = {fmt::format("the options are {}", fmt::join(known, ", "))};
    return usage_error(fmt::format("there is no option `{}`", name), std::move(hints));
  }
  return {};
}

Result<void> check_fields(std::string_view function, const Value& options,
                          const std::vector<Builtin::Parameter>& known) {
  if (options.is_null()) return {};
  HAG_TRY(check_options(options, names_of(known)));
  for (const auto& [name, value] : options.as_object()) {
    const auto field = std::ranges::find(known, name, &Builtin::Parameter::name);
    if (!field->types.empty() && std::ranges::find(field->types, value.type()) == field->types.end()) {
      return usage_error(fmt::format("the `{}` of `{}` must be {}, not {}", name, function,
                                     type_names(field->types), type_name(value.type())));
    }
  }
  return {};
}

std::vector<std::string> names_of(const std::vector<Builtin::Parameter>& fields) {
  std::vector<std::string> names;
  names.reserve(fields.size());
  for (const auto& one : fields) names.emplace_back(one.name);
  return names;
}

bool is_step(const Builtin& builtin, const Value& first_argument) {
  if (builtin.effect != Builtin::Effect::acts) return builtin.effect == Builtin::Effect::writes;
  if (builtin.reach != Builtin::Reach::network) return true;
  // Where a request has a method, that comes first. These two only read.
  const std::string method = lower_ascii(first_argument.text_or_empty());
  return method != "get" && method != "head";
}

Result<void> check_denial(const Value& whole, const Value& part) {
  const Value::List& items = whole.list_or_empty();
  const auto known = std::ranges::find_if_not(items, &Value::is_null);
  const auto is_alike = [&](const Value& item) { return item.type() == part.type(); };
  if (part.is_null() || known == items.end() || std::ranges::any_of(items, is_alike)) return {};
  return usage_error(
      fmt::format("this check cannot fail: it looks for {}, and no item of the list has that type",
                  type_name(part.type())),
      {fmt::format("the list has {}; to convert, use number(…) or string(…)", type_name(known->type()))});
}

}  // namespace hag::stdlib
