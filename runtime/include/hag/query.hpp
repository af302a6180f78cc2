// One thing read from a page.
#pragma once

#include <hag/value.hpp>
#include <optional>
#include <string>

namespace hag {

struct Query {
  enum class Kind {
    text,       // As rendered, with white space collapsed.
    value,      // Of a form control.
    html,       // The element's inner HTML.
    attribute,  // Named by `argument`; null if the element lacks it.
    count,      // Of visible matches.
    all,        // A list of locators, each bound to one visible match.
    visible,
    enabled,
    checked,
    focused,
    selected,
    expanded,
    pressed,
    in_viewport,
    box,       // {x, y, width, height} in the tab's viewport.
    style,     // The computed value of the CSS property in `argument`.
    property,  // Named by `argument`, as the page's own scripts see it.
    url,
    title,
    dialog,  // The last dialog's message, or null.
    script,  // The value of the JavaScript in `argument`, run as the page's own.
  };

  // What a read of one element does when nothing matches.
  enum class IfMissing { wait, fail, give_null };

  // When it reads, if the page is still doing what the last step set off.
  enum class Moment {
    after_effects,
    in_check,   // The same, but at once if the step has changed the target, since that state may not last.
    once_idle,  // After long timers too, unless the target is visible.
  };

  Kind kind = Kind::text;
  std::optional<Locator> target;
  std::string argument;
  Value::Object bindings;  // Names that a script sees.
  IfMissing if_missing = IfMissing::wait;
  std::optional<Duration> within;
  Moment moment = Moment::after_effects;
  bool keeps_lines = false;  // For `text`: line breaks and indents stay.
};

}  // namespace hag
