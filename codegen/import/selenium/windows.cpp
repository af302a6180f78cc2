// The converter's commands for frames, windows and dialogs.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/fields.hpp"
#include "codegen/import/selenium/converter.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen::selenium {

using namespace ir;

namespace {

bool can_open_dialog(const Statement& statement) {
  if (const auto* act = statement.as<Act>()) return !has_trait(act->verb, Trait::script_only | Trait::pauses);
  if (const auto* let = statement.as<Let>())
    return let->value.as<Read>() != nullptr && let->value.as<Read>()->kind == Query::Kind::script;
  if (const auto* call = statement.as<CallTerm>()) return call->name != "forget_dialog";
  return statement.as<std::monostate>() == nullptr;
}

bool checks_dialog(const std::string& name) {
  static const RE2 check("(assert|verify)(alert|confirmation|prompt)");
  return RE2::FullMatch(name, check);
}

bool closes_dialog(const std::string& name) {
  return name.starts_with("accept") || name.starts_with("dismiss") || name == "answerprompt";
}

}  // namespace

// How many more dialogs of one step are checked after this command, or before it.
int Converter::checks_in_a_row(int direction) const {
  constexpr int most = 50;
  int count = 0;
  for (int at = direction; std::abs(at) < 2 * most; at += direction) {
    if (!checks_dialog(ahead(at).name) && !closes_dialog(ahead(at).name)) break;
    count += checks_dialog(ahead(at).name) ? 1 : 0;
  }
  return count;
}

Result<bool> Converter::convert_window() {
  const Command& current = command();
  if (current.name == "selectframe") {
    HAG_TRY(select_frame());
  } else if (current.name == "selectwindow") {
    HAG_TRY(select_window());
  } else if (current.name == "storewindowhandle") {
    here_.handles[collapsed(current.target.empty() ? current.value : current.target)] = here_.window;
  } else if (current.name == "close" && here_.windows.size() == 1) {
    drop("the last tab closes when the test ends");
  } else if (current.name == "close") {
    std::erase(here_.windows, here_.window);
    here_.window = here_.windows.back();
    here_.frames.clear();
    add(Act{"close tab"});
  } else {
    return false;
  }
  return true;
}

Result<void> Converter::select_frame() {
  constexpr size_t deepest = 20;
  static const RE2 by_index(R"(index=\s*(\d{1,6}))");
  const std::string written = collapsed(command().target);
  if (written == "relative=top" || written == "relative=parent" || written == "relative=up") {
    here_.frames.resize(written == "relative=top" || here_.frames.empty() ? 0 : here_.frames.size() - 1);
    return {};
  }
  if (here_.frames.size() == deepest) return failure(fmt::format("frames may nest at most {} deep", deepest));
  if (int index = 0; RE2::FullMatch(written, by_index, &index)) {
    here_.frames.push_back(scoped(frame_at(index), scope()));
  } else {
    const std::string path = "xpath=(//iframe|//frame)[" + written.substr(written.find('=') + 1) + " + 1]";
    const Term frame =
        HAG_TRY(written.starts_with("index=") ? locators().all(path) : locators().one(written, command()));
    here_.frames.push_back(*frame.as<LocatorTerm>());
  }
  return {};
}

Result<void> Converter::select_window() {
  static const RE2 by_handle(R"((?:handle=|name=)?(?:\$\{(.*)\}|(.*)))");
  const std::string written = collapsed(command().target);
  here_.frames.clear();
  if (written.starts_with("title=")) {
    add(Act{"switch tab", {run_.variables.text(written.substr(written.find('=') + 1))}});
    return {};
  }
  std::string variable;
  std::string name;
  RE2::FullMatch(written, by_handle, &variable, &name);
  const std::string handle = variable + name;
  if (handle.empty() || handle == "null" || handle == "win_ser_local" || handle == "tab=0")
    here_.handles[handle] = 0;
  if (!here_.handles.contains(handle)) {
    run_.importer.note(command().origin,
                       fmt::format("takes `{}` to be a window that has just opened", written));
    here_.windows.push_back(here_.handles[handle] = ++here_.last_window);
  }
  const auto place = std::ranges::find(here_.windows, here_.handles[handle]);
  if (place == here_.windows.end()) return failure("its window has been closed");
  here_.window = *place;
  add(Act{"switch tab", {literal(place - here_.windows.begin() + 1)}});
  return {};
}

Result<bool> Converter::convert_dialog() {
  const Command& current = command();
  const std::string& name = current.name;
  Act answer{name.starts_with("dismiss") || name.starts_with("choosecancel") ? "dialog dismiss"
                                                                             : "dialog accept"};
  if (name.starts_with("answer")) answer.operands.push_back(run_.variables.text(current.target));

  if (name == "answeronnextprompt" || name == "chooseokonnextconfirmation" ||
      name == "choosecancelonnextconfirmation" || name == "choosecancelonnextprompt") {
    here_.is_dialog_answered = true;
    add(std::move(answer));
  } else if (name == "answerprompt" || name == "acceptconfirmation" || name == "dismissconfirmation" ||
             name == "dismissprompt") {
    answer_dialog(std::move(answer), true);
  } else if (checks_dialog(name)) {
    // The IDE answers OK unless it is told otherwise, and hag answers Cancel.
    if (name.ends_with("confirmation")) answer_dialog(std::move(answer), false);
    if (!closes_dialog(ahead(1).name)) here_.is_dialog_answered = false;
    const int later = checks_in_a_row(1);
    const Term latest_first{CallTerm{"reverse", {{CallTerm{"dialog_messages"}}}}};
    const Term message =
        later == 0 ? Term{Read{Query::Kind::dialog}} : operation(latest_first, "[]", literal(later));
    Act check{"expect", {operation(message, "==", run_.variables.text(current.target))}};
    if (name.starts_with("verify")) check.with.fields.push_back({"soft", literal(true)});
    add(std::move(check));
  } else if (name != "acceptalert") {
    return false;
  }
  // The next check must not take this dialog for its own.
  const bool has_opened = name.find("onnext") == std::string::npos;
  const bool is_forgotten = !checks_dialog(name) && checks_dialog(ahead(-1).name);
  if (has_opened && !is_forgotten && checks_in_a_row(1) == 0) add(CallTerm{"forget_dialog"});
  return true;
}

// Selenium answers a dialog that is open, and hag one that is about to open.
void Converter::answer_dialog(Act answer, bool is_explicit) {
  if (is_explicit ? std::exchange(here_.is_dialog_answered, false) && checks_dialog(ahead(-1).name)
                  : here_.is_dialog_answered)
    return;
  const bool follows_its_check = is_explicit && checks_dialog(ahead(-1).name);
  const int rank = checks_in_a_row(-1) - (follows_its_check ? 1 : 0);
  if (rank > 0) answer = with_option(std::move(answer), "after", rank);
  for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
    Flow& flow = block->flow;
    const auto cause = std::find_if(flow.rbegin(), flow.rend(), can_open_dialog);
    if (cause == flow.rend()) continue;
    const auto place = std::prev(cause.base());
    Act* earlier = place != flow.begin() ? std::get_if<Act>(&std::prev(place)->form) : nullptr;
    if (earlier == nullptr || !has_trait(earlier->verb, Trait::answers_dialog) ||
        constant_of({earlier->with}) != constant_of({answer.with})) {
      flow.insert(place, {std::move(answer), "", command().origin});
    } else if (is_explicit) {
      *earlier = std::move(answer);
    }
    return;
  }
  run_.importer.note(command().origin,
                     "no step of this test opens the dialog: put the answer before the one that does");
  add(std::move(answer));
}

}  // namespace hag::codegen::selenium
