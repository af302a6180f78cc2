#include "codegen/import/mapper/snapshot.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/mapper/items.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen::mapper {

bool Control::takes_text() const {
  return role == "textbox" || role == "searchbox" || role == "spinbutton";
}

std::vector<Control> controls_in(const std::string& snapshot) {
  static const RE2 value(R"((?: \[[^\]]*\]| \w+)*: (.*))");
  std::vector<Control> controls;
  size_t frame_depth = std::string::npos;
  for (Item& item : items_in(snapshot)) {
    Control control{.role = lower_ascii(item.role), .name = std::move(item.name)};
    RE2::FullMatch(item.rest, value, &control.value);
    control.is_framed = item.depth > frame_depth;
    if (!control.is_framed) frame_depth = control.role == "iframe" ? item.depth : std::string::npos;
    controls.push_back(std::move(control));
  }
  return controls;
}

std::vector<const Control*> fields_before(const std::vector<Control>& controls, size_t last) {
  static const RE2 within_form("checkbox|radio|switch|combobox|option|slider|link");
  constexpr size_t farthest = 300;
  std::vector<const Control*> fields;
  int links = 0;
  for (size_t at = last; at-- > 0 && last - at < farthest;) {
    const Control& control = controls[at];
    // A form may have a link or two, such as "Forgot your password?", but more are a menu.
    links += control.role == "link" ? 1 : 0;
    if (control.is_framed != controls[std::min(last, controls.size() - 1)].is_framed || links > 2 ||
        !(control.takes_text() || RE2::FullMatch(control.role, within_form)))
      break;
    if (control.takes_text() && !control.name.empty()) fields.push_back(&control);
  }
  std::ranges::reverse(fields);
  return fields;
}

}  // namespace hag::codegen::mapper
