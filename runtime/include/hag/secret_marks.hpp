// For a program that prints or writes what it has made from a secret, such as a letter of one or its length.
// Masking by text would miss those, so it keeps its data in Values, and a mark follows them as in a script.
// The functions and operators of <hag/builtins.hpp> pass a mark on.
#pragma once

#include <hag/page.hpp>
#include <hag/secrets.hpp>
#include <hag/value.hpp>
#include <memory>
#include <string>

namespace hag {

namespace interpreter {
class Redactor;
}

class SecretMarks {
 public:
  explicit SecretMarks(Secrets secrets);

  // Adds it to the secrets, and gives it with a mark.
  Value declared(const std::string& name, const std::string& text) const;
  // Data from outside, with a mark on each text that has a secret in it.
  Value noticed(Value value) const;

  // The printed forms of a list's items, as one text. It shows with *** for those that have a mark.
  Value joined(const Value& pieces) const;
  // `left + right`, which joins texts in the same way.
  Result<Value> sum(const Value& left, const Value& right) const;
  // Page::js. If the code is given a secret, its value has a mark and its error is hidden.
  Result<Value> js(Page& page, const Value& code, const Value::Object& bindings = {}) const;

  // As `print` shows it.
  std::string shown(const Value& value) const;
  // As `output` shows it.
  Value masked(const Value& value) const;

 private:
  std::shared_ptr<interpreter::Redactor> redactor_;
};

}  // namespace hag
