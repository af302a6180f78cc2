#include "runtime/browser/context/guard.hpp"

#include "runtime/browser/context/context.hpp"

namespace hag::browser {
namespace {

// Gives whether documents have to be intercepted.
bool arm(Context& context, Guard guard) {
  context.guard = std::move(guard);
  return context.driver().locked([&] {
    protocol::BrowserContext& state = context.state();
    state.may_load = context.guard.may_load;
    state.refused_url.reset();
    if (state.may_load) state.intercepts_documents = true;
    return static_cast<bool>(state.may_load);
  });
}

}  // namespace

Result<void> set_guard(Page& page, Guard guard) {
  Context& context = page.context();
  Result<void> applied =
      arm(context, std::move(guard)) ? context.apply(Setting::interception) : Result<void>();
  // The caller is about to return, and take with it what the callbacks refer to.
  if (!applied) arm(context, {});
  return applied;
}

}  // namespace hag::browser
