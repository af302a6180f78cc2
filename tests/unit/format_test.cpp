#include "grammar/format.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include <map>

#include "grammar/parse.hpp"
#include "grammar/walk.hpp"
#include "tests/unit/catch.hpp"

namespace hag::grammar {
namespace {

using Choices = std::vector<std::string>;

// A capital letter stands for one of its forms: Statement, Expression, Term, Name, Locator or tYpe.
// The first form of each leads to an end. The names are words of the language, whose meaning spaces decide.
// clang-format off
const std::map<char, Choices> script_forms = {
    {'S', {"back", "let N = E", "N = E", "click L using {a: E} within 2s", "fill L with T", "viewport 1, E",
           "type -1", "N-1", "click at -1, 2", "wait until E", "if T {\nS\n} else if N { S }\nelse {\n}",
           "for N in T {\nS\n\n\nS\n}", "while N {}", "try { S } catch N {\nS\n}", "return E", "retry 2 { S }",
           "fn f(a, b) {\nS\n}", "action g(a: Y \"x\", b?: Y) \"y\" { S }", "schema s {\na: Y\n'b': Y, c: Y\n}",
           "test \"t\" for N in T using {a: 1} { S }", "before each {\nS\n}", "param p = E", "secret s",
           "mcp m {a: E}", "import 'a'", "ai \"do ${N}\" as Y {\nS\n}", "# only, a \"comment\" ["}},
    {'E', {"T", "T + E", "T-E", "N / 2 / T", "-T", "not T", "T == T and E", "T matches / a#[/]/i", "L is not visible",
           "text of L", "attr 'a' of L", "{a: E, \"b c\": E,}", "{}", "each L {a: E}", "each N{a: 1}", "js T using {a: E}",
           "extract Y \"it\" in L", "ask T within 1s { N }", "download { S }", "response T {\nS\n}"}},
    {'T', {"N", "1.5e-3", "2s", "null", "[E, E]", "[]", "(E)", "N(E, E)", "m.f()", "N[E].a", "'a, \\'", "\"\"",
           "\"a \\\" # \\${ ${E}${N} }\"", "\"\"\"\n    a \"b\"\n\n      # c  \n  \"\"\"", "\"\"\"a\n   b\"\"\"\""}},
    {'N', {"x", "type", "text", "link", "download", "extract", "wait", "é"}},
    {'L', {"N", "css T", "role doc-toc", "link /a b/", "button \"a\" in L", "L | L", "(L) first", "text N nth 2"}},
    {'Y', {"string", "[Y]", "\"a\" | 'b'", "{a: Y, b?: Y \"c\"}", "{a: file\"b\"}", "file \"a\""}},
};
// clang-format on

std::string expanded(char symbol, int depth) {
  const Choices& forms = script_forms.at(symbol);
  const bool ends = depth <= 0 && symbol != 'N';
  std::string text;
  for (const char c : ends ? forms.front() : *rc::gen::elementOf(forms))
    text += script_forms.contains(c) ? expanded(c, depth - 1) : std::string(1, c);
  return text;
}

// The text with one change of spacing, which may well break it or change its meaning.
std::string respaced(std::string text) {
  static const Choices gaps = {"", "", " ", "\t ", "\n", "\r\n", "\r", "\n\n\n ", " # a, b\n", "\n#c\n", ","};
  std::vector<size_t> places = {0};
  for (size_t at = 0; at < text.size(); ++at) {
    if (std::string_view(" \n()[]{},:-").find(text[at]) != std::string_view::npos)
      places.insert(places.end(), {at, at + 1});
  }
  const size_t at = *rc::gen::elementOf(places);
  return text.replace(at, text[at] == ' ' || text[at] == '\n' ? 1 : 0, *rc::gen::elementOf(gaps));
}

tl::expected<Script, Diagnostic> script_from(const std::string& text) {
  return parse(std::make_shared<Source>("test.hag", text));
}

// All that layout must keep: the tree, the characters of each node, the keys of locks, and the comments.
class Meaning {
 public:
  explicit Meaning(const Script& script) : script_(script) {
    const auto visit = [this](const auto& node) { return add(node); };
    for (const Statement& statement : script.statements) walk(statement, {visit, visit});
    for (const Span comment : script.comments) {
      const std::string_view text = script.source->slice(comment);
      facts.emplace_back(text.substr(0, text.find_last_not_of(" \t") + 1));
    }
  }

  std::vector<std::string> facts;

 private:
  void add_node(size_t form, Span span) {
    std::string characters(script_.source->slice(span));
    std::erase_if(characters, [](char c) { return c == ',' || static_cast<unsigned char>(c) <= ' '; });
    facts.push_back(fmt::format("{} {}", form, characters));
  }

  void add(const std::vector<TypeField>& fields) {
    for (const TypeField& field : fields) {
      facts.push_back(field.name.text + field.description);
      add(field.type.get());
    }
  }

  void add(const Type* type) {
    if (type == nullptr) return;
    add_node(static_cast<size_t>(type->kind), type->span);
    add(type->item.get());
    add(type->fields);
  }

  bool add(const Statement& statement) {
    add_node(statement.form.index(), statement.span);
    if (const auto* step = statement.as<StepStatement>()) facts.emplace_back(step->step->verb);
    if (const auto* schema = statement.as<Schema>()) add(schema->type.get());
    if (const auto* function = statement.as<Function>()) add(function->parameters);
    return true;
  }

  bool add(const Expression& part) {
    add_node(part.form.index(), part.span);
    facts.push_back(on_one_line(script_, part));
    if (const auto* text = part.as<TextLiteral>()) facts.push_back(text->value);
    if (const auto* pattern = part.as<PatternLiteral>()) facts.push_back(pattern->source);
    if (const auto* text = part.as<Interpolation>())
      facts.insert(facts.end(), text->texts.begin(), text->texts.end());
    if (const auto* step = part.as<AiStep>()) add(step->type.get());
    return true;
  }

  const Script& script_;
};

TEST_CASE("formatting keeps a script's meaning and comments, and a second run changes nothing") {
  int changed = 0;
  CHECK(rc::check([&] {
    for (int statement = 0; statement < 8; ++statement) {
      std::string text = expanded('S', 4);
      for (int change = 0; change < 12; ++change) {
        if (std::string other = respaced(text); script_from(other)) text = std::move(other);
      }
      const auto script = script_from(text);
      if (!script) continue;
      const std::string formatted = format(*script);
      RC_LOG() << text << "\n-- became --\n" << formatted << "====\n";
      const auto again = script_from(formatted);
      RC_ASSERT(again.has_value());
      RC_ASSERT(Meaning(*again).facts == Meaning(*script).facts);
      RC_ASSERT(format(*again) == formatted);
      changed += formatted != text + "\n" ? 1 : 0;
    }
  }));
  CHECK(changed > 500);
}

}  // namespace
}  // namespace hag::grammar
