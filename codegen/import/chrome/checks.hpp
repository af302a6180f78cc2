// The conditions of the Recorder's two waiting steps.
#pragma once

#include "codegen/import/chrome/element.hpp"

namespace hag::codegen::recorder {

// For `waitForElement`.
Result<recording::Term> element_condition(const Value& step, const Scope& scope);

// For `waitForExpression`.
Result<recording::Term> expression_condition(const Value& step, const Scope& scope);

}  // namespace hag::codegen::recorder
