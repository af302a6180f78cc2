// The site's own words by which a body filters or decides. If the site renamed one, a step would fail, but a
// filter would only find nothing.
#pragma once

#include <set>

#include "interpreter/author/rules.hpp"

namespace hag::interpreter {

// The name of a record that the task asks about is not among them: its absence is an answer.
std::set<agent::Wording> deciding_wordings(const Offer& offer);

// Those of them that no step, check or condition of a `fail` mentions.
std::set<agent::Wording> unguarded_wordings(const Offer& offer);

}  // namespace hag::interpreter
