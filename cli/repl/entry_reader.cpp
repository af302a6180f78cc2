#include "cli/repl/entry_reader.hpp"

#include <fmt/format.h>
#include <re2/re2.h>
#include <unistd.h>

#include "grammar/parse.hpp"

namespace hag::cli::repl {
namespace {

// Each line has the whole entry read again.
constexpr int max_entry_lines = 2000;

auto parse_entry(std::string text) {
  return grammar::parse(std::make_shared<const grammar::Source>("", std::move(text)));
}

// The grammar cannot tell, since it stops at a mistake, and the rest of a wrong block must not run by itself.
bool has_open_bracket(const std::string& text) {
  static const RE2 token(R"re((?s)""".*?"{3,}|("""|[(\[{])|([)\]}])|"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#[^\n]*)re"
                         R"re(| /(?:[^/\\\n ]|\\.)(?:[^/\\\n]|\\.)*/|.)re",
                         RE2::Latin1);
  int depth = 0;
  re2::StringPiece rest(text);
  for (re2::StringPiece opening, closing; RE2::Consume(&rest, token, &opening, &closing);) {
    if (opening.size() > 1) return true;
    depth += static_cast<int>(opening.size()) - static_cast<int>(closing.size());
  }
  return depth > 0;
}

// After an operator or a `try` block, the grammar finds nothing wrong before the next line.
bool is_unfinished(const std::string& text) {
  if (parse_entry(text)) return false;
  if (has_open_bracket(text)) return true;
  const auto further = parse_entry(text + "\n;");
  return !further && further.error().span.begin > text.size();
}

bool ends_in_open_if(const std::string& text) {
  const auto script = parse_entry(text);
  if (!script || script->statements.empty()) return false;
  const auto* choice = script->statements.back().as<grammar::If>();
  return choice != nullptr && choice->branches.back().condition != nullptr;
}

}  // namespace

EntryReader::EntryReader(Cancellation interruption, Completer completer)
    : interruption_(std::move(interruption)) {
  if (::isatty(STDIN_FILENO) == 0 || ::isatty(STDERR_FILENO) == 0) return;
  ctrl_c_.emplace(interruption_);
  editor_.emplace(std::move(completer));
}

std::optional<std::string> EntryReader::next_line(bool is_first, const Cancellation& stop) {
  if (looked_at_) return std::exchange(looked_at_, std::nullopt);
  std::optional<std::string> line =
      editor_ ? editor_->read(is_first ? "hag> " : "...> ", stop) : read_plain_line(stop);
  if (line && line->starts_with(grammar::byte_order_mark)) line->erase(0, grammar::byte_order_mark.size());
  return line;
}

// In piped text, as in a file, `else` may start a line. A person wants the `if` to run at once.
bool EntryReader::is_else_next(std::string& entry) {
  if (editor_ || !ends_in_open_if(entry)) return false;
  while (entry.size() <= max_entry_bytes && (looked_at_ = next_line(false, interruption_))) {
    if (!RE2::FullMatch(*looked_at_, R"(\s*(#.*)?)")) return RE2::PartialMatch(*looked_at_, R"(^\s*else\b)");
    entry += "\n" + *std::exchange(looked_at_, std::nullopt);
  }
  return false;
}

Result<std::optional<std::string>> EntryReader::read(const std::vector<std::string>& recallable) {
  if (editor_) editor_->heal(recallable);
  const Cancellation stop = cancellation();
  std::optional<std::string> entry = next_line(true, stop);
  const bool is_code = entry && !RE2::PartialMatch(*entry, R"(^\s*:)");
  for (int lines = 1; entry; ++lines) {
    if (entry->size() > max_entry_bytes || lines > max_entry_lines) {
      return usage_error(fmt::format("an entry can have {} lines and {} MiB at most", max_entry_lines,
                                     max_entry_bytes >> 20),
                         {"put the code in a file, and import it"});
    }
    if (!is_code || !(is_unfinished(*entry) || is_else_next(*entry))) break;
    const std::optional<std::string> line = next_line(false, stop);
    if (!line) break;
    *entry += "\n" + *line;
  }
  if (interruption_.is_cancelled()) return std::nullopt;
  if (stop.is_cancelled()) entry.emplace();
  return entry;
}

std::string EntryReader::read_hidden(const std::string& question) const {
  return read_hidden_line(question, cancellation()).value_or("");
}

}  // namespace hag::cli::repl
