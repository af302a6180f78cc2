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
Result<Value> patch_response(const Call& call);
Result<Value> block(const Call& call);
Result<Value> unstub(const Call& call);
Result<Value> requests(const Call& call);
Result<Value> wait_for_request(const Call& call);
Result<Value> ignore_requests(const Call& call);
Result<Value> throttle(const Call& call);
Result<Value> set_headers(const Call& call);
Result<Value> http_auth(const Call& call);

// clock.cpp
Result<Value> set_clock(const Call& call);
Result<Value> advance_clock(const Call& call);
Result<Value> pause_clock(const Call& call);
Result<Value> resume_clock(const Call& call);

// sockets.cpp
Result<Value> socket_messages(const Call& call);
Result<Value> wait_for_socket_message(const Call& call);

// access.cpp
Result<Value> clipboard(const Call& call);
Result<Value> set_clipboard(const Call& call);
Result<Value> set_permissions(const Call& call);
Result<Value> init_script(const Call& call);

// reads.cpp
Result<Value> appears(const Call& call);
Result<Value> lines_of(const Call& call);
Result<Value> box_of(const Call& call);
Result<Value> style_of(const Call& call);
Result<Value> property_of(const Call& call);

// looks.cpp
Result<Value> looks_like(const Call& call);
Result<void> check_looks_like(const Value::List& literals);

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

// Lets the page finish what it is doing, so that the logs hold all that came before.
Result<void> catch_up(const Call& call);

}  // namespace browsing
}  // namespace hag::stdlib
