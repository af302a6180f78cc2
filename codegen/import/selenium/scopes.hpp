// Selenium's variables belong to the whole run, and hag's to a block. This gives each a `let` in the right
// place.
#pragma once

#include "codegen/import/importer.hpp"

namespace hag::codegen::selenium {

// `flow` is one test's statements or several test blocks, and then the functions. Its assignments declare
// nothing yet. A variable that nothing sets becomes a param.
void declare_variables(ir::Flow& flow, Importer& importer);

}  // namespace hag::codegen::selenium
