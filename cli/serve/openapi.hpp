// The server's OpenAPI document. Requests are checked against it, and /doc is made from it.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <string_view>

namespace hag::cli::serve {

std::string_view openapi_text();
const Value& openapi_document();

// What a `$ref` in the document stands for; any other part as it is.
const Value& resolved(const Value& part);

// An error that names the field, unless `value` fits the schema of that name.
Result<void> check_against(std::string_view schema, const Value& value);

// One HTML page, which loads nothing and runs nothing.
std::string doc_page();

}  // namespace hag::cli::serve
