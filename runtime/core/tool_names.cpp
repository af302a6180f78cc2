#include "runtime/core/tool_names.hpp"

#include <fmt/format.h>

#include "runtime/core/text.hpp"

namespace hag {

Result<const Tool*> tool_named(const std::string& name, const std::vector<Tool>& tools) {
  std::vector<std::string> names;
  for (const Tool& tool : tools) {
    if (tool.name == name) return &tool;
    names.push_back(tool.name);
  }
  std::vector<std::string> hints = did_you_mean(name, names);
  if (hints.empty() && !names.empty()) hints = {fmt::format("there are: {}", fmt::join(names, ", "))};
  return usage_error(fmt::format("there is no tool `{}`", name), std::move(hints));
}

}  // namespace hag
