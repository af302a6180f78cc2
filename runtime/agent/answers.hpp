// What is done to an AI step's answer, whether a model or a body gave it.
#pragma once

#include <hag/value.hpp>

namespace hag::agent {

// With null for each optional field that is empty text. `schema` is the answer's type.
Value with_blanks_as_null(Value answer, const Value& schema);

}  // namespace hag::agent
