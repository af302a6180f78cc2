// `L is present`, for scripts and for generated programs.
#pragma once

#include <hag/page.hpp>

namespace hag::stdlib {

// The read that gives null only if nothing matches, visible or hidden.
inline Query presence_of(const Locator& target) {
  const bool allows_one = target.node().kind == Locator::Kind::playwright;
  return {.kind = Query::Kind::html,
          .target = allows_one ? target : target.first(),
          .if_missing = Query::IfMissing::give_null};
}

}  // namespace hag::stdlib
