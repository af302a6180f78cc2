// What a model is told of the language, and of the rules that its body has to keep.
#pragma once

#include <string>

#include "runtime/ir/ai_verb.hpp"
#include "stdlib/values/builtin.hpp"

namespace hag::interpreter {

// The steps and the functions in it come from the tables that the checker reads.
std::string manual_for(ir::AiVerb verb, const stdlib::Library& library);

}  // namespace hag::interpreter
