#include "runtime/browser/clipboard.hpp"

#include "runtime/browser/context/bindings.hpp"
#include "runtime/browser/context/effects.hpp"
#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/steps/navigate.hpp"

namespace hag::browser {
namespace {

// Only a secure page has `navigator.clipboard`. A hidden tab gets an empty one for this, with no request.
constexpr const char* clipboard_origin = "https://clipboard.hag.invalid";

Result<Value> use_clipboard(Context& context, const std::string& code, const Deadline& deadline) {
  HAG_TRY(context.require(context.capabilities().has_tabs, "clipboard", "a clipboard"));
  // The last step may be about to copy something.
  HAG_TRY(await_effects(context, {}, deadline));
  const Deadline limit = deadline.at_least(context.options().timeout);
  const bool is_permitted = context.driver().locked([&] {
    return std::ranges::count(context.state().permissions, clipboard_origin, &protocol::Permission::origin) >
           0;
  });
  if (!is_permitted)
    HAG_TRY(
        context.driver().set_permission(context.state(), {"clipboard-read", true, clipboard_origin}, limit));
  protocol::Evaluation done;
  HAG_TRY(in_hidden_tab(context, limit, [&](const TabPtr& tab) -> Result<void> {
    HAG_TRY(navigate(context, tab, std::string(clipboard_origin) + "/", limit));
    done = HAG_TRY(context.driver().evaluate(tab->session, {code}, limit));
    return {};
  }));
  if (done.thrown) return failure("the browser refused its clipboard: " + *done.thrown);
  return done.value;
}

}  // namespace

Result<std::string> read_clipboard(Context& context, const Deadline& deadline) {
  const Value text = HAG_TRY(use_clipboard(context, "navigator.clipboard.readText()", deadline));
  // Afterwards, since another thread may have come meanwhile.
  HAG_TRY(context.clipboard.admit_read());
  return text.text_or_empty();
}

Result<void> write_clipboard(Context& context, const std::string& text, const Deadline& deadline) {
  HAG_TRY(context.clipboard.admit_write());
  // Reading it back makes sure that the write has arrived before the tab closes.
  HAG_TRY(use_clipboard(context,
                        declaration_of("text", text) +
                            "navigator.clipboard.writeText(text).then(() => navigator.clipboard.readText())",
                        deadline));
  return {};
}

}  // namespace hag::browser
