// A script's built-in functions and operators, for programs; see docs/reference/functions.md. This is the
// code that scripts run, so results and errors are the same.
#pragma once

#include <functional>
#include <hag/error.hpp>
#include <hag/number.hpp>
#include <hag/page.hpp>
#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace hag::detail {

Result<Value> call_builtin(std::string_view name, Value::List arguments, const Secrets& secrets, Page* page);
void prepare_builtin(std::string_view name, Page& page);
Result<Value> call_operator(Value left, std::string_view op, const Value& right);
Result<void> require_type(const Value& value, Value::Type type);
Result<double> as_double(const Value& number);
Value::List items_in(const Value& list);

}  // namespace hag::detail

namespace hag::builtins {

// What the value holds, or an error if that is no T. T is a Value, a Number, a type that a Value can hold, or
// a std::vector of such a type.
template <class T>
Result<T> as(const Value& value) {
  if constexpr (std::is_same_v<T, Value>) {
    return value;
  } else if constexpr (std::is_same_v<T, Locator>) {
    return detail::require_type(value, Value::Type::locator).map([&] { return value.as_locator(); });
  } else if constexpr (std::is_convertible_v<T, Value>) {
    HAG_TRY(detail::require_type(value, Value(T()).type()));
    if constexpr (std::is_same_v<T, bool>) return value.as_boolean();
    if constexpr (std::is_same_v<T, double>) return detail::as_double(value);
    if constexpr (std::is_same_v<T, Number>) return Number::of(value);
    if constexpr (std::is_same_v<T, std::string>) return value.as_text();
    if constexpr (std::is_same_v<T, Duration>) return value.as_duration();
    if constexpr (std::is_same_v<T, Pattern>) return value.as_pattern();
    if constexpr (std::is_same_v<T, Value::List>) return detail::items_in(value);
    if constexpr (std::is_same_v<T, Value::Object>) return value.as_object();
  } else {
    HAG_TRY(detail::require_type(value, Value::Type::list));
    T items;
    for (const Value& one : value.as_list()) items.push_back(HAG_TRY(as<typename T::value_type>(one)));
    return items;
  }
}

// The value as `print` shows it.
std::string to_text(const Value& value);

// A built-in function, whose result is taken as a T:
//
//   const hag::builtins::Function<double> round{"round"};
//   const double price = HAG_TRY(round(19.987, 2));
//
// It refuses to write any of `secrets` to a file, and adds to them the texts that it computes from one.
// Paths are relative to the working directory.
template <class T = Value>
class Function {
 public:
  explicit Function(std::string name, Secrets secrets = {})
      : name_(std::move(name)), secrets_(std::move(secrets)) {}

  template <class... Arguments>
  Result<T> operator()(const Arguments&... arguments) const {
    return detail::call_builtin(name_, {Value(arguments)...}, secrets_, nullptr).and_then(as<T>);
  }

  // One that reaches the browser or the network takes a page first, for its base URL, limits and secrets.
  // A request with a secret in it goes only to the origin of the base URL, or to a trusted host.
  template <class... Arguments>
  Result<T> operator()(Page& page, const Arguments&... arguments) const {
    return detail::call_builtin(name_, {Value(arguments)...}, page.options().secrets, &page).and_then(as<T>);
  }

  // For one that reads a log, such as `requests`: starts to keep that log.
  void prepare(Page& page) const { detail::prepare_builtin(name_, page); }

 private:
  std::string name_;
  Secrets secrets_;
};

// `op` is one of + - * / % nth
template <class T = Value>
Result<T> calculate(Value left, std::string_view op, const Value& right) {
  return detail::call_operator(std::move(left), op, right).and_then(as<T>);
}

// `op` is one of == != < <= > >= contains matches
Result<bool> compare(Value left, std::string_view op, const Value& right);

// `whole[key]`: an object's field, a list's item or a text's character.
Result<Value> item(const Value& whole, const Value& key);

// `whole[key]… = value`, where `change` is a list of the keys and then the value. Copies of `whole` stay as
// they are, and so does `whole` after an error.
Result<void> assign(Value& whole, const Value& change);

// `target is present`: whether it has a match now, visible or hidden.
Result<bool> is_present(Page& page, const Locator& target);

// A param's value, from the text that was given for it: it takes the type of its default.
Result<Value> param_like(const Value& fallback, const std::string& name, const std::string& text);

// Lets this process's HTTP requests take a secret to the host of `address`, if that is one.
void trust_host_of(const std::string& address);

// `VALUE within limit`: all that `read` does on the page has that time, in place of the usual limits.
Result<Value> with_limit(Page& page, Duration limit, const std::function<Result<Value>()>& read);

// `test … within limit`: stops `test`, and fails, when the time is up.
Result<void> within(Page& page, Duration limit, const Page::Action& test);

// What an AI step gives when its body returns `answer`, or a failure if that does not fit the JSON Schema.
Result<Value> fit_answer(const Value& answer, const Value& schema, bool allows_empty);

// A usage error unless an action's arguments, by name, fit the JSON Schema.
Result<void> check_arguments(const Value& arguments, const Value& schema);

// `optional STEP`: does the step, unless the page settles without its element.
Result<void> perform_optional(Page& page, const Step& step);

// `session name { … }`. The first of a name in this process has `sign_in` run in a browser of its own. Each
// adds the cookies and storage that it ended with to `page`.
Result<void> session(Page& page, const std::string& name, const std::function<Result<void>(Page&)>& sign_in);

// `for matches in every page of items by control using options`. `round` is given the list of each page's
// matches, and says whether to go on. `options` is an object, or null.
Result<void> every_page(Page& page, const Locator& items, const Locator& control, const Value& options,
                        const std::function<Result<bool>(const Value& matches)>& round);

// `every page of items by control using options map …`: a list with what `rule` gives for each page.
Result<Value> map_pages(Page& page, const Locator& items, const Locator& control, const Value& options,
                        const std::function<Result<Value>(const Value& matches)>& rule);

}  // namespace hag::builtins
