#include "stdlib/values/builtin.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hag::stdlib {

const Builtin* Library::find(std::string_view name) const {
  const auto found = std::ranges::find(functions, name, &Builtin::name);
  return found != functions.end() ? &*found : nullptr;
}

std::string signature(const Builtin& builtin) {
  std::vector<std::string> names;
  names.reserve(builtin.parameters.size());
  for (const auto& parameter : builtin.parameters) {
    names.push_back(fmt::format("{}{}", parameter.name, parameter.optional ? "?" : ""));
  }
  return fmt::format("{}({})", builtin.name, fmt::join(names, ", "));
}

}  // namespace hag::stdlib
