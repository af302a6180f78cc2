// Checks on the arguments of built-in functions.
#pragma once

#include <algorithm>

#include "stdlib/values/builtin.hpp"

namespace hag::stdlib {

tl::unexpected<Error> wrong_argument(const Builtin& builtin, size_t at, const Value& given);

// A usage error unless each field of `options`, which may be null, is among `known` and has one of its types.
Result<void> check_fields(std::string_view function, const Value& options,
                          const std::vector<Builtin::Parameter>& known);

std::vector<std::string> names_of(const std::vector<Builtin::Parameter>& fields);

// Whether the parameter at that index takes this type, and these fields.
inline Result<void> check_argument(const Builtin& builtin, size_t at, const Value& given) {
  const auto& [name, types, optional, fields] = builtin.parameters.at(at);
  if (!fields.empty() && given.is(Value::Type::object)) return check_fields(builtin.name, given, fields);
  if (types.empty() || std::ranges::find(types, given.type()) != types.end()) return {};
  return wrong_argument(builtin, at, given);
}

// What the table's types cannot express.
Result<int> whole_number(const Value& given, std::string_view subject, int least, int most);
Result<void> check_options(const Value& options, const std::vector<std::string>& known);

// Whether the call changes or uses up something, so that a check must not repeat it.
bool is_step(const Builtin& builtin, const Value& first_argument);

// The error for a check that `whole` does not contain `part`, if their types keep that from ever failing.
Result<void> check_denial(const Value& whole, const Value& part);

}  // namespace hag::stdlib
