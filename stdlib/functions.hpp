// The code behind the table in library.cpp.
#pragma once

#include "interpreter/library.hpp"

namespace hag::stdlib {

using Call = interpreter::BuiltinCall;

// numbers.cpp
Result<Value> number(const Call& call);

// text.cpp
Result<Value> string(const Call& call);
Result<Value> trim(const Call& call);
Result<Value> lower(const Call& call);
Result<Value> upper(const Call& call);
Result<Value> split(const Call& call);
Result<Value> join(const Call& call);
Result<Value> replace(const Call& call);
Result<Value> capture(const Call& call);
Result<Value> url_encode(const Call& call);
std::string_view trimmed(std::string_view text);

// lists.cpp
Result<Value> len(const Call& call);
Result<Value> keys(const Call& call);
Result<Value> append(const Call& call);
Result<Value> pluck(const Call& call);
Result<Value> sort(const Call& call);
Result<Value> sum(const Call& call);
Result<Value> range(const Call& call);

// files.cpp
Result<Value> env(const Call& call);
Result<Value> read_text(const Call& call);
Result<Value> read_json(const Call& call);
Result<Value> read_csv(const Call& call);
Result<Value> write_text(const Call& call);
Result<Value> write_json(const Call& call);
Result<Value> write_csv(const Call& call);

}  // namespace hag::stdlib
