// The read behind each state that can follow `is`, other than `present`.
#pragma once

#include <array>
#include <hag/query.hpp>

#include "grammar/syntax.hpp"

namespace hag::stdlib {

// `hidden` and `disabled` are the opposites of theirs.
inline Query::Kind read_for(grammar::StateTest::State state) {
  using enum Query::Kind;
  constexpr std::array kinds = {visible, visible,  enabled,  enabled, checked,    focused,
                                html,    selected, expanded, pressed, in_viewport};
  return kinds.at(static_cast<size_t>(state));
}

}  // namespace hag::stdlib
