// The parser's input, and the few kinds of rule that the grammar needs beyond PEGTL's own.
#pragma once

#include <algorithm>
#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>
#include <tuple>
#include <utility>

#include "grammar/characters.hpp"
#include "grammar/match.hpp"
#include "grammar/parse.hpp"
#include "grammar/syntax_errors.hpp"

namespace hag::grammar {

namespace peg = tao::pegtl;

// What line breaks and braces mean here.
enum class Mode {
  lines,     // A line break ends the statement.
  head,      // The same, and a `{` opens the block of an `if` or its like.
  brackets,  // A line break is a space.
};

struct Reader : peg::memory_input<peg::tracking_mode::lazy, peg::eol::lf_crlf, const char*> {
  Reader(Script& built, Suggest suggest)
      : memory_input(built.source->text().data(), built.source->text().size(), ""),
        script(built),
        trail{*built.source, suggest} {}

  std::uint32_t offset() const { return static_cast<std::uint32_t>(current() - begin()); }
  std::string_view rest() const { return {current(), size()}; }

  // The rules ask for the word at one place many times over.
  std::string_view next_word() {
    if (word_.data() != current()) word_ = leading_word(rest());
    return word_;
  }

  bool skip(size_t count) {
    bump(count);
    return true;
  }

  Script& script;
  Trail trail;
  std::vector<Match> matches;
  Mode mode = Mode::lines;
  bool awaits_brace = false;  // The next `{` belongs to a form that has begun, such as `each`.
  int nesting = 0;
  std::vector<SyntaxError>* skipped = nullptr;  // If null, the first error ends the reading.

 private:
  std::string_view word_;
};

// The rules build the tree themselves, so PEGTL's hooks around each one would only cost time.
template <class Rule>
struct unhooked : peg::normal<Rule> {
  static constexpr bool enable = false;
};

// Consumes nothing unless it matches.
template <class... Rules>
bool read(Reader& in) {
  return peg::seq<Rules...>::template match<peg::apply_mode::nothing, peg::rewind_mode::required,
                                            peg::nothing, unhooked>(in);
}

template <size_t Size>
struct Spelling {
  constexpr Spelling(const char (&text)[Size]) { std::copy_n(text, Size, letters); }  // NOLINT
  constexpr std::string_view view() const { return {letters, Size - 1}; }
  char letters[Size]{};  // NOLINT(modernize-avoid-c-arrays)
};

// One of these words, whole.
template <Spelling... Words>
struct word {
  static bool match(Reader& in) {
    const std::string_view next = in.next_word();
    return ((next == Words.view()) || ...) && in.skip(next.size());
  }
};

// The first of these that the text starts with.
template <Spelling... Symbols>
struct symbol {
  static bool match(Reader& in) {
    return ((in.rest().starts_with(Symbols.view()) && in.skip(Symbols.view().size())) || ...);
  }
};

struct any_word {
  static bool match(Reader& in) { return !in.next_word().empty() && in.skip(in.next_word().size()); }
};

template <bool (*Test)(std::string_view)>
struct word_that {
  static bool match(Reader& in) { return Test(in.next_word()) && any_word::match(in); }
};

template <Mode Wanted>
struct in_mode {
  static bool match(Reader& in) { return in.mode == Wanted; }
};

struct at_top_level {
  static bool match(Reader& in) { return in.nesting == 0; }
};

// Gathers the matches from `first` on into one.
inline void fold(Reader& in, Tag tag, std::uint32_t begin, size_t first) {
  const auto parts = in.matches.begin() + static_cast<std::ptrdiff_t>(first);
  Match folded{tag, {begin, in.offset()}, {std::move_iterator(parts), std::move_iterator(in.matches.end())}};
  in.matches.resize(first);
  in.matches.push_back(std::move(folded));
}

// What Rules match becomes one Match, made of those inside it.
template <Tag Name, class... Rules>
struct node {
  static bool match(Reader& in) {
    const std::uint32_t begin = in.offset();
    const size_t first = in.matches.size();
    if (!read<Rules...>(in)) {
      if (in.matches.size() > first) in.matches.resize(first);
      return false;
    }
    fold(in, Name, begin, first);
    return true;
  }
};

// First, and a node around it only if Rest adds something. So no operand is ever read twice.
template <Tag Name, class First, class Rest>
struct chain {
  static bool match(Reader& in) {
    const std::uint32_t begin = in.offset();
    const size_t first = in.matches.size();
    if (!read<First>(in)) return false;
    if (read<Rest>(in) && in.matches.size() > first + 1) fold(in, Name, begin, first);
    return true;
  }
};

// Rule, or else the error "expected What".
template <class Rule, Spelling What>
struct need {
  static bool match(Reader& in) {
    if (!read<Rule>(in)) throw unexpected_text(in.trail, in.offset(), What.view());
    return true;
  }
};

// Rules that can contain themselves go through here, which bounds the parser's stack.
template <class... Rules>
struct nested {
  static bool match(Reader& in) {
    if (++in.nesting > max_nesting) throw too_deep(in.offset());
    const bool matched = read<Rules...>(in);
    --in.nesting;
    return matched;
  }
};

template <Mode Inner, class... Rules>
struct with_mode {
  static bool match(Reader& in) {
    const Mode outer = std::exchange(in.mode, Inner);
    const bool awaited = std::exchange(in.awaits_brace, false);
    const bool matched = read<Rules...>(in);
    in.mode = outer;
    in.awaits_brace = awaited;
    return matched;
  }
};

// Rules, after which their form may go on with a `{`.
template <class... Rules>
struct before_brace {
  static bool match(Reader& in) {
    const bool awaited = std::exchange(in.awaits_brace, true);
    const bool matched = read<Rules...>(in);
    in.awaits_brace = awaited;
    return matched;
  }
};

struct brace_is_free {
  static bool match(Reader& in) { return !in.awaits_brace; }
};

// Open, then Rules in another mode. If the file ends first, the error points at Open.
template <Spelling Open, Mode Inner, class... Rules>
struct enclosed {
  static bool match(Reader& in) {
    const Span opening{in.offset(), in.offset() + static_cast<std::uint32_t>(Open.view().size())};
    if (!symbol<Open>::match(in)) return false;
    const auto outer = std::exchange(in.trail.open_bracket, opening);
    const bool matched = read<nested<with_mode<Inner, Rules...>>>(in);
    in.trail.open_bracket = outer;
    return matched;
  }
};

// Rules, which start with a statement. If that is wrong and its end is plain to see, it is passed over.
template <class... Rules>
struct skippable {
  static bool match(Reader& in) {
    if (in.skipped == nullptr) return read<Rules...>(in);
    const std::uint32_t begin = in.offset();
    const size_t first = in.matches.size();
    const auto before = std::tuple(in.mode, in.awaits_brace, in.nesting, in.trail.open_bracket);
    try {
      if (read<Rules...>(in)) return true;
      const std::string& text = in.trail.source.text();
      if (begin == text.size() || text[begin] == '}') return false;
      throw unexpected_text(in.trail, begin, in.trail.open_bracket ? "a statement or `}`" : "a statement");
    } catch (SyntaxError& error) {
      const std::optional<std::uint32_t> end = end_of_wrong_statement(in.trail.source, begin);
      if (!end || error.span.begin > *end || in.skipped->size() >= max_syntax_errors) throw;
      in.skipped->push_back(std::move(error));
      in.matches.resize(first);
      std::tie(in.mode, in.awaits_brace, in.nesting, in.trail.open_bracket) = before;
      return in.skip(*end - in.offset());
    }
  }
};

// Remembers where Rules matched, to explain a later error.
template <Span Trail::*Field, class... Rules>
struct remember {
  static bool match(Reader& in) {
    const std::uint32_t begin = in.offset();
    if (!read<Rules...>(in)) return false;
    in.trail.*Field = {begin, in.offset()};
    return true;
  }
};

}  // namespace hag::grammar
