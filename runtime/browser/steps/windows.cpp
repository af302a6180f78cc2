// Steps for tabs and dialogs.
#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/browser/steps/navigate.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/globs.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using protocol::TitledTab;

Result<void> new_tab(StepRun& run) {
  const std::string url = run.operand(0).is_null() ? "" : HAG_TRY(address_of(run, run.text(0)));
  const TabPtr tab = HAG_TRY(run.context.driver().open_tab(run.context.shared_state(), false, run.deadline));
  run.context.choose(tab);
  return url.empty() ? Result<void>() : navigate(run.context, tab, url, run.deadline);
}

// 0 if it does not fit at all. Among several that do, a whole title wins, and then a tab other than this one.
int fit_of(const TitledTab& candidate, size_t number, const Value& wanted, const TabPtr& current) {
  if (wanted.is(Value::Type::number)) return wanted == number ? 1 : 0;
  const bool is_text = wanted.is(Value::Type::text);
  const Text sought = is_text ? Text(lower_ascii(wanted.as_text())) : Text(wanted.as_pattern());
  const auto has = [&](const std::string& text) {
    return url_matches(is_text ? lower_ascii(text) : text, sought);
  };
  if (!has(candidate.url) && !has(candidate.title)) return 0;
  return 1 + (candidate.tab != current ? 1 : 0) +
         (wanted == candidate.title || wanted == candidate.url ? 2 : 0);
}

Result<TabPtr> find_tab(StepRun& run) {
  const TabPtr current = run.context.tab().value_or(nullptr);
  const std::vector<TitledTab> tabs =
      HAG_TRY(run.context.driver().tabs(run.context.state(), with_grace(run.deadline)));
  TabPtr best;
  int best_fit = 1;
  std::vector<std::string> open;
  for (const TitledTab& candidate : tabs) {
    open.push_back(fmt::format("tab {}: {} at {}", open.size() + 1, quote(candidate.title), candidate.url));
    if (const int fit = fit_of(candidate, open.size(), run.operand(0), current); fit >= best_fit) {
      best = candidate.tab;
      best_fit = fit;
    }
  }
  if (best) return best;
  return failure(ErrorCode::not_ready, "there is no tab " + to_string(run.operand(0)), open);
}

Result<void> switch_tab(StepRun& run) {
  TabPtr tab;
  HAG_TRY(keep_trying(run.deadline, [&]() -> Result<void> {
    tab = HAG_TRY(find_tab(run));
    return {};
  }));
  run.context.choose(tab);
  run.context.driver().tell(*tab, TabCommand::bring_to_front);
  // A new tab's first navigation began before we could hear of it, but holds up any call until it commits.
  const Deadline deadline = run.load_deadline();
  HAG_TRY(run.context.driver().wait_until([&] { return tab->is_set_up; }, deadline));
  HAG_TRY(call_top(run.context, "nextTask", {}, deadline));
  HAG_TRY(await_loaded(run.context, top_of(tab), deadline));
  return {};
}

Result<void> close_current_tab(StepRun& run) {
  HAG_TRY(close_tab(run.context, HAG_TRY(run.context.tab()), run.deadline));
  if (const auto before = run.context.tab()) run.context.driver().tell(**before, TabCommand::bring_to_front);
  return {};
}

// Answers that are set one straight after another queue. What is left of an earlier queue was meant for a
// dialog that never came.
void queue_answer(Context& context, protocol::DialogAnswer answer) {
  const bool joins_queue = std::exchange(context.is_queueing_answers, true);
  answer.is_queued = true;
  context.driver().locked([&] {
    std::map<int, protocol::DialogAnswer>& answers = context.state().answers;
    if (!joins_queue) std::erase_if(answers, [](const auto& one) { return one.second.is_queued; });
    const auto last =
        std::find_if(answers.rbegin(), answers.rend(), [](const auto& one) { return one.second.is_queued; });
    answers[last != answers.rend() ? last->first + 1 : context.state().dialogs] = answer;
  });
}

template <bool Accept>
Result<void> answer_next_dialog(StepRun& run) {
  protocol::DialogAnswer answer{.accept = Accept};
  if (!run.operand(0).is_null()) answer.text = run.text(0);
  constexpr int farthest = 100;
  const double after = run.option("after").number_or(0);
  const bool is_standing = run.option("always").is_true();
  if (after < 0 || after > farthest || after != static_cast<int>(after))
    return usage_error("`after` must be a whole number from 0 to 100");
  if (is_standing && after > 0) return usage_error("an answer cannot have both `after` and `always`");
  if (!is_standing && run.option("after").is_null()) {
    queue_answer(run.context, answer);
    return {};
  }
  run.context.driver().locked([&] {
    protocol::BrowserContext& state = run.context.state();
    if (is_standing) state.standing_answer = answer;
    if (!is_standing) state.answers[state.dialogs + static_cast<int>(after)] = answer;
  });
  return {};
}

}  // namespace

std::vector<Verb> tab_verbs() {
  using enum Trait;
  const std::vector<Option> which_dialogs = {{"after", Accepts::number}, {"always", Accepts::boolean}};
  return {
      {"new tab",
       {{"url", Accepts::text, OperandRole::address, "", true}},
       {},
       new_tab,
       opens_tab | loads_page | lockable},
      {"switch tab", {{"tab", Accepts::tab}}, {}, switch_tab, switches_tab | lockable},
      {"close tab", {}, {}, close_current_tab, closes_tab | lockable},
      {"dialog accept",
       {{"text", Accepts::typed_text, OperandRole::answer, "", true}},
       which_dialogs,
       answer_next_dialog<true>,
       answers_dialog | lockable},
      {"dialog dismiss", {}, which_dialogs, answer_next_dialog<false>, answers_dialog | lockable},
  };
}

}  // namespace hag::browser
