#include "grammar/syntax_errors.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "grammar/characters.hpp"

namespace hag::grammar {
namespace {

struct Habit {
  std::string_view text;
  std::string_view hint;
};

// What people bring from other languages and from word processors. The first that fits is used.
constexpr auto habits = std::to_array<Habit>({
    {"&&", "write `and`"},
    {"||", "write `or`"},
    {"==", "comparisons do not chain; join them with `and`"},
    {"!=", "comparisons do not chain; join them with `and`"},
    {"<", "comparisons do not chain; join them with `and`"},
    {">", "comparisons do not chain; join them with `and`"},
    {"!", "write `not`"},
    {"=", "`==` compares, and only a variable or a part of one can be assigned, as in `n = n + 1`"},
    {";", "write one statement a line, with no `;`"},
    {"//", "a comment starts with `#`"},
    {"`", "text goes in double quotes, as in \"a ${b}\""},
    {"“", "use plain quotes: \""},
    {"”", "use plain quotes: \""},
    {"‘", "use plain quotes: '"},
    {"\u00a0", "this is a no-break space; use a plain one"},
});

std::string_view token_at(std::string_view rest) {
  if (rest.empty() || rest[0] == '\n' || rest[0] == '\r') return "";
  if (const std::string_view word = leading_word(rest); !word.empty()) return word.substr(0, 60);
  for (const Habit& habit : habits) {
    if (rest.starts_with(habit.text)) return habit.text;
  }
  return rest.substr(0, first_character(rest).size);
}

std::vector<std::string> suggestions(const Trail& trail, std::string_view word,
                                     const std::vector<std::string>& candidates) {
  return trail.suggest != nullptr ? trail.suggest(word, candidates) : std::vector<std::string>();
}

// For a statement that starts with a word which was then read as a name.
SyntaxError not_a_step(const Trail& trail, std::string_view word, std::string_view next) {
  if (step_forms_starting(word).empty()) {
    std::vector<std::string> verbs = {
        "let",     "param",   "secret",   "import",  "schema", "fn",    "for",      "while",  "return",
        "retry",   "task",    "test",     "action",  "mcp",    "if",    "ai",       "ask",    "js",
        "extract", "perform", "download", "session", "before", "after", "optional", "context"};
    for (const StepForm& form : step_forms()) verbs.emplace_back(leading_word(form.verb));
    if (std::ranges::find(verbs, word) != verbs.end()) {
      return {fmt::format("`{}` cannot be followed by `{}`", word, next), trail.variable};
    }
    return {fmt::format("there is no step `{}`", word), trail.variable, suggestions(trail, word, verbs)};
  }
  return {fmt::format("this is no form of the step `{}`", word), trail.variable, usage_hints(word, next)};
}

// For a name that is followed by an operand, as the word of a locator or a read would be.
std::vector<std::string> locator_hints(const Trail& trail, std::string_view word, std::string_view next) {
  if (next == "(") return {fmt::format("a call has no space before its bracket: {}(…)", word)};
  if (is_aria_role(word)) {
    return {fmt::format("only a literal can follow a bare role; write: role {} {}", word, next)};
  }
  std::vector<std::string> words = {"css",    "xpath", "text",    "label", "placeholder", "alt",
                                    "testid", "role",  "html",    "value", "count",       "attr",
                                    "each",   "all",   "extract", "ask",   "column",      "title"};
  if (std::ranges::find(words, word) != words.end()) return {};
  words.insert(words.end(), aria_roles().begin(), aria_roles().end());
  return suggestions(trail, word, words);
}

}  // namespace

SyntaxError unexpected_text(const Trail& trail, std::uint32_t at, std::string_view expected) {
  const std::string_view text = trail.source.text();
  if (at == text.size() && trail.open_bracket) {
    return {fmt::format("this `{}` is never closed", trail.source.slice(*trail.open_bracket)),
            *trail.open_bracket};
  }
  const std::string_view token = token_at(text.substr(at));
  const std::string found =
      token.empty() || token == "#" ? "the end of the line" : fmt::format("`{}`", token);
  if (at == text.size()) at = static_cast<std::uint32_t>(text.find_last_not_of("\r\n") + 1);
  SyntaxError error{fmt::format("expected {}, found {}", expected, found),
                    {at, at + static_cast<std::uint32_t>(token.size())}};

  const Span name = trail.variable;
  const bool follows_name =
      name.end > name.begin && name.end < at && text.find_first_not_of(" \t", name.end) == at;
  const bool is_operand = !leading_word(token).empty() || token.find_first_of("\"'([{0123456789") == 0;
  if (follows_name && is_operand) {
    if (name.begin == trail.statement.begin && token != "(") {
      return not_a_step(trail, trail.source.slice(name), token);
    }
    error.hints = locator_hints(trail, trail.source.slice(name), token);
    if (!error.hints.empty()) {
      error.message =
          fmt::format("`{}` is read as a name here, so no operand can follow it", trail.source.slice(name));
      error.span = name;
    }
  } else if (expected == "a name" && is_reserved(token)) {
    error.hints = {fmt::format("`{}` is a word of the language, so choose another name", token)};
  } else if (token == "{" && (expected == "a value" || expected == "the fields of `each`")) {
    error.hints = {"here the first `{` opens the block; put brackets ( ) around an object or an `each`"};
  } else if (const auto* habit = std::ranges::find(habits, token, &Habit::text); habit != habits.end()) {
    const bool misses_operand = expected != "the end of the line" && habit->hint.starts_with("comparisons");
    if (!misses_operand || expected == "`{`") error.hints.emplace_back(habit->hint);
  }
  return error;
}

SyntaxError missing_operand(const Trail& trail, std::uint32_t at, const StepForm& form, const Slot& slot) {
  SyntaxError error = unexpected_text(trail, at, fmt::format("`{}`", slot.lead));
  error.hints.push_back(fmt::format("write: {}", form.usage));
  return error;
}

SyntaxError too_deep(std::uint32_t at) {
  return {fmt::format("this is nested more than {} deep", max_nesting),
          {at, at},
          {"give the inner parts names, with `let` or `fn`"}};
}

std::optional<std::uint32_t> end_of_wrong_statement(const Source& source, std::uint32_t begin) {
  const std::string_view text = source.text();
  const auto line_end = [&](size_t at) { return std::min(text.find_first_of("\r\n", at), text.size()); };
  const size_t margin = source.line(source.position(begin).line).begin;
  if (text.find_first_not_of(" \t", margin) != begin) return std::nullopt;

  size_t end = line_end(begin);
  for (size_t at = end; at < text.size(); at = line_end(at)) {
    at = text.find_first_not_of(" \t\r\n", at);
    if (at == std::string_view::npos) break;
    if (text[at] == '#') continue;
    const size_t indent = at - text.find_last_of("\r\n", at) - 1;
    const std::string_view word = leading_word(text.substr(at));
    const bool closes = text[at] == ')' || text[at] == ']' || text[at] == '}';
    const bool goes_on = indent > begin - margin || word == "else" || word == "catch" || word == "finally" ||
                         (closes && indent == begin - margin);
    if (!goes_on) {
      const bool stands_apart = text[at] == '}' || text.substr(at).starts_with("//");
      if (!stands_apart && (word.empty() || is_joining_word(word))) return std::nullopt;
      break;
    }
    end = line_end(at);
  }

  const std::string_view whole = text.substr(begin, end - begin);
  const auto count = [&](char bracket) { return std::ranges::count(whole, bracket); };
  const bool is_closed = count('(') == count(')') && count('[') == count(']') && count('{') == count('}');
  if (!is_closed || whole.find(R"(""")") != std::string_view::npos) return std::nullopt;
  return static_cast<std::uint32_t>(end);
}

void check_encoding(const Source& source) {
  const std::string_view text = source.text();
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    throw SyntaxError{"this file is UTF-16", {}, {"save it as UTF-8"}};
  }
  for (std::uint32_t at = 0; at < text.size(); ++at) {
    if (text[at] != 0 && static_cast<unsigned char>(text[at]) < 0x80) continue;
    const Character next = first_character(text.substr(at));
    if (!next.is_valid || next.code == 0) {
      throw SyntaxError{"this file is not UTF-8 text", {at, at + 1}, {"save it as UTF-8"}};
    }
    at += static_cast<std::uint32_t>(next.size) - 1;
  }
}

}  // namespace hag::grammar
