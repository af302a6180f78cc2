// Checks on the arguments of built-in functions.
#pragma once

#include "stdlib/values/builtin.hpp"

namespace hag::stdlib {

// Whether the parameter at that index takes this type.
Result<void> check_argument(const Builtin& builtin, size_t at, const Value& given);

// What the table's types cannot express.
Result<int> whole_number(const Value& given, std::string_view subject, int least, int most);
Result<void> check_options(const Value& options, const std::vector<std::string>& known);

}  // namespace hag::stdlib
