// What the functions on URLs and those that make requests share.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>

#include "runtime/net/url.hpp"

namespace hag::stdlib {

// As in "a=1&b=x%20y". A list repeats its name, and null leaves it out.
Result<std::string> encode_fields(const Value::Object& fields);

// Replaces the parameters that `fields` names, and keeps the others as they are written.
Result<void> set_query(net::Url& url, const Value::Object& fields);

}  // namespace hag::stdlib
