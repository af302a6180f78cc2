// Checks on the arguments of built-in functions.
#pragma once

#include <algorithm>

#include "stdlib/values/builtin.hpp"

namespace hag::stdlib {

tl::unexpected<Error> wrong_argument(const Builtin& builtin, size_t at, const Value& given);

// Whether the parameter at that index takes this type.
inline Result<void> check_argument(const Builtin& builtin, size_t at, const Value& given) {
  const std::vector<Value::Type>& types = builtin.parameters.at(at).types;
  if (types.empty() || std::ranges::find(types, given.type()) != types.end()) return {};
  return wrong_argument(builtin, at, given);
}

// What the table's types cannot express.
Result<int> whole_number(const Value& given, std::string_view subject, int least, int most);
Result<void> check_options(const Value& options, const std::vector<std::string>& known);

}  // namespace hag::stdlib
