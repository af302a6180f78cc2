#include "interpreter/eval/host.hpp"

namespace hag::interpreter {

void Host::emit(const Event& event) const {
  if (page_options.listener) page_options.listener(event);
}

Error Host::masked(Error error) const {
  error.message = secrets().mask(error.message);
  for (std::string& hint : error.hints) hint = secrets().mask(hint);
  error.origin = nullptr;
  // A null matters only to the check or the `each` around the read that gave it.
  if (error.code == ErrorCode::null_value) error.code = ErrorCode::other;
  return error;
}

}  // namespace hag::interpreter
