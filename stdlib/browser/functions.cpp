#include "stdlib/browser/functions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/logs.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/browser/setup/clock.hpp"
#include "runtime/browser/setup/requests.hpp"
#include "runtime/browser/sockets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::stdlib {

std::vector<Builtin> browser_functions() {
  using enum Builtin::Effect;
  using namespace browsing;
  using Type = Value::Type;
  const Builtin::Parameter url{"url", {Type::text, Type::pattern}};
  const Builtin::Parameter any_url{"url", url.types, true};
  const Builtin::Parameter target{"target", {Type::locator}};
  const Builtin::Parameter origin{"origin", {Type::text}, true};
  constexpr auto reach = Builtin::Reach::browser;
  const auto log_console = [](Page& page) { browser::keep_logs(page, {.console = true, .insists = true}); };
  const auto log_network = [](Page& page) { browser::keep_logs(page, {.network = true}); };
  const auto intercept = [](Page& page) { std::ignore = browser::expect_stubs(page.context()); };
  const auto log_sockets = [](Page& page) { browser::keep_socket_log(page.context()); };
  const auto add_clock = [](Page& page) { std::ignore = browser::install_clock(page.context()); };
  const auto options = [](std::vector<Builtin::Parameter> fields = {}) {
    return Builtin::Parameter{"options", {Type::object}, true, std::move(fields)};
  };
  const Builtin::Parameter changes{"changes",
                                   {Type::object},
                                   false,
                                   {{"status", {Type::number}},
                                    {"headers", {Type::object}},
                                    {"json", {Type::object}},
                                    {"replace", {Type::object}},
                                    {"method", {Type::text}},
                                    {"times", {Type::number}}}};
  // clang-format off
  return {
      {"stub", {url, {"response", {Type::object}}}, gives::nothing,
       "Answers the requests whose URL has that text or pattern, in place of their server.", stub, acts, reach,
       intercept},
      {"patch_response", {url, changes}, gives::nothing,
       "Lets the server answer those requests, and changes its answer.", patch_response, acts, reach, intercept},
      {"block", {url}, gives::nothing, "Makes those requests fail.", block, acts, reach, intercept},
      {"unstub", {any_url}, gives::nothing,
       "Takes back the stubs, patches and blocks that were made with that `url`, or all.", unstub, acts, reach},
      {"requests", {any_url}, gives::list, "The test's requests so far, or those whose URL has that text or pattern.",
       requests, reads, reach, log_network},
      {"wait_for_request", {url, {"method", {Type::text}, true}}, gives::object,
       "The first such request that no earlier call has given; waits for it to be sent.",
       wait_for_request, acts, reach, log_network},
      {"socket_messages", {any_url}, gives::list,
       "The test's WebSocket messages so far, as `{url, direction, text, json, base64}`.", socket_messages, reads, reach, log_sockets},
      {"wait_for_socket_message", {{"text", url.types}, options({url, {"direction", {Type::text}}})}, gives::object,
       "The first message with that text or pattern that no earlier call has given; waits for it.",
       wait_for_socket_message, acts, reach, log_sockets},
      {"ignore_requests", {url}, gives::nothing,
       "Keeps steps and reads from waiting for those requests, such as a long poll.", ignore_requests, acts, reach},
      {"throttle", {{"conditions", {Type::object}}}, gives::nothing,
       "Slows or cuts the network; `{}` restores it.", throttle, acts, reach},
      {"set_headers", {{"headers", {Type::object}}, origin}, gives::nothing,
       "Adds the headers to the requests for one origin.",
       set_headers, acts, reach},
      {"http_auth", {{"user", {Type::text}}, {"password", {Type::text}}, origin}, gives::nothing,
       "Gives the password when that origin asks for one.", http_auth, acts, reach},
      {"cookies", {}, gives::list, "The test's cookies, by name.", cookies, reads, reach},
      {"set_cookie", {{"name", {Type::text}}, {"value", {Type::text, Type::number}}, options()}, gives::nothing,
       "Sets a cookie, by default for the current page's site.", set_cookie, acts, reach},
      {"clear_cookies", {{"name", {Type::text}, true}}, gives::nothing,
       "Removes the cookies of that name, or all.", clear_cookies, acts, reach},
      {"emulate", {{"settings", {Type::object}}}, gives::nothing,
       "Changes the device, viewport, user agent, locale, time zone, colour scheme or position.", emulate, acts, reach},
      {"set_clock", {{"time", {Type::text}}, options({{"fixed", {Type::boolean}}})}, gives::nothing,
       "Tells the test's pages that it is that time. No timer fires.", set_clock, acts, reach, add_clock},
      {"advance_clock", {{"duration", {Type::duration}}, options({{"jump", {Type::boolean}}})}, gives::nothing,
       "Moves their clock on, and fires the timers that come due.", advance_clock, acts, reach, add_clock},
      {"pause_clock", {}, gives::nothing, "Stops their time, timers and animation frames.", pause_clock, acts, reach, add_clock},
      {"resume_clock", {}, gives::nothing, "Lets them go on from where they stopped.", resume_clock, acts, reach, add_clock},
      {"clipboard", {}, gives::text, "The text on the clipboard.", clipboard, reads, reach},
      {"set_clipboard", {{"text", {Type::text}}}, gives::nothing, "Puts the text on the clipboard.", set_clipboard, acts, reach},
      {"set_permissions", {{"permissions", {Type::object}}, origin}, gives::nothing,
       "Grants or denies permissions, as in `{notifications: true}`.", set_permissions, acts, reach},
      {"init_script", {{"code", {Type::text}}, {"values", {Type::object}, true}, origin}, gives::nothing,
       "Runs JavaScript in each new document, before the page's own.", init_script, acts, reach},
      {"has_more_pages", {{"known_controls", {Type::list}, true}}, {Type::boolean},
       "Whether the page shows a pager, or grows when scrolled. With names, any other button or notice beside a list counts too.",
       has_more_pages, describes, reach},
      {"appears", {target}, {Type::boolean},
       "True as soon as it is visible, and false once the page has settled and nothing can bring it in the time allowed.", appears, reads, reach},
      {"looks_like", {{"name", {Type::text}}, {"target", {Type::locator, Type::object, Type::null}, true}, {"options", {Type::object}, true}}, {Type::boolean},
       "For `expect`: the page, or that element, holds still and matches the picture `screenshots/NAME`.",
       looks_like, reads, reach, nullptr, check_looks_like},
      {"lines_of", {target}, gives::list, "The lines of its text, as they are rendered.", lines_of, reads, reach},
      {"box_of", {target}, gives::object, "Its `{x, y, width, height}`, in CSS pixels from the corner of the viewport.", box_of, reads, reach},
      {"style_of", {target, {"name", {Type::text}}}, gives::anything,
       "The computed value of a CSS property, as text.", style_of, reads, reach},
      {"property_of", {target, {"name", {Type::text}}}, gives::anything,
       "A DOM property, as the page's own scripts see it; a failure if there is none.", property_of, reads, reach},
      {"all_matches", {{"locator", {Type::locator}}}, gives::list, "As `all`, but with the hidden matches too.", all_matches, reads, reach},
      {"drawn", {{"locator", {Type::locator}}}, gives::list, "As `all`, but content with the items that a virtual list draws now.", drawn, reads, reach},
      {"dialog_messages", {}, gives::list, "The messages of the test's dialogs so far, or of the last 100.", dialog_messages, reads, reach},
      {"forget_dialog", {}, gives::nothing, "Empties that list, and makes `page.dialog` null until the next dialog opens.", forget_dialog, acts, reach},
      {"console_errors", {}, gives::list, "The text of each uncaught exception and `console.error` of the test so far.",
       console_errors, reads, reach, log_console},
      {"console_messages", {}, gives::list, "All that the test's pages have logged, as `{level, text, url, line}`.",
       console_messages, reads, reach, log_console},
  };
  // clang-format on
}

Result<Value> browsing::has_more_pages(const Call& call) {
  browser::Context& context = call.page->context();
  const Deadline deadline = context.deadline(call.time_allowed);
  HAG_TRY(browser::await_effects(context, {Query::Moment::after_effects, true}, deadline));
  const Value signs = HAG_TRY(browser::observe(*call.page, std::nullopt, "signsOfMore", nullptr, deadline));
  const auto is_unknown = [&](const Value& name) {
    return !call.arguments[0].is_null() && std::ranges::count(call.arguments[0].as_list(), name) == 0;
  };
  if (signs["hasPager"].is_true() || std::ranges::any_of(signs["controls"].list_or_empty(), is_unknown))
    return true;

  const Value::Object to_end = {{"observer", "scrollLists"}, {"argument", nullptr}, {"isInput", true}};
  const browser::Found before = HAG_TRY(browser::call_top(context, "observe", to_end, deadline));
  if (before.value["tops"].list_or_empty().empty()) return false;
  browser::note_input(context, *before.frame.tab);
  // The page hears of the scrolling with the next frame, and of what it brought into view after that.
  for (int frame = 0; frame < 2; ++frame) HAG_TRY(browser::call_top(context, "nextFrame", {}, deadline));
  HAG_TRY(browser::await_effects(context, {Query::Moment::after_effects, true}, deadline));
  const Value after =
      HAG_TRY(browser::observe(*call.page, std::nullopt, "scrollLists", before.value["tops"], deadline));
  return after["digest"] != before.value["digest"];
}

Result<void> browsing::catch_up(const Call& call) {
  browser::Context& context = call.page->context();
  const auto done = browser::call_top(context, "nextTask", {}, context.deadline(call.time_allowed));
  // The logs of a page that has crashed or closed are still worth reading.
  if (!done && done.error().kind != ErrorKind::failure) return tl::unexpected(done.error());
  return {};
}

}  // namespace hag::stdlib
