// What was done in a browser, kept so that it can be done again with no model.
#pragma once

#include <hag/value.hpp>
#include <memory>

namespace hag {

namespace ir {
struct Recording;
}

// Agent::replay runs one, and <hag/codegen.hpp> saves one, reads one, and writes it as source code.
// Immutable, and cheap to copy. It holds the names of secrets, and never their values.
class Recording {
 public:
  Recording();

  // For the runtime's own use.
  explicit Recording(ir::Recording content);
  const ir::Recording& content() const { return *content_; }

 private:
  std::shared_ptr<const ir::Recording> content_;
};

struct ReplayOptions {
  Value::Object variables;  // New values for its params. Secrets come from the page's options.
  // Whether to leave out a first step that opens a page, and so begin on the page as it is.
  bool starts_here = false;
};

}  // namespace hag
