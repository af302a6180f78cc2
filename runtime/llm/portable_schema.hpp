// Turns any JSON Schema into one that providers accept, and their replies back.
#pragma once

#include <hag/value.hpp>
#include <optional>

namespace hag::llm {

// What becomes of a field that is not required.
enum class Optional { stays, becomes_nullable };

struct PortableSchema {
  Value schema;
  int unions = 0;
  int optional_fields = 0;
};

// The schema with closed objects and only the keywords that every provider can enforce. Other constraints
// move into descriptions. Nothing if that would forbid an intended value, as with maps and recursion.
std::optional<PortableSchema> portable_schema(const Value& schema, Optional optional);

// The schema as it is, but for what providers refuse at its root even when they do not enforce it.
Value loose_schema(const Value& schema);

// Removes each null that stands for a field which `schema` lets be absent but not null.
Value without_placeholders(const Value& value, const Value& schema);

}  // namespace hag::llm
