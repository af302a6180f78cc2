// The standard library: built-in functions, and the modules that `import "std/…"` finds.
#pragma once

#include "interpreter/library.hpp"

namespace hag::stdlib {

const interpreter::Library& library();

}  // namespace hag::stdlib
