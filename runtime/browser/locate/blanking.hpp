// Keeps secrets out of every picture of a page: a step's, a failure's and a model's.
#pragma once

#include <functional>
#include <set>
#include <string>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

struct Blanking {
  std::set<std::string> also_blank;  // References of elements.
  bool marks_controls = false;       // Outlines each, and labels it with its reference.
  // A PDF also has the title, the addresses of links, and what only a style for print shows.
  bool is_for_print = false;
};

// What `capture` gives while each element of the current tab that shows a secret is blank.
Result<std::string> capture_blanked(Context& context, const Blanking& blanking, const Deadline& deadline,
                                    const std::function<Result<std::string>()>& capture);

}  // namespace hag::browser
