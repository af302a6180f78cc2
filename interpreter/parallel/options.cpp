#include "interpreter/parallel/options.hpp"

#include <limits>

#include "interpreter/check/options.hpp"
#include "stdlib/values/arguments.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::interpreter {
namespace {

constexpr int max_workers = 32;
constexpr double slowest_rate = 0.001;

Result<void> set_loop_option(LoopOptions& options, const std::string& name, const Value& value) {
  if (name == "workers") {
    options.workers = HAG_TRY(stdlib::whole_number(value, "`workers`", 1, max_workers));
  } else if (name == "max_failures") {
    options.max_failures =
        HAG_TRY(stdlib::whole_number(value, "`max_failures`", 1, std::numeric_limits<int>::max()));
  } else if (name == "rate") {
    options.rate = value.number_or(0);
    if (options.rate < slowest_rate)
      return wrong_type("`rate`", "a number of requests a second, from 0.001", value);
  } else if (name == "checkpoint") {
    options.checkpoint = value.text_or_empty();
    if (options.checkpoint.empty() || options.checkpoint.find('\0') != std::string::npos)
      return wrong_type("`checkpoint`", "a file's name", value);
  } else {
    if (!value.is(Value::Type::boolean)) return wrong_type("`allow_changes`", "a boolean", value);
    options.allows_changes = value.as_boolean();
  }
  return {};
}

}  // namespace

Result<LoopOptions> loop_options_from(const Value& given) {
  LoopOptions options;
  if (given.is_null()) return options;
  if (!given.is(Value::Type::object)) return wrong_type("`using`", "an object", given);
  for (const auto& [name, value] : given.as_object()) {
    HAG_TRY(check_option("parallel for", name, parallel_option_names()));
    if (!value.is_null()) HAG_TRY(set_loop_option(options, name, value));
  }
  return options;
}

}  // namespace hag::interpreter
