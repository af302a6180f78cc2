// JSON Schema validation: the only place that sees Valijson.
#pragma once

#include <hag/error.hpp>
#include <hag/value.hpp>
#include <string>
#include <vector>

namespace hag::schema {

struct Violation {
  std::vector<std::string> path;  // Field names and indexes, from the root.
  std::string description;
};

// Causes come before their consequences. A usage error if the schema cannot be applied.
Result<std::vector<Violation>> find_violations(const Value& value, const Value& schema);

// A keyword that find_violations would not enforce, or "". It must have accepted the schema.
std::string unchecked_keyword(const Value& schema);

}  // namespace hag::schema
