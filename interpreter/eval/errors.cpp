#include "interpreter/eval/errors.hpp"

namespace hag::interpreter {

const ErrorOrigin& origin_of(const Error& error) {
  static const ErrorOrigin nowhere{};
  return error.origin ? *error.origin : nowhere;
}

ErrorOrigin& edit_origin(Error& error) {
  const auto own = std::make_shared<ErrorOrigin>(origin_of(error));
  error.origin = own;
  return *own;
}

tl::unexpected<Error> error_at(const Module& module, grammar::Span span, Error error) {
  error.origin = std::make_shared<const ErrorOrigin>(ErrorOrigin{&module, span});
  return tl::unexpected(std::move(error));
}

Diagnostic diagnostic_of(const Error& error) {
  const ErrorOrigin& origin = origin_of(error);
  return {error.message, origin.module != nullptr ? origin.module->script.source : nullptr, origin.span,
          error.hints};
}

}  // namespace hag::interpreter
