#include "runtime/browser/context/tabs.hpp"

#include "runtime/browser/context/script.hpp"

namespace hag::browser {

Result<void> close_tab(Context& context, const TabPtr& tab, const Deadline& deadline) {
  context.driver().tell(*tab, TabCommand::close);
  HAG_TRY(context.driver().wait_until([&] { return tab->is_closed; }, deadline));
  return {};
}

Result<void> in_hidden_tab(Context& context, const Deadline& deadline,
                           const std::function<Result<void>(const TabPtr&)>& job) {
  const TabPtr tab = HAG_TRY(context.driver().open_tab(context.shared_state(), true, deadline));
  Result<void> done = job(tab);
  HAG_TRY(close_tab(context, tab, with_grace(deadline)));
  return done;
}

}  // namespace hag::browser
