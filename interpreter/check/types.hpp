// Turns the types that a script writes into JSON Schema.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "interpreter/check/program.hpp"

namespace hag::interpreter {

class TypeTranslator {
 public:
  // Reports the errors that lie in `module`.
  TypeTranslator(const Module& module, Diagnostics& problems) : module_(module), problems_(problems) {}

  Value translate(const grammar::Type& type) { return translate_whole(type, module_).schema; }
  void check(const grammar::Schema& schema) { translate_schema({&schema, &module_}); }

  static bool is_primitive(std::string_view name);

 private:
  struct Translation {
    Value schema;
    bool is_from_file = false;  // Wholly or in part, so that it may hold references.
  };

  Translation translate_whole(const grammar::Type& type, const Module& owner);
  Translation translate(const grammar::Type& type, const Module& owner);
  Translation translate_name(const grammar::Type& type, const Module& owner);
  Translation translate_schema(const Declared<grammar::Schema>& schema);
  Translation translate_object(const grammar::Type& type, const Module& owner);
  Translation report(const Module& owner, grammar::Span span, const Error& error);

  const Module& module_;
  Diagnostics& problems_;
  std::map<const grammar::Schema*, std::optional<Translation>> schemas_;  // Empty while under way.
  int depth_ = 0;
};

// The schema of an object with these fields, given the schemas of their types.
Value object_schema(std::span<const grammar::TypeField> fields, std::vector<Value> types);
Value parameters_schema(const Declared<grammar::Function>& action);

}  // namespace hag::interpreter
