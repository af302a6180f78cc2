// looks_like: the page, or an element, against a baseline.
#include "runtime/browser/baselines.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/picture.hpp"
#include "stdlib/browser/functions.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::stdlib::browsing {
namespace {

// With no target, the options may come second.
Result<LookOptions> look_options_from(const Value& second, const Value& third) {
  using enum Value::Type;
  if (second.is(object) && !third.is_null()) return usage_error("the options of `looks_like` come last");
  const Value& given = second.is(object) ? second : third;
  HAG_TRY(check_fields("looks_like", given,
                       {{"mask"}, {"full_page", {boolean, null}}, {"tolerance"}, {"color_tolerance"}}));
  LookOptions options{.full_page = given["full_page"].is_true()};
  if (second.is(locator)) options.target = second.as_locator();
  if (const Value& pixels = given["tolerance"]; !pixels.is_null())
    options.tolerance =
        HAG_TRY(whole_number(pixels, "`tolerance`, a count of pixels,", 0, max_picture_pixels));
  if (const Value& levels = given["color_tolerance"]; !levels.is_null())
    options.color_tolerance = HAG_TRY(whole_number(levels, "`color_tolerance`", 0, 254));
  if (given["mask"].is_null()) return options;
  for (const Value& mask : given["mask"].is(list) ? given["mask"].as_list() : Value::List{given["mask"]}) {
    if (!mask.is(locator)) return wrong_type("`mask`", "a locator or a list of them", mask);
    options.mask.push_back(mask.as_locator());
  }
  return options;
}

}  // namespace

Result<void> check_looks_like(const Value::List& literals) {
  if (literals[0].is(Value::Type::text)) HAG_TRY(browser::check_baseline_name(literals[0].as_text()));
  const auto is_options = [](const Value& given) { return given.is(Value::Type::object); };
  HAG_TRY(look_options_from(literals[1], is_options(literals[2]) ? literals[2] : Value()));
  return {};
}

Result<Value> looks_like(const Call& call) {
  LookOptions options = HAG_TRY(look_options_from(call.arguments[1], call.arguments[2]));
  options.within = browser::time_left_in_check(*call.page).value_or(call.time_allowed);
  HAG_TRY(browser::compare_with_baseline(call.page->context(), call.arguments[0].as_text(), options));
  return true;
}

}  // namespace hag::stdlib::browsing
