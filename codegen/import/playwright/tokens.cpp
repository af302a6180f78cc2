#include "codegen/import/playwright/tokens.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <tao/pegtl/ascii.hpp>
#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>
#include <tao/pegtl/rules.hpp>
#include <utility>

#include "grammar/characters.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen::playwright {
namespace {

namespace peg = tao::pegtl;
using TokenKind = Token::Kind;

constexpr size_t deepest_brackets = 40;

struct Scanner {
  Language language;
  size_t depth = 0;                // Of the texts that this source is inside.
  std::vector<Token> open = {{}};  // The groups that have not closed, in one that stands for the file.
  bool is_at_line_start = true;
  std::string problem;

  void add(Token token) {
    token.starts_line = std::exchange(is_at_line_start, token.kind == TokenKind::comment && is_at_line_start);
    open.back().parts.push_back(std::move(token));
  }

  // Whether a `/` here starts a pattern, and does not divide.
  bool expects_value() const {
    const std::vector<Token>& parts = open.back().parts;
    return parts.empty() || parts.back().kind == TokenKind::symbol ||
           parts.back().kind == TokenKind::comment || parts.back().is("return");
  }
};

Result<std::vector<Token>> scan(std::string_view source, Language language, size_t depth);

// Takes one escape, without its backslash, off the front of `rest`.
std::string unescaped(re2::StringPiece& rest, Language language) {
  static const RE2 pair(R"(u([dD][89abAB]\w\w)\\u([dD][c-fC-F]\w\w))");
  static const RE2 code(
      R"((?:u\{([[:xdigit:]]{1,6})\}|x([[:xdigit:]]{2})|u([[:xdigit:]]{4})|U00([[:xdigit:]]{6})))");
  if (unsigned high = 0, low = 0; RE2::Consume(&rest, pair, RE2::Hex(&high), RE2::Hex(&low)))
    return grammar::encode_character(0x10000 + ((high & 0x3ffU) << 10U) + (low & 0x3ffU));
  if (std::string a, b, c, d; RE2::Consume(&rest, code, &a, &b, &c, &d))
    return grammar::encode_character(static_cast<char32_t>(std::stoul(a + b + c + d, nullptr, 16)));
  if (rest.empty()) return "";
  const char letter = rest[0];
  rest.remove_prefix(1);
  constexpr std::string_view letters = "ntrbfv";
  if (const size_t at = letters.find(letter); at != std::string_view::npos) return {"\n\t\r\b\f\v"[at]};
  if (letter == '\n') return "";
  const bool keeps_backslash =
      language == Language::python && letter != '\\' && letter != '"' && letter != '\'';
  return keeps_backslash ? std::string{'\\', letter} : std::string{letter};
}

// `written` has its quotes, and in Python the letters before them.
Token text_token(std::string_view written, const Scanner& scanner) {
  static const RE2 substitution(R"(\$\{((?:[^{}]|\{[^{}]*\}){0,500})\})");
  static const RE2 field(R"(\{([^{}]*)\})");
  const size_t start = written.find_first_of("\"'`");
  const std::string prefix = lower_ascii(written.substr(0, start));
  const std::string triple(3, written[start]);
  const size_t marks = written.size() >= start + 6 && written.substr(start, 3) == triple ? 3 : 1;
  const bool is_formatted = prefix.find('f') != std::string::npos;
  re2::StringPiece rest(written.data() + start + marks, written.size() - start - 2 * marks);
  Token token{TokenKind::text, "\"", {{TokenKind::word}}};
  for (std::string inner; !rest.empty();) {
    if (is_formatted && (rest.starts_with("{{") || rest.starts_with("}}"))) {
      token.parts.back().spelling += rest[0];
      rest.remove_prefix(2);
    } else if (((written[start] == '`' && rest[0] == '$') || (is_formatted && rest[0] == '{')) &&
               RE2::Consume(&rest, is_formatted ? field : substitution, &inner)) {
      token.parts.push_back(
          {TokenKind::group, "(",
           scan(inner, scanner.language, scanner.depth + 1).value_or(std::vector<Token>())});
      token.parts.push_back({TokenKind::word});
    } else {
      const char first = rest[0];
      rest.remove_prefix(1);
      const bool escapes = first == '\\' && prefix.find('r') == std::string::npos;
      token.parts.back().spelling += escapes ? unescaped(rest, scanner.language) : std::string{first};
    }
  }
  return token;
}

namespace rules {

using peg::not_one;
using peg::one;
using peg::opt;
using peg::seq;
using peg::sor;
using peg::star;
using peg::until;

struct escape : seq<one<'\\'>, peg::any> {};
template <char Mark>
struct quoted : seq<one<Mark>, star<sor<escape, not_one<Mark, '\n'>>>, one<Mark>> {};
template <char Mark>
struct triple_quoted : seq<peg::three<Mark>, until<peg::three<Mark>, sor<escape, peg::any>>> {};
struct braces : seq<one<'{'>, peg::rep_opt<500, not_one<'{', '}'>>, one<'}'>> {};
struct substitution : seq<one<'$'>, one<'{'>, peg::rep_opt<500, sor<braces, not_one<'{', '}'>>>, one<'}'>> {};
struct backticked : seq<one<'`'>, until<one<'`'>, sor<escape, substitution, peg::any>>> {};
struct javascript_text : sor<quoted<'"'>, quoted<'\''>, backticked> {};
struct python_text : seq<peg::rep_opt<2, one<'r', 'f', 'u', 'R', 'F'>>,
                         sor<triple_quoted<'"'>, triple_quoted<'\''>, quoted<'"'>, quoted<'\''>>> {};

struct value_expected {
  using rule_t = value_expected;
  using subs_t = peg::empty_list;

  template <peg::apply_mode, peg::rewind_mode, template <class...> class, template <class...> class,
            class Input>
  static bool match(Input& /*input*/, Scanner& scanner) {
    return scanner.expects_value();
  }
};
struct character_class : seq<one<'['>, peg::rep_opt<200, sor<escape, not_one<']', '\n'>>>, one<']'>> {};
struct pattern
    : seq<peg::at<one<'/'>>, value_expected, one<'/'>,
          peg::rep_opt<1000, sor<escape, character_class, not_one<'/', '\n'>>>, one<'/'>, star<peg::lower>> {
};

struct rest_of_line : star<not_one<'\n'>> {};
struct javascript_comment
    : seq<one<'/'>,
          sor<seq<one<'/'>, rest_of_line>, seq<one<'*'>, until<sor<peg::string<'*', '/'>, peg::eof>>>>> {};
struct python_comment : seq<one<'#'>, rest_of_line> {};

struct line_end : one<'\n'> {};
struct blank : sor<peg::plus<one<' ', '\t', '\f'>>, seq<one<'\\'>, one<'\n'>>> {};
struct number : seq<peg::digit, star<sor<peg::identifier_other, one<'.'>>>> {};
struct word : peg::plus<sor<peg::identifier_other, one<'$'>, peg::range<'\x80', '\xff'>>> {};
struct opening : one<'(', '[', '{'> {};
struct closing : one<')', ']', '}'> {};
// A text that never closes takes the rest of its line with it.
struct symbol : sor<peg::string<'=', '>'>, peg::string<'-', '>'>, peg::string<'?', '?'>, peg::two<'|'>,
                    peg::string<'?', '.'>, seq<one<'=', '!', '<', '>', '+', '-', '*'>, peg::plus<one<'='>>>,
                    seq<one<'"', '\''>, rest_of_line>, peg::any> {};
struct common : sor<line_end, blank, number, word, opening, closing, symbol> {};

struct javascript : star<sor<javascript_comment, javascript_text, pattern, common>> {};
struct python : star<sor<python_comment, python_text, common>> {};

}  // namespace rules

template <class Input>
Token placed(Token token, const Input& input) {
  token.line = static_cast<int>(input.iterator().line);
  token.column = static_cast<int>(input.iterator().column);
  return token;
}

template <TokenKind Kind>
struct AddsToken {
  template <class Input>
  static void apply(const Input& input, Scanner& scanner) {
    scanner.add(placed(
        Kind == TokenKind::text ? text_token(input.string_view(), scanner) : Token{Kind, input.string()},
        input));
  }
};

template <class Rule>
struct Scans : peg::nothing<Rule> {};
// clang-format off
template <> struct Scans<rules::javascript_text> : AddsToken<TokenKind::text> {};
template <> struct Scans<rules::python_text> : AddsToken<TokenKind::text> {};
template <> struct Scans<rules::javascript_comment> : AddsToken<TokenKind::comment> {};
template <> struct Scans<rules::python_comment> : AddsToken<TokenKind::comment> {};
template <> struct Scans<rules::pattern> : AddsToken<TokenKind::pattern> {};
template <> struct Scans<rules::number> : AddsToken<TokenKind::number> {};
template <> struct Scans<rules::word> : AddsToken<TokenKind::word> {};
template <> struct Scans<rules::symbol> : AddsToken<TokenKind::symbol> {};
// clang-format on

template <>
struct Scans<rules::line_end> {
  static void apply0(Scanner& scanner) { scanner.is_at_line_start = true; }
};

template <>
struct Scans<rules::opening> {
  template <class Input>
  static void apply(const Input& input, Scanner& scanner) {
    if (!scanner.problem.empty()) return;
    scanner.open.push_back(placed({TokenKind::group, input.string()}, input));
    scanner.open.back().starts_line = std::exchange(scanner.is_at_line_start, false);
    if (scanner.open.size() > deepest_brackets)
      scanner.problem = fmt::format("line {}: brackets are nested more than {} deep", input.iterator().line,
                                    deepest_brackets);
  }
};

template <>
struct Scans<rules::closing> {
  template <class Input>
  static void apply(const Input& input, Scanner& scanner) {
    const std::string pair = scanner.open.back().spelling + input.string();
    if (scanner.problem.empty() && pair != "()" && pair != "[]" && pair != "{}")
      scanner.problem = fmt::format("line {}: `{}` closes nothing", input.iterator().line, input.string());
    if (!scanner.problem.empty()) return;
    Token group = std::move(scanner.open.back());
    scanner.open.pop_back();
    scanner.open.back().parts.push_back(std::move(group));
    scanner.is_at_line_start = false;
  }
};

Result<std::vector<Token>> scan(std::string_view source, Language language, size_t depth) {
  if (depth > 2) return std::vector<Token>();
  Scanner scanner{language, depth};
  peg::memory_input<> input(source.data(), source.size(), "");
  if (language == Language::python) {
    peg::parse<rules::python, Scans>(input, scanner);
  } else {
    peg::parse<rules::javascript, Scans>(input, scanner);
  }
  if (!scanner.problem.empty()) return usage_error(scanner.problem);
  if (const Token& last = scanner.open.back(); scanner.open.size() > 1)
    return usage_error(fmt::format("line {}: `{}` is never closed", last.line, last.spelling));
  return std::move(scanner.open[0].parts);
}

}  // namespace

Result<std::vector<Token>> tokens_of(std::string_view source, Language language) {
  return scan(source, language, 0);
}

}  // namespace hag::codegen::playwright
