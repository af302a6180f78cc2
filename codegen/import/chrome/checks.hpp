// The conditions of the Recorder's two waiting steps.
#pragma once

#include "codegen/import/chrome/element.hpp"

namespace hag::codegen::chrome {

// For `waitForElement`.
Result<ir::Term> element_condition(const Value& step, const Scope& scope);

// For `waitForExpression`.
Result<ir::Term> expression_condition(const Value& step, const Scope& scope);

}  // namespace hag::codegen::chrome
