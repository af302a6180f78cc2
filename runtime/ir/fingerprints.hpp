// Fingerprints as they are stored: with ${name} for the value of each variable and secret.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>

namespace hag::ir {

Value blank_fingerprint(const Value& seen, const Value::Object& variables, const Secrets& secrets);
Value fill_fingerprint(const Value& stored, const Value::Object& variables);

}  // namespace hag::ir
