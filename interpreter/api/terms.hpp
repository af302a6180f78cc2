// Works out the terms of a recording on a page.
#pragma once

#include <hag/page.hpp>

#include "runtime/core/tool.hpp"
#include "runtime/ir/term.hpp"

namespace hag::library {

struct Terms {
  Page& page;
  const std::vector<Tool>& tools;
  Value::Object variables;

  // The first operator or function in `term` that value_of() does not have; empty if there is none.
  std::string lack_in(const ir::Term& term) const;
  Result<Value> value_of(const ir::Term& term) const;
  Result<Value::List> values_of(const std::vector<ir::Term>& terms) const;
  Result<Value::Object> fields_of(const ir::ObjectTerm& object) const;
};

}  // namespace hag::library
