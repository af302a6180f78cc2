// The code behind the table in stdlib/builtins.cpp.
#pragma once

#include "stdlib/values/arguments.hpp"
#include "stdlib/values/builtin.hpp"

namespace hag::stdlib {

using Call = BuiltinCall;

// numbers.cpp
Result<Value> number(const Call& call);
Result<Value> round(const Call& call);
Result<Value> floor(const Call& call);
Result<Value> ceil(const Call& call);
Result<Value> abs(const Call& call);
Result<Value> fixed(const Call& call);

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

// lists.cpp
Result<Value> len(const Call& call);
Result<Value> keys(const Call& call);
Result<Value> append(const Call& call);
Result<Value> pluck(const Call& call);
Result<Value> flatten(const Call& call);
Result<Value> sort(const Call& call);
Result<Value> sum(const Call& call);
Result<Value> range(const Call& call);
Result<Value> min(const Call& call);
Result<Value> max(const Call& call);
Result<Value> unique(const Call& call);
Result<Value> slice(const Call& call);
Result<Value> reverse(const Call& call);

// data.cpp
Result<Value> values(const Call& call);
Result<Value> merge(const Call& call);
Result<Value> to_object(const Call& call);
Result<Value> type_of(const Call& call);
Result<Value> pattern(const Call& call);
Result<Value> by_playwright(const Call& call);
Result<Value> parse_json(const Call& call);
Result<Value> to_json(const Call& call);
Result<Value> base64_encode(const Call& call);
Result<Value> base64_decode(const Call& call);

// times.cpp
Result<Value> now(const Call& call);
Result<Value> today(const Call& call);
Result<Value> parse_time(const Call& call);
Result<Value> format_time(const Call& call);
Result<Value> add_time(const Call& call);
Result<Value> time_between(const Call& call);
Result<Duration> since_epoch(const Value& text, const Value& zone = {});

// urls.cpp
Result<Value> url_decode(const Call& call);
Result<Value> parse_url(const Call& call);
Result<Value> resolve_url(const Call& call);
Result<Value> with_query(const Call& call);

// http.cpp
Result<Value> http_get(const Call& call);
Result<Value> http_post(const Call& call);
Result<Value> http_request(const Call& call);

// codes.cpp
Result<Value> totp(const Call& call);
Result<Value> uuid(const Call& call);
Result<Value> unique_id(const Call& call);
Result<Value> unique_email(const Call& call);
Result<Value> random_integer(const Call& call);

// files.cpp
Result<Value> env(const Call& call);
Result<Value> read_text(const Call& call);
Result<Value> read_json(const Call& call);
Result<Value> read_jsonl(const Call& call);
Result<Value> read_csv(const Call& call);
Result<Value> write_text(const Call& call);
Result<Value> write_json(const Call& call);
Result<Value> write_csv(const Call& call);
Result<Value> append_csv(const Call& call);
Result<Value> append_jsonl(const Call& call);

}  // namespace hag::stdlib
