// The built-in functions that change how the browser behaves, or tell what it has done.
#pragma once

#include "stdlib/values/arguments.hpp"
#include "stdlib/values/builtin.hpp"

namespace hag::stdlib {

std::vector<Builtin> browser_functions();

// The code behind that table.
namespace browsing {

using Call = BuiltinCall;

// requests.cpp
Result<Value> stub(const Call& call);
Result<Value> block(const Call& call);
Result<Value> unstub(const Call& call);
Result<Value> requests(const Call& call);
Result<Value> wait_for_request(const Call& call);
Result<Value> ignore_requests(const Call& call);
Result<Value> throttle(const Call& call);
Result<Value> set_headers(const Call& call);
Result<Value> http_auth(const Call& call);

// reads.cpp
Result<Value> appears(const Call& call);
Result<Value> lines_of(const Call& call);
Result<Value> box_of(const Call& call);
Result<Value> style_of(const Call& call);
Result<Value> property_of(const Call& call);

// surroundings.cpp
Result<Value> emulate(const Call& call);
Result<Value> cookies(const Call& call);
Result<Value> set_cookie(const Call& call);
Result<Value> clear_cookies(const Call& call);
Result<Value> all_matches(const Call& call);
Result<Value> drawn(const Call& call);
Result<Value> dialog_messages(const Call& call);
Result<Value> forget_dialog(const Call& call);
Result<Value> console_messages(const Call& call);
Result<Value> console_errors(const Call& call);

Result<Value> has_more_pages(const Call& call);

// A usage error unless each field of `options`, which may be null, is among `known` and has one of its types.
Result<void> check_fields(std::string_view function, const Value& options,
                          const std::vector<Builtin::Parameter>& known);

// Lets the page finish what it is doing, so that the logs hold all that came before.
Result<void> catch_up(const Call& call);

}  // namespace browsing
}  // namespace hag::stdlib
