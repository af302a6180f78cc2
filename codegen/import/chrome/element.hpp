// The element that a Recorder step's alternative selectors describe.
#pragma once

#include <hag/error.hpp>

#include "codegen/import/selectors.hpp"

namespace hag::codegen::chrome {

struct Element {
  std::vector<Selector> alternatives;  // Never empty.
  std::string css;                     // A selector for the page's own querySelectorAll, if there is one.
  bool is_surface = false;             // It is no control, so the point of a click may matter.
};

// `is_field` says that the recording types into it.
Result<Element> element_from(const Value& selectors, bool is_field);

}  // namespace hag::codegen::chrome
