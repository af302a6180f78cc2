// Makes a fingerprint fit to store, with ${name} for the value of each variable and secret.
#pragma once

#include <hag/secrets.hpp>
#include <hag/value.hpp>

namespace hag::ir {

// The reverse of fill_fingerprint().
Value blank_fingerprint(const Value& seen, const Value::Object& variables, const Secrets& secrets);

}  // namespace hag::ir
