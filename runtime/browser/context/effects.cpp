#include "runtime/browser/context/effects.hpp"

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"

namespace hag::browser {

void add_caution(Context& context, const protocol::Tab& tab, Caution caution, const Deadline& deadline,
                 Params& arguments) {
  using enum Query::Moment;
  const Duration longest_wait = deadline.limit() * 4 / 5;
  const Duration left = deadline.remaining() - (deadline.limit() - longest_wait);
  if (!caution.moment || left <= Duration::zero()) return;
  const bool is_patient = caution.is_about_list || caution.moment == once_idle;
  const Duration patience = std::max(protocol::slowest_answer, is_patient ? longest_wait : Duration::zero());
  Params said = {{"isInCheck", caution.moment == in_check}, {"isAboutList", caution.is_about_list}};
  if (caution.moment == once_idle) said.emplace_back("idleWithinMs", left);
  context.driver().locked([&] {
    said.emplace_back("isFetching", tab.requests.is_awaited(patience, Clock::now()));
    said.emplace_back("answers", tab.requests.answers());
  });
  arguments.emplace_back("caution", std::move(said));
}

void note_input(Context& context, protocol::Tab& tab) {
  context.driver().locked([&] { tab.requests.note_input(Clock::now()); });
}

Result<void> await_effects(Context& context, const Deadline& deadline) {
  const TabPtr tab = context.driver().locked([&] { return context.state().tabs.empty(); })
                         ? nullptr
                         : context.tab().value_or(nullptr);
  if (!tab || context.is_hung) return {};
  const FrameRef top = top_of(tab);
  const auto is_fetching_for_step = [&] {
    return tab->requests.is_awaited(protocol::slowest_answer, Clock::now());
  };
  if (!context.has_timers_pending && !context.driver().locked(is_fetching_for_step)) return {};
  while (!is_loading(context, top)) {
    Params arguments;
    add_caution(context, *tab, {Query::Moment::after_effects}, deadline, arguments);
    const Result<Value> reply =
        call_script(context, top, "address", std::move(arguments), deadline.at_most(Duration(0)));
    // Whatever else is wrong with the page is for the step itself to find.
    if (reply || reply.error().code != ErrorCode::not_ready) break;
    HAG_TRY(deadline.at_most(Duration(10)).sleep());
  }
  return {};
}

Result<void> await_effects_of_input(Context& context, const Deadline& deadline) {
  const bool has_had_input = context.driver().locked([&] {
    return std::ranges::any_of(context.state().tabs,
                               [](const TabPtr& tab) { return tab->requests.has_had_input(); });
  });
  return has_had_input ? await_effects(context, deadline) : Result<void>();
}

}  // namespace hag::browser
