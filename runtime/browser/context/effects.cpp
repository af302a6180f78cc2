#include "runtime/browser/context/effects.hpp"

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"

namespace hag::browser {
namespace {

bool has_effects_pending(Context& context, const protocol::Tab& tab, Purpose purpose) {
  return context.driver().locked([&] {
    const auto has_had_input = [](const TabPtr& one) { return one->requests.has_had_input(); };
    if (purpose == Purpose::leave && std::ranges::none_of(context.state().tabs, has_had_input)) return false;
    const auto open = tab.requests.unanswered(Clock::now());
    return context.has_timers_pending || (open && open->is_owed) ||
           tab.requests.is_awaited(protocol::slowest_answer, Clock::now());
  });
}

}  // namespace

void add_caution(Context& context, const protocol::Tab& tab, Caution caution, const Deadline& deadline,
                 Params& arguments) {
  using enum Query::Moment;
  if (!caution.moment) return;
  constexpr std::array purposes = {"read", "act", "leave", "look"};
  const bool is_in_check = caution.moment == in_check;
  const Duration patience = deadline.limit() * 4 / 5;
  const Duration left = deadline.remaining() - (deadline.limit() - patience);
  // A check's long limit is for what it expects, and is no reason to sit out a timer that signs the user out.
  const Duration usual = context.options().timeout * 4 / 5;
  Params said = {{"purpose", purposes.at(static_cast<size_t>(caution.purpose))},
                 {"isInCheck", is_in_check},
                 {"isAboutList", caution.is_about_list},
                 {"isPatient", left > Duration::zero()},
                 {"debounceMs", is_in_check ? usual : std::max(usual, patience)},
                 {"followsScript", std::exchange(context.has_run_script, false)},
                 {"mayHurry", !context.instance().options().stealth},
                 {"awaitsAnything", caution.awaits_anything}};
  if (caution.moment == once_idle) said.emplace_back("idleWithinMs", left);
  context.driver().locked([&] {
    const protocol::OpenRequests& requests = tab.requests;
    const Clock::time_point now = Clock::now();
    said.emplace_back("isFetching", requests.is_awaited(std::max(patience, protocol::slowest_answer), now));
    said.emplace_back("isListening", caution.awaits_anything && requests.is_listening(now));
    said.emplace_back("answers", requests.answers());
    if (const auto open = requests.unanswered(now)) {
      said.emplace_back("unanswered",
                        Params{{"name", open->name}, {"isOwed", open->is_owed}, {"isWrite", open->is_write}});
    }
  });
  arguments.emplace_back("caution", std::move(said));
}

void note_input(Context& context, protocol::Tab& tab) {
  context.is_queueing_answers = false;
  context.driver().locked([&] { tab.requests.note_input(Clock::now()); });
}

Result<void> await_effects(Context& context, Caution caution, const Deadline& deadline) {
  const TabPtr tab = context.driver().locked([&] { return context.state().tabs.empty(); })
                         ? nullptr
                         : context.tab().value_or(nullptr);
  if (!tab || context.is_hung || !has_effects_pending(context, *tab, caution.purpose)) return {};
  if (!caution.moment) caution.moment = Query::Moment::after_effects;
  const FrameRef top = top_of(tab);
  while (!is_loading(context, top)) {
    const bool is_last = deadline.is_over();
    Params arguments = {{"isLast", is_last}};
    add_caution(context, *tab, caution, deadline, arguments);
    const Result<Value> reply =
        call_script(context, top, "address", std::move(arguments), deadline.at_most(Duration(0)));
    if (reply) break;
    const ErrorCode code = reply.error().code;
    // A page that hangs or has gone is for the step itself to find.
    const bool is_refusal = code == ErrorCode::other && caution.purpose == Purpose::read;
    if (code != ErrorCode::not_ready && !is_refusal) break;
    if (is_last || is_refusal) return tl::unexpected(reply.error());
    HAG_TRY(deadline.at_most(Duration(10)).sleep());
  }
  return {};
}

}  // namespace hag::browser
