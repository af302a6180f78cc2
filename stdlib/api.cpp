// The functions of <hag/builtins.hpp> and <hag/text.hpp>, which go through the table as a script does.
#include <fmt/format.h>

#include <algorithm>
#include <hag/builtins.hpp>
#include <hag/reading_loop.hpp>
#include <hag/text.hpp>
#include <mutex>
#include <set>

#include "runtime/browser/context/context.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/field_names.hpp"
#include "stdlib/builtins.hpp"
#include "stdlib/values/arguments.hpp"
#include "stdlib/values/assignment.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/presence.hpp"
#include "stdlib/values/values.hpp"

namespace hag {
namespace {

using stdlib::Builtin;

// A check takes such an error for "not yet", as when an attribute is still missing.
template <class T>
Result<T> noting_null(Result<T> result, bool has_null) {
  if (!result && has_null) result.error().code = ErrorCode::null_value;
  return result;
}

Result<void> check_arguments(const Builtin& builtin, const Value::List& arguments) {
  const auto least = std::ranges::count(builtin.parameters, false, &Builtin::Parameter::optional);
  if (std::ssize(arguments) < least || arguments.size() > builtin.parameters.size())
    return usage_error(fmt::format("wrong number of arguments for `{}`", signature(builtin)));
  for (size_t at = 0; at < arguments.size(); ++at)
    HAG_TRY(noting_null(check_argument(builtin, at, arguments[at]), arguments[at].is_null()));
  return {};
}

// A program keeps its secrets in plain strings, so they are known by their text alone.
void mark_secrets_in(Value& value, const Secrets& secrets) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) mark_secrets_in(item, secrets);
  } else if (value.is(Value::Type::object)) {
    for (auto& field : value.edit_object()) mark_secrets_in(field.second, secrets);
  } else if (holds_secret(secrets, value.text_or_empty())) {
    value.mark_secret();
  }
}

// The reverse, since a marked value would print otherwise than the same one in a plain string.
Value without_marks(const Value& value) {
  Value copy = value;
  if (copy.is(Value::Type::list)) {
    for (Value& item : copy.edit_list()) item = without_marks(item);
  } else if (copy.is(Value::Type::object)) {
    for (auto& field : copy.edit_object()) field.second = without_marks(field.second);
  }
  return copy.is(Value::Type::text) ? Value(copy.as_text()) : copy;
}

Result<Value> marked_if(bool is_secret, Result<Value> result) {
  if (result && is_secret) result->mark_secret();
  return result;
}

struct TrustedHosts {
  std::mutex mutex;
  std::set<std::string> names;
};

TrustedHosts& trusted_hosts() {
  static TrustedHosts hosts;
  return hosts;
}

Result<void> may_request(const PageOptions& options, const std::string& address, bool has_secret) {
  const net::Url url = net::parse_url(address).value_or(net::Url());
  const std::optional<net::Url> base = net::parse_typed_url(options.base_url);
  const std::scoped_lock lock(trusted_hosts().mutex);
  if (!has_secret || (base && base->origin() == url.origin()) || trusted_hosts().names.contains(url.host))
    return {};
  return usage_error(
      fmt::format("a secret may not be sent to {}, which is neither the base URL nor trusted", url.origin()));
}

Result<Value> run_builtin(const Builtin& builtin, Value::List& arguments, Page* page) {
  static const PageOptions no_options;
  if (builtin.needs_page() && page == nullptr)
    return usage_error(fmt::format("`{}` takes a page first", builtin.name));
  const PageOptions& options = page != nullptr ? page->options() : no_options;
  const std::filesystem::path working_folder;
  arguments.resize(builtin.parameters.size());
  if (builtin.may_change_page()) ReadingLoop::read_afresh(*page);
  if (page != nullptr && stdlib::is_step(builtin, arguments.empty() ? Value() : arguments[0]))
    ++page->context().steps_begun;
  return builtin.call(
      {arguments,
       working_folder,
       options,
       builtin.reach == Builtin::Reach::network ? options.load_timeout : options.timeout,
       page,
       {},
       [&](const std::string& url, bool has_secret) { return may_request(options, url, has_secret); }});
}

Value value_of_text(const Text& text) {
  return std::visit([](const auto& form) { return Value(form); }, text);
}

}  // namespace

Result<Value> detail::call_builtin(std::string_view name, Value::List arguments, const Secrets& secrets,
                                   Page* page) {
  const Builtin* builtin = stdlib::library().find(name);
  if (builtin == nullptr) return usage_error(fmt::format("there is no built-in function `{}`", name));
  const bool may_have_secret = has_secrets(secrets);
  const auto has_mark = [](const Value& one) { return holds_secret(one); };
  const bool keeps_marks = may_have_secret && std::ranges::any_of(arguments, has_mark);
  if (may_have_secret) {
    for (Value& argument : arguments) mark_secrets_in(argument, secrets);
  }
  HAG_TRY(check_arguments(*builtin, arguments));
  if (!may_have_secret) return run_builtin(*builtin, arguments, page);

  using enum Builtin::Effect;
  const auto is_unfit = [&](const Value& one) { return has_mark(one) || has_secret_name(secrets, one); };
  if (builtin->effect == writes && std::ranges::any_of(arguments, is_unfit))
    return usage_error(fmt::format("`{}` cannot write a secret", name));
  if (std::ranges::none_of(arguments, has_mark)) return run_builtin(*builtin, arguments, page);
  const bool is_derived = builtin->effect == rearranges
                              ? arguments[0].is_secret()
                              : builtin->effect != describes && !builtin->needs_page();
  Value result = HAG_TRY(run_builtin(*builtin, arguments, page));
  if (!keeps_marks) result = without_marks(result);
  if (is_derived) hide_texts_in(result, secrets);
  return marked_if(keeps_marks && is_derived, std::move(result));
}

void detail::prepare_builtin(std::string_view name, Page& page) {
  const Builtin* builtin = stdlib::library().find(name);
  if (builtin != nullptr && builtin->prepare != nullptr) builtin->prepare(page);
}

Result<Value> detail::call_operator(Value left, std::string_view op, const Value& right) {
  if (op == "not contains") {
    HAG_TRY(stdlib::check_denial(left, right));
    return !HAG_TRY(call_operator(std::move(left), "contains", right)).is_true();
  }
  const std::optional<grammar::Operator> known = operator_spelt(op);
  if (!known) return usage_error(fmt::format("there is no operator `{}`", op));
  const bool has_null = left.is_null() || right.is_null();
  const bool is_secret = (left.is_secret() || right.is_secret()) && !is_comparison(*known);
  return marked_if(is_secret, noting_null(apply_operator(*known, std::move(left), right), has_null));
}

void builtins::trust_host_of(const std::string& address) {
  const std::scoped_lock lock(trusted_hosts().mutex);
  if (const std::optional<net::Url> url = net::parse_typed_url(address))
    trusted_hosts().names.insert(url->host);
}

Result<bool> builtins::is_present(Page& page, const Locator& target) {
  return !HAG_TRY(page.read(stdlib::presence_of(target))).is_null();
}

Result<double> detail::as_double(const Value& number) {
  if (!number.is_long_integer()) return number.as_number();
  return failure(fmt::format("{} has more digits than a double keeps", describe_typed(number)));
}

Value::List detail::items_in(const Value& list) {
  Value::List items = list.as_list();
  if (list.is_secret()) std::ranges::for_each(items, &Value::mark_secret);
  return items;
}

Result<void> detail::require_type(const Value& value, Value::Type type) {
  if (value.is(type)) return {};
  return noting_null<void>(usage_error(fmt::format("{} is not {}", describe_typed(value), type_name(type))),
                           value.is_null());
}

std::string builtins::to_text(const Value& value) {
  return text_form(value);
}

Result<bool> builtins::compare(Value left, std::string_view op, const Value& right) {
  return calculate<bool>(std::move(left), op, right);
}

Result<Value> builtins::item(const Value& whole, const Value& key) {
  return marked_if(whole.is_secret() || key.is_secret(),
                   noting_null(item_of(whole, key), whole.is_null() || key.is_null()));
}

Result<void> builtins::assign(Value& whole, const Value& change) {
  const std::span<const Value> parts = change.list_or_empty();
  if (parts.size() < 2) return usage_error("`assign` needs a list of at least one key and a value");
  return assign_part(whole, parts.first(parts.size() - 1), parts.back());
}

Result<double> number(std::string_view text) {
  return builtins::Function<double>("number")(text);
}

Result<std::string> capture(std::string_view text, const Pattern& pattern) {
  return builtins::Function<std::string>("capture")(text, pattern);
}

Result<std::string> replace(std::string_view text, const Text& old, std::string_view replacement) {
  return builtins::Function<std::string>("replace")(text, value_of_text(old), replacement);
}

// These three take any text.
std::string trim(std::string_view text) {
  return *builtins::Function<std::string>("trim")(text);
}

std::string lower(std::string_view text) {
  return *builtins::Function<std::string>("lower")(text);
}

std::string url_encode(std::string_view text) {
  return *builtins::Function<std::string>("url_encode")(text);
}

}  // namespace hag
