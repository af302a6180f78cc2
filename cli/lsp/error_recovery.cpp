#include "cli/lsp/error_recovery.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/lsp/words.hpp"
#include "grammar/parse.hpp"

namespace hag::cli::lsp {
namespace {

auto parse_text(std::string text) {
  return grammar::parse(std::make_shared<const grammar::Source>("", std::move(text)));
}

// The first that fits is taken, so those that could fit for ever come last.
std::vector<std::string> list_endings() {
  std::vector<std::string> endings = {")",   "]",   "}",    "\"", "'",        "}\"",
                                      ": _", " {}", " = _", "()", " catch {}"};
  for (const grammar::StepForm& form : grammar::step_forms()) {
    for (const grammar::Slot& slot : form.slots) {
      std::string ending = fmt::format(" {} _", slot.lead);
      if (!slot.lead.empty() && !slot.optional && std::ranges::count(endings, ending) == 0)
        endings.push_back(std::move(ending));
    }
  }
  endings.insert(endings.end(), {" of _", " in _", " _", "\n"});
  return endings;
}

// A line that opens a block still does, or its `}` would close another. False if nothing changes.
bool blank_line(std::string& text, size_t offset) {
  constexpr std::string_view opening = "if _{";
  const std::uint32_t begin = line_begin(text, offset);
  const std::string line = text.substr(begin, line_end(text, offset) - begin);
  const std::string_view code = std::string_view(line).substr(0, end_of_code(line, line.size()));
  std::string blank(line.size(), ' ');
  if (code.size() >= opening.size() && code.ends_with('{') && code.find('}') == std::string_view::npos)
    blank.replace(0, opening.size(), opening);
  text.replace(begin, blank.size(), blank);
  return blank != line;
}

}  // namespace

std::optional<grammar::Span> ErrorRecovery::obstacle_in(const std::string& text) {
  constexpr std::ptrdiff_t least_cost = 256;
  bytes_left_ -= std::max(std::ssize(text), least_cost);
  if (bytes_left_ < 0) return grammar::Span();
  // No rule takes an `@`. A comment or a quote hides the first from the parser.
  const grammar::Span span = parse_text(text + " @\n@").error().span;
  return span.begin == text.size() + 1 ? std::nullopt : std::optional(span);
}

// An unfinished line, such as `let a =`, gets the next one blamed.
bool ErrorRecovery::blank_line_before(std::string& text, std::uint32_t offset) {
  const std::uint32_t end = end_of_code(text, line_begin(text, offset));
  std::string tried = text;
  if (end == 0 || text[end - 1] == '{' || !blank_line(tried, end)) return false;
  const std::optional<grammar::Span> next = obstacle_in(tried);
  if (next && next->begin <= line_end(text, offset)) return false;
  text = std::move(tried);
  return true;
}

std::optional<grammar::Span> ErrorRecovery::clear_way(std::string& text) {
  while (true) {
    const std::optional<grammar::Span> obstacle = obstacle_in(text);
    if (!obstacle || obstacle->begin >= text.size() || bytes_left_ < 0) return obstacle;
    // Text of several lines is not wrong for being open.
    if (text.compare(obstacle->begin, obstacle->end - obstacle->begin, R"(""")") == 0) return obstacle;
    if (blank_line_before(text, obstacle->begin)) continue;
    if (line_end(text, obstacle->begin) == text.size() || !blank_line(text, obstacle->begin)) return obstacle;
  }
}

std::optional<grammar::Script> ErrorRecovery::finish(std::string text) {
  static const std::vector<std::string> endings = list_endings();
  const std::uint32_t last_line = line_begin(text, text.size());
  for (int step = 0; step < grammar::max_nesting && bytes_left_ >= 0; ++step) {
    if (auto script = parse_text(text)) return std::move(*script);
    // Some errors, such as an unknown escape, show only once the statement is whole.
    if (const auto obstacle = obstacle_in(text + '\n'); obstacle && obstacle->begin < last_line) {
      if (!blank_line(text, obstacle->begin)) break;
      continue;
    }
    const auto fits =
        std::ranges::find_if(endings, [&](const auto& one) { return !obstacle_in(text + one); });
    if (fits == endings.end()) break;
    text += *fits;
  }
  return std::nullopt;
}

std::optional<grammar::Script> ErrorRecovery::mend(std::string text) {
  if (auto script = parse_text(text)) return std::move(*script);
  text.resize(end_of_code(text, text.size()));
  while (const std::optional<grammar::Span> obstacle = clear_way(text)) {
    if (obstacle->begin >= text.size()) break;
    if (bytes_left_ < 0 || !blank_line(text, obstacle->begin)) return std::nullopt;
  }
  return finish(std::move(text));
}

}  // namespace hag::cli::lsp
