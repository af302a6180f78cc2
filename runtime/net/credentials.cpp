#include "runtime/net/credentials.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <hag/json.hpp>

#include "runtime/net/url.hpp"
#include "runtime/secrets/names.hpp"

namespace hag::net {
namespace {

constexpr const char* stars = "***";

// name=value pairs, as in a query, a fragment or a form.
std::string mask_pairs(const std::string& text) {
  static const RE2 pair(R"(([^?#&;=]*)=([^#&]*))", RE2::Latin1);
  std::string masked;
  const char* done = text.data();
  re2::StringPiece rest = text;
  for (re2::StringPiece name, value; RE2::FindAndConsume(&rest, pair, &name, &value);) {
    // A value may be an address with pairs of its own.
    const std::string inner = net::percent_decode({value.data(), value.size()});
    static const RE2 inner_name(R"([?&#]([^?#&=]*)=)");
    bool is_hidden = names_credential(net::percent_decode({name.data(), name.size()}));
    re2::StringPiece inside = inner;
    for (std::string one; !is_hidden && RE2::FindAndConsume(&inside, inner_name, &one);)
      is_hidden = names_credential(one);
    if (!is_hidden || value.empty()) continue;
    masked.append(done, value.data()).append(stars);
    done = value.data() + value.size();
  }
  return masked.append(done, text.data() + text.size());
}

Value mask_fields(Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = mask_fields(std::move(item));
  } else if (value.is(Value::Type::object)) {
    for (auto& [name, field] : value.edit_object())
      field = names_credential(name) && !field.is_null() ? stars : mask_fields(std::move(field));
  }
  return value;
}

std::string mask_parts(const std::string& body) {
  static const RE2 head(
      R"re((?i)content-disposition: form-data; name="([^"]*)"[^\r]*(?:\r\n[^\r]+)*\r\n\r\n)re", RE2::Latin1);
  const std::string boundary = "\r\n" + body.substr(0, body.find('\r'));
  std::string masked;
  size_t done = 0;
  re2::StringPiece rest = body;
  for (std::string name; RE2::FindAndConsume(&rest, head, &name);) {
    const size_t start = body.size() - rest.size();
    if (!names_credential(name) || start < done) continue;
    masked.append(body, done, start - done).append(stars);
    done = std::min(body.find(boundary, start), body.size());
  }
  return masked.append(body, done);
}

}  // namespace

bool names_credential(std::string_view name) {
  return looks_secret(name, Suspicion::wire);
}

std::string mask_address(std::string url) {
  static const RE2 user(R"(^(\w+://)[^/?#]*@)");
  RE2::Replace(&url, user, R"(\1)");
  const size_t pairs = std::min(url.find_first_of("?#;"), url.size());
  return url.substr(0, pairs) + mask_pairs(url.substr(pairs));
}

std::string mask_header(std::string_view name, const std::string& value) {
  return names_credential(name) ? stars : mask_address(value);
}

std::string mask_body(const std::string& body, const std::string& type) {
  if (type.starts_with("application/x-www-form-urlencoded") && !body.starts_with('{'))
    return mask_pairs(body);
  if (type.starts_with("multipart/form-data")) return mask_parts(body);
  // Pages often send JSON under another type.
  const Result<Value> json = parse_value(body);
  if (!json) return type.starts_with("text/plain") ? mask_pairs(body) : body;
  const Value masked = mask_fields(*json);
  return masked == *json ? body : dump_value(masked);
}

}  // namespace hag::net
