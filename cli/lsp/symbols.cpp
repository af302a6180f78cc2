#include "cli/lsp/symbols.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "cli/lsp/words.hpp"
#include "grammar/characters.hpp"
#include "grammar/keywords.hpp"
#include "interpreter/check/options.hpp"
#include "stdlib/builtins.hpp"

namespace hag::cli::lsp {
namespace {

constexpr std::uint32_t max_shown_bytes = 4000;

std::vector<std::string> options_of(std::string_view keyword) {
  using enum grammar::AiStep::Verb;
  for (const grammar::AiStep::Verb verb : {ai, perform, extract, ask}) {
    if (spelling(verb) == keyword) return interpreter::option_names(verb);
  }
  return keyword == "test" ? interpreter::test_option_names() : std::vector<std::string>();
}

Symbol described(std::string_view name, std::string_view usage, std::string_view summary,
                 const std::vector<std::string>& options) {
  Symbol symbol{std::string(name), Symbol::Kind::keyword, std::string(usage), std::string(summary)};
  if (!options.empty()) symbol.summary += fmt::format("\n\nOptions: `{}`.", fmt::join(options, "`, `"));
  return symbol;
}

Symbol keyword_symbol(const grammar::Keyword& keyword) {
  return described(keyword.words, keyword.usage, keyword.summary, options_of(keyword.words));
}

Symbol step_symbol(const grammar::StepForm& step) {
  return described(step.verb, step.usage, step.summary, interpreter::option_names(step));
}

// With the comments above it, if it is one of the top level.
std::string source_of(const grammar::Source& source, const Declaration& declaration) {
  grammar::Span span = declaration.shown;
  if (declaration.kind != Declaration::Kind::local) {
    for (int line = source.position(span.begin).line - 1; line > 0; --line) {
      if (!source.slice(source.line(line)).starts_with('#')) break;
      span.begin = source.line(line).begin;
    }
  }
  std::string shown(source.slice(span).substr(0, max_shown_bytes));
  shown.resize(end_of_code(shown, shown.size()));
  std::erase(shown, '\r');
  return shown;
}

Symbol declared_symbol(const SharedDocument& document, const Declaration& declaration) {
  using enum Declaration::Kind;
  const Symbol::Kind kind = declaration.kind == function ? Symbol::Kind::function
                            : declaration.kind == schema ? Symbol::Kind::schema
                            : declaration.kind == server ? Symbol::Kind::module
                                                         : Symbol::Kind::variable;
  return {declaration.name, kind, source_of(*document->source, declaration), "", document, declaration.place};
}

class Gatherer {
 public:
  Gatherer(const Question& question, const Place& place)
      : workspace_(question.workspace), document_(question.document), place_(place) {}

  Symbols gather() && {
    using enum grammar::Keyword::Kind;
    const Wanted wanted = place_.wanted;
    if (wanted == Wanted::top_statement) add_keywords({declaration});
    if (wanted == Wanted::top_statement || wanted == Wanted::statement) {
      std::ranges::transform(grammar::step_forms(), std::back_inserter(symbols_), step_symbol);
      add_keywords({statement, action});
      add_names();
    }
    // The last line of an AI step's body may be any expression.
    if (wanted == Wanted::statement) add_keywords({operand, constant});
    if (wanted == Wanted::operand || wanted == Wanted::operand_or_sequel) add_names();
    if (wanted == Wanted::operand) add_keywords({action, operand, constant});
    if (wanted == Wanted::operand || wanted == Wanted::role) add_roles();
    if (wanted == Wanted::sequel || wanted == Wanted::operand_or_sequel) {
      for (const std::string_view lead : place_.leads)
        symbols_.push_back(described(lead, place_.step->usage, place_.step->summary, {}));
      add_keywords({sequel});
    }
    if (wanted == Wanted::type) {
      add_keywords({type});
      add_declared(Declaration::Kind::schema);
    }
    if (wanted == Wanted::state) {
      add_keywords({state});
      symbols_.push_back(keyword_symbol(*grammar::find_keyword("not")));
    }
    if (wanted == Wanted::own_state) {
      for (const char* word :
           {"checked", "selected", "expanded", "pressed", "enabled", "disabled", "focused"})
        symbols_.push_back(keyword_symbol(*grammar::find_keyword(word)));
    }
    for (const std::string& name : place_.options) symbols_.push_back({name, Symbol::Kind::property});
    return std::move(symbols_);
  }

 private:
  void add_keywords(std::initializer_list<grammar::Keyword::Kind> kinds) {
    for (const grammar::Keyword& keyword : grammar::keywords()) {
      if (std::ranges::find(kinds, keyword.kind) != kinds.end()) symbols_.push_back(keyword_symbol(keyword));
    }
  }

  void add_roles() {
    for (const std::string_view role : grammar::aria_roles()) {
      symbols_.push_back({std::string(role), Symbol::Kind::role, fmt::format("{} \"NAME\"", role),
                          "Finds elements by this ARIA role and their accessible name."});
    }
  }

  void add_names() {
    for (const Declaration& variable : place_.variables)
      symbols_.push_back(declared_symbol(document_, variable));
    add_declared(Declaration::Kind::function);
    add_declared(Declaration::Kind::server);
    for (const stdlib::Builtin& builtin : stdlib::library().functions) {
      symbols_.push_back({std::string(builtin.name), Symbol::Kind::function, signature(builtin),
                          std::string(builtin.summary)});
    }
  }

  void add_declared(Declaration::Kind kind) {
    for (const Declaration& declaration : document_->outline().declarations) {
      if (declaration.kind == kind) symbols_.push_back(declared_symbol(document_, declaration));
    }
    std::set<std::string_view> seen;
    for (const grammar::Name& import : document_->outline().imports) {
      if (!seen.insert(import.text).second) continue;
      if (const SharedDocument other = workspace_.imported(*document_, import.text))
        add_imported(kind, other, import.span);
    }
  }

  void add_imported(Declaration::Kind kind, const SharedDocument& other, grammar::Span import) {
    const bool is_standard = other->uri.empty();
    for (const Declaration& declaration : other->outline().declarations) {
      if (declaration.kind != kind || (is_standard && declaration.name.starts_with('_'))) continue;
      Symbol& symbol = symbols_.emplace_back(declared_symbol(other, declaration));
      if (!is_standard) continue;
      symbol.home = document_;
      symbol.place = import;
    }
  }

  const Workspace& workspace_;
  const SharedDocument& document_;
  const Place& place_;
  Symbols symbols_;
};

std::optional<Symbol> phrase_of(const Question& question, grammar::Span first, grammar::Span second) {
  if (is_empty(first) || is_empty(second)) return std::nullopt;
  const std::string_view ending = question.document->source->slice(second);
  for (Symbol& phrase : phrases_from(question, first)) {
    if (phrase.name.substr(first.end - first.begin + 1) == ending) return std::move(phrase);
  }
  return std::nullopt;
}

// Only then is a word such as `text` one of the language's, if there is also a variable of that name.
bool starts_with_operand(std::string_view rest) {
  const size_t gap = rest.find_first_not_of(" \t");
  if (gap == 0 || gap == std::string_view::npos) return false;
  rest.remove_prefix(gap);
  if (const std::string_view word = grammar::leading_word(rest); !word.empty())
    return !grammar::is_joining_word(word);
  return rest.substr(0, 1).find_first_of("\"'([/0123456789") == 0 && !rest.starts_with("/ ");
}

}  // namespace

Symbols symbols_for(const Question& question, const Place& place) {
  return Gatherer(question, place).gather();
}

Symbols phrases_from(const Question& question, grammar::Span first) {
  if (is_empty(first)) return {};
  const grammar::Source& source = *question.document->source;
  const std::string start = std::string(source.slice(first)) + (source.text()[first.end] == '.' ? '.' : ' ');
  Symbols symbols = symbols_for(question, question.document->place(first.begin));
  std::erase_if(symbols, [&](const Symbol& symbol) { return !symbol.name.starts_with(start); });
  return symbols;
}

std::optional<Symbol> meaning_of(const Question& question) {
  using Kind = Symbol::Kind;
  const Document& document = *question.document;
  const std::string_view text = document.source->text();
  const grammar::Span span = word_at(text, question.offset);
  if (is_empty(span)) return std::nullopt;
  for (const Declaration& declaration : document.outline().declarations) {
    if (declaration.place.begin == span.begin) return declared_symbol(question.document, declaration);
  }
  if (auto phrase = phrase_of(question, word_before(text, span.begin), span)) return phrase;
  if (auto phrase = phrase_of(question, span, word_after(text, span.end))) return phrase;

  const Place place = document.place(span.begin);
  if (place.wanted == Wanted::nothing || place.wanted == Wanted::field || place.wanted == Wanted::option)
    return std::nullopt;
  const std::string_view word = document.source->slice(span);
  Symbols symbols = symbols_for(question, place);
  std::erase_if(symbols, [&](const Symbol& symbol) { return symbol.name != word; });
  if (symbols.empty()) {
    const grammar::Keyword* keyword = grammar::find_keyword(word);
    return keyword != nullptr ? std::optional(keyword_symbol(*keyword)) : std::nullopt;
  }
  // A word can be a variable, a function and a keyword at once.
  const std::string_view rest = text.substr(span.end);
  const auto best = std::ranges::find_if(symbols, [&](const Symbol& symbol) {
    if (rest.starts_with('(')) return symbol.kind == Kind::function;
    if (starts_with_operand(rest)) return symbol.kind == Kind::keyword || symbol.kind == Kind::role;
    return symbol.kind == Kind::variable;
  });
  return best != symbols.end() ? *best : symbols.front();
}

std::string code_block(std::string_view text) {
  size_t longest = 2;
  size_t run = 0;
  for (const char c : text) {
    run = c == '`' ? run + 1 : 0;
    longest = std::max(longest, run);
  }
  return fmt::format("{0}hag\n{1}\n{0}", std::string(longest + 1, '`'), grammar::printable(text));
}

}  // namespace hag::cli::lsp
