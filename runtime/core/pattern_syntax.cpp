#include "runtime/core/pattern_syntax.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <cctype>

#include "runtime/core/text.hpp"

namespace hag {
namespace {

// JavaScript's \s and \S, as the insides of a class. RE2's own know only ASCII.
constexpr std::string_view space_ranges =
    R"(\t-\r \xa0\x{1680}\x{2000}-\x{200a}\x{2028}\x{2029}\x{202f}\x{205f}\x{3000}\x{feff})";
constexpr std::string_view non_space_ranges =
    R"(\x00-\x08\x0e-\x1f!-\x9f\xa1-\x{167f}\x{1681}-\x{1fff}\x{200b}-\x{2027}\x{202a}-\x{202e})"
    R"(\x{2030}-\x{205e}\x{2060}-\x{2fff}\x{3001}-\x{fefe}\x{ff00}-\x{10ffff})";

std::string flags_for_re2(const Pattern& pattern) {
  return pattern.flags.empty() ? "" : "(?" + pattern.flags + ")";
}

tl::unexpected<Error> unshared(std::string_view piece, std::string hint) {
  return usage_error(fmt::format("a pattern cannot have `{}`", piece), {std::move(hint)});
}

std::string hint_for_escape(char letter) {
  switch (letter) {
    case 'A':
      return "write ^ for the start";
    case 'z':
    case 'Z':
      return "write $ for the end";
    case 'p':
    case 'P':
      return R"(write a category or a script in braces, as in \p{L} or \p{Greek})";
    case 'x':
    case 'u':
      return R"(write a character as \xe9, \u00e9 or \u{1f600})";
    default:
      return "patterns have the syntax that RE2 and JavaScript share: no lookaround or backreferences";
  }
}

// Its expressions are never destroyed, since the thread of a static Browser matches URLs until the very end.
class PatternTranslator {
 public:
  explicit PatternTranslator(const Pattern& pattern)
      : pattern_(pattern), rest_(pattern.source), done_{flags_for_re2(pattern), ""} {}

  Result<PatternSources> run() {
    while (!rest_.empty()) HAG_TRY(term());
    return std::move(done_);
  }

 private:
  struct Atom {
    PatternSources sources;
    bool is_set = false;  // Such as \d, which cannot be the end of a range.
  };

  bool has_flag(char flag) const { return pattern_.flags.find(flag) != std::string::npos; }

  std::string take(size_t bytes) {
    std::string taken(rest_.substr(0, bytes));
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // What the text starts with, if that matches, or "".
  std::string take(const RE2& expected) {
    re2::StringPiece after = rest_;
    return RE2::Consume(&after, expected) ? take(rest_.size() - after.size()) : "";
  }

  void add(const PatternSources& sources) {
    done_.re2 += sources.re2;
    done_.javascript += sources.javascript;
  }

  Result<void> term() {
    static const RE2& quantifier = *new RE2(R"((?:[*+?]|\{\d+(?:,\d*)?\})\??)");
    static const RE2& padded_count = *new RE2(R"([{,]0\d)");
    static const RE2& unrepeatable = *new RE2(R"([$^|]|\\[bB]|\(\?:|\()");
    if (const std::string repeat = take(quantifier); !repeat.empty()) {
      if (RE2::PartialMatch(repeat, padded_count)) return unshared(repeat, "leave out the leading zero");
      if (!std::exchange(may_repeat_, false))
        return usage_error(fmt::format("in this pattern, `{}` has nothing to repeat", repeat),
                           {"put a backslash before it to match the character itself"});
      add({repeat, repeat});
    } else if (const std::string mark = take(unrepeatable); !mark.empty()) {
      if (mark == "(" && rest_.starts_with("?"))
        return unshared("(" + take(end_of_code_point(rest_.as_string(), 1)),
                        "a group is (…) or (?:…), with no lookaround or name; flags go after the pattern");
      may_repeat_ = false;
      add({mark, mark});
    } else {
      may_repeat_ = true;
      return operand();
    }
    return {};
  }

  Result<void> operand() {
    if (rest_.starts_with("[")) return character_class();
    // They differ on whether `.` matches a carriage return, but a page's text has none.
    if (rest_.starts_with(")") || rest_.starts_with(".")) {
      const std::string mark = take(1);
      add({mark, mark});
    } else {
      Atom one = HAG_TRY(atom(false));
      if (one.is_set) one.sources.re2 = "[" + one.sources.re2 + "]";
      add(one.sources);
    }
    return {};
  }

  Result<void> character_class() {
    static const RE2& opening = *new RE2(R"(\[\^?)");
    static const RE2& posix = *new RE2(R"(\[:\^?[a-z]+:\])");
    const std::string start = take(opening);
    if (rest_.starts_with("]"))
      return unshared(start + "]", R"(write \] for the bracket, or [\s\S] for anything)");
    add({start, start});
    while (!rest_.starts_with("]")) {
      if (rest_.empty()) return usage_error("this pattern has a `[` that is never closed");
      if (const std::string name = take(posix); !name.empty())
        return unshared(name, R"(write \d, \s, \w, \p{L} or a range such as a-z)");
      const Atom first = HAG_TRY(atom(true));
      add(first.sources);
      if (first.is_set || rest_.size() < 2 || rest_[0] != '-' || rest_[1] == ']') continue;
      add({take(1), "-"});
      const Atom last = HAG_TRY(atom(true));
      if (last.is_set) return unshared("-" + last.sources.javascript, R"(write \- for the hyphen)");
      add(last.sources);
    }
    add({take(1), "]"});
    return {};
  }

  Result<Atom> atom(bool is_in_class) {
    const auto character = [&] { return take(end_of_code_point({rest_.data(), rest_.size()}, 0)); };
    if (!rest_.starts_with("\\")) return literal(character(), is_in_class);
    if (rest_.size() == 1) return usage_error("this pattern ends in a backslash");
    if (std::isalnum(static_cast<unsigned char>(rest_[1])) != 0) return escape();
    take(1);
    return literal(character(), is_in_class);
  }

  // With the `u` flag, JavaScript lets only its own marks be escaped.
  static Atom literal(const std::string& character, bool is_in_class) {
    const bool is_mark =
        character.find_first_of(R"(^$\.*+?()[]{}|/)") == 0 || (is_in_class && character == "-");
    const std::string written = (is_mark ? "\\" : "") + character;
    return {{written, written}};
  }

  Result<Atom> escape() {
    static const RE2& same_character = *new RE2(R"(\\(?:[fnrtv]|x[[:xdigit:]]{2}))");
    static const RE2& code_point =
        *new RE2(R"(\\u(?:(?:[0-9a-ce-fA-CE-F][[:xdigit:]]|[dD][0-7])[[:xdigit:]]{2}|\{[[:xdigit:]]+\}))");
    static const RE2& set = *new RE2(R"(\\[dDwWsS])");
    static const RE2& property = *new RE2(R"(\\[pP]\{(?:Script=|sc=)?\w+\})");
    if (const std::string same = take(same_character); !same.empty()) return Atom{{same, same}};
    if (const std::string point = take(code_point); !point.empty())
      return Atom{{point[2] == '{' ? "\\x" + point.substr(2) : "\\x{" + point.substr(2) + "}", point}};
    if (const std::string name = take(set); !name.empty()) {
      const std::string_view ranges = name == "\\s"   ? space_ranges
                                      : name == "\\S" ? non_space_ranges
                                                      : std::string_view(name);
      return Atom{{std::string(ranges), name}, true};
    }
    if (const std::string named = take(property); !named.empty()) return unicode_property(named);
    const std::string other = take(2);
    return unshared(other, hint_for_escape(other[1]));
  }

  Result<Atom> unicode_property(const std::string& written) const {
    const std::string opening = written.substr(0, 3);
    const size_t start = written.find_last_of("{=") + 1;
    const std::string name = written.substr(start, written.size() - start - 1);
    // JavaScript folds case after it negates, and RE2 before.
    if (written[1] == 'P' && has_flag('i')) return unshared(written, R"(with the flag i, write [^\p{…}])");
    if (name == "C") return unshared(written, R"(name a part of it, such as \p{Cc} or \p{Cf})");
    const bool is_script = name.size() > 2 && name != "Any";
    return Atom{{opening + name + "}", opening + (is_script ? "Script=" : "") + name + "}"}, true};
  }

  const Pattern& pattern_;
  re2::StringPiece rest_;
  PatternSources done_;
  bool may_repeat_ = false;
};

}  // namespace

Result<PatternSources> translate(const Pattern& pattern) {
  return PatternTranslator(pattern).run();
}

std::string re2_source(const Pattern& pattern) {
  Result<PatternSources> sources = translate(pattern);
  return sources ? std::move(sources->re2) : flags_for_re2(pattern) + pattern.source;
}

}  // namespace hag
