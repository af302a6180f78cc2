// The standard library: built-in functions, and the modules that `import "std/…"` finds.
#pragma once

#include "stdlib/values/builtin.hpp"

namespace hag::stdlib {

const Library& library();

}  // namespace hag::stdlib
