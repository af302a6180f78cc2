#include "cli/repl/line_editor.hpp"

#include <fmt/format.h>
#include <histedit.h>

#include <algorithm>
#include <clocale>
#include <cwchar>
#include <span>

#include "cli/repl/keyboard.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::repl {
namespace {

constexpr size_t most_candidates_listed = 40;

std::string shared_start(const std::vector<std::string>& candidates) {
  std::string shared;
  for (const std::string_view character : code_points(candidates.front())) {
    const std::string longer = shared + std::string(character);
    if (!std::ranges::all_of(candidates, [&](const std::string& one) { return one.starts_with(longer); }))
      break;
    shared = longer;
  }
  return shared;
}

std::string candidate_list(const std::vector<std::string>& candidates) {
  const size_t listed = std::min(candidates.size(), most_candidates_listed);
  std::string text = fmt::format("\n  {}\n", fmt::join(std::span(candidates).first(listed), "\n  "));
  if (listed < candidates.size()) text += fmt::format("  and {} more\n", candidates.size() - listed);
  return text;
}

}  // namespace

struct LineEditor::State {
  static State& of(EditLine* editor) {
    void* state = nullptr;
    el_get(editor, EL_CLIENTDATA, &state);
    return *static_cast<State*>(state);
  }

  static char* give_prompt(EditLine* editor) { return of(editor).prompt.data(); }

  static int give_character(EditLine* editor, wchar_t* character) {
    std::mbstate_t partial{};
    while (const std::optional<char> byte = read_byte(of(editor).cancellation)) {
      const size_t used = std::mbrtowc(character, &*byte, 1, &partial);
      if (used <= 1) return 1;
      if (used == static_cast<size_t>(-1)) partial = {};
    }
    *character = 0;
    return 0;
  }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    const LineInfo* info = el_line(editor);
    const std::string before(info->buffer, info->cursor);
    // So that code which is indented with tabs can be pasted.
    if (before.find_first_not_of(' ') == std::string::npos) {
      el_insertstr(editor, "  ");
      return CC_REFRESH;
    }
    const Completion found = of(editor).completer(before);
    if (found.candidates.empty()) return CC_REFRESH_BEEP;
    const std::string typed = before.substr(found.from);
    const std::string shared = shared_start(found.candidates);
    if (found.candidates.size() > 1 && shared.size() <= typed.size()) {
      interpreter::write_error_output(candidate_list(found.candidates));
      return CC_REDISPLAY;
    }
    el_deletestr(editor, static_cast<int>(code_points(typed).size()));
    el_insertstr(editor, shared.c_str());
    return CC_REFRESH;
  }

  Completer completer;
  std::string prompt;
  Cancellation cancellation;
  // Scripts are UTF-8 whatever the user's locale says, and libedit asks the locale.
  locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  locale_t usual = uselocale(utf8);
  History* past = history_init();
  EditLine* line = el_init("hag", stdin, stderr, stderr);
};

LineEditor::LineEditor(Completer completer) : state_(std::make_unique<State>()) {
  state_->completer = std::move(completer);
  EditLine* line = state_->line;
  el_set(line, EL_CLIENTDATA, state_.get());
  el_set(line, EL_EDITOR, "emacs");
  el_set(line, EL_PROMPT, &State::give_prompt);
  el_set(line, EL_GETCFN, &State::give_character);
  el_set(line, EL_HIST, &::history, state_->past);
  el_set(line, EL_ADDFN, "hag-complete", "Complete a word or a locator", &State::complete);
  el_set(line, EL_BIND, "^I", "hag-complete", nullptr);
  el_set(line, EL_BIND, "^R", "em-inc-search-prev", nullptr);
  el_set(line, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
  el_set(line, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
  el_source(line, nullptr);
}

LineEditor::~LineEditor() {
  el_end(state_->line);
  history_end(state_->past);
  uselocale(state_->usual);
  if (state_->utf8 != nullptr) freelocale(state_->utf8);
}

void LineEditor::heal(const std::vector<std::string>& entries) {
  HistEvent ignored{};
  ::history(state_->past, &ignored, H_CLEAR);
  ::history(state_->past, &ignored, H_SETSIZE, static_cast<int>(entries.size()));
  for (const std::string& entry : entries) ::history(state_->past, &ignored, H_ENTER, entry.c_str());
}

std::optional<std::string> LineEditor::read(const std::string& prompt, const Cancellation& cancellation) {
  state_->prompt = prompt;
  state_->cancellation = cancellation;
  // libedit would show the prompt first, and a Ctrl-D that came in between would be lost.
  el_set(state_->line, EL_PREP_TERM, 1);
  int count = 0;
  const char* entered = el_gets(state_->line, &count);
  if (entered == nullptr || cancellation.is_cancelled()) {
    interpreter::write_error_output("\n");
    return std::nullopt;
  }
  std::string text = entered;
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

}  // namespace hag::cli::repl
