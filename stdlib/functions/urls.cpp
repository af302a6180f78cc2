// Built-in functions that take URLs apart and put them together.
#include "stdlib/functions/urls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "stdlib/functions/encoding.hpp"
#include "stdlib/functions/functions.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {
namespace {

Result<net::Url> absolute_url(const Value& text) {
  if (auto url = net::parse_url(text.as_text())) return std::move(*url);
  return failure(fmt::format("{} is not a whole URL", describe(text)),
                 {"for a link on a page, use resolve_url(page.url, …)"});
}

// Each "name=value" of a query.
std::vector<std::string_view> parameters_of(const net::Url& url) {
  std::vector<std::string_view> found;
  const std::string_view query = url.query;
  for (size_t begin = 1, end = 0; begin < query.size(); begin = end + 1) {
    end = std::min(query.size(), query.find('&', begin));
    if (end > begin) found.push_back(query.substr(begin, end - begin));
  }
  return found;
}

std::string form_decoded(std::string_view encoded) {
  std::string text(encoded);
  std::ranges::replace(text, '+', ' ');
  return net::percent_decode(text);
}

std::string name_of(std::string_view parameter) {
  return form_decoded(parameter.substr(0, parameter.find('=')));
}

}  // namespace

Result<std::string> encode_fields(const Value::Object& fields) {
  std::string text;
  for (const auto& [name, given] : fields) {
    for (const Value& value : given.is(Value::Type::list) ? given.as_list() : Value::List{given}) {
      if (value.is_null()) continue;
      if (!value.is(Value::Type::text) && !value.is(Value::Type::number) && !value.is(Value::Type::boolean))
        return wrong_type(fmt::format("the field `{}`", name), "text, a number or a boolean", value);
      text +=
          fmt::format("{}{}={}", text.empty() ? "" : "&", net::percent_encode(name),
                      net::percent_encode(value.is(Value::Type::text) ? value.as_text() : text_form(value)));
    }
  }
  return text;
}

Result<void> set_query(net::Url& url, const Value::Object& fields) {
  const Value given = fields;
  std::vector<std::string_view> parameters = parameters_of(url);
  std::erase_if(parameters, [&](std::string_view old) { return given.find(name_of(old)) != nullptr; });
  const std::string added = HAG_TRY(encode_fields(fields));
  if (!added.empty()) parameters.emplace_back(added);
  url.query = parameters.empty() ? "" : fmt::format("?{}", fmt::join(parameters, "&"));
  return {};
}

Result<Value> url_decode(const Call& call) {
  return as_decoded_text(net::percent_decode(call.arguments[0].as_text()), "url_decode");
}

Result<Value> parse_url(const Call& call) {
  const net::Url url = HAG_TRY(absolute_url(call.arguments[0]));
  Value::Object query;
  std::set<std::string> seen;
  for (const std::string_view parameter : parameters_of(url)) {
    const size_t equals = parameter.find('=');
    if (!seen.insert(name_of(parameter)).second) continue;
    query.emplace_back(name_of(parameter),
                       equals == std::string_view::npos ? "" : form_decoded(parameter.substr(equals + 1)));
  }
  return Value::Object{{"scheme", url.scheme},
                       {"host", url.host},
                       {"port", url.port != 0 ? Value(url.port) : Value()},
                       {"origin", url.origin()},
                       {"path", url.path},
                       {"query", std::move(query)},
                       {"fragment", url.fragment.empty() ? "" : url.fragment.substr(1)}};
}

Result<Value> resolve_url(const Call& call) {
  const auto url = net::resolve_url(HAG_TRY(absolute_url(call.arguments[0])), call.arguments[1].as_text());
  if (!url) return failure(fmt::format("{} is not a link", describe(call.arguments[1])));
  return url->text();
}

// By hand around the query, so that a path under --base-url will do as well as a whole URL.
Result<Value> with_query(const Call& call) {
  const std::string& text = call.arguments[0].as_text();
  const size_t end = std::min(text.size(), text.find('#'));
  const size_t begin = std::min(end, text.find('?'));
  net::Url url{.query = text.substr(begin, end - begin)};
  HAG_TRY(set_query(url, call.arguments[1].as_object()));
  return text.substr(0, begin) + url.query + text.substr(end);
}

}  // namespace hag::stdlib
