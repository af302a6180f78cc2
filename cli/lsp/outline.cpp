#include "cli/lsp/outline.hpp"

#include <algorithm>
#include <limits>

#include "cli/lsp/error_recovery.hpp"
#include "cli/lsp/words.hpp"
#include "grammar/characters.hpp"
#include "grammar/parse.hpp"
#include "grammar/walk.hpp"

namespace hag::cli::lsp {
namespace {

// Judged by the margin, so that a bracket left open spoils one piece only.
std::vector<std::uint32_t> guess_starts(std::string_view text) {
  constexpr std::string_view long_quote = R"(""")";
  std::vector<std::uint32_t> starts{0};
  bool is_quoted = false;
  for (std::uint32_t at = 0; at < text.size(); at = line_end(text, at) + 1) {
    const std::string_view line = text.substr(at, line_end(text, at) - at);
    const std::string_view word = grammar::leading_word(line);
    const bool goes_on = word.empty() || word == "else" || word == "catch" || grammar::is_joining_word(word);
    if (at > 0 && !is_quoted && !goes_on) starts.push_back(at);
    for (size_t quote = line.find(long_quote); quote < line.size(); quote = line.find(long_quote, quote + 3))
      is_quoted = !is_quoted;
  }
  return starts;
}

void add_statement(Outline& outline, const grammar::Statement& statement, grammar::Span piece) {
  using enum Declaration::Kind;
  // What lies past the piece's end was made up.
  const auto real = [&](grammar::Span span) {
    return grammar::Span{std::min(piece.begin + span.begin, piece.end),
                         std::min(piece.begin + span.end, piece.end)};
  };
  const grammar::Span whole = real(statement.span);
  const auto declare = [&](Declaration::Kind kind, const grammar::Name& name, grammar::Span shown,
                           grammar::Span scope = {}) {
    if (name.text != "_") outline.declarations.push_back({kind, name.text, real(name.span), shown, scope});
  };
  const auto head = [&](const grammar::Block& block) {
    return real({statement.span.begin, block.span.begin});
  };

  if (const auto* let = statement.as<grammar::Let>())
    declare(global, let->name, whole, {whole.end + 1, std::numeric_limits<std::uint32_t>::max()});
  if (const auto* param = statement.as<grammar::Param>()) declare(input, param->name, whole);
  if (const auto* secret = statement.as<grammar::Secret>()) declare(input, secret->name, whole);
  if (const auto* type = statement.as<grammar::Schema>()) declare(schema, type->name, whole);
  if (const auto* mcp = statement.as<grammar::McpServer>()) declare(server, mcp->name, whole);
  if (const auto* fn = statement.as<grammar::Function>()) declare(function, fn->name, head(fn->block));
  if (const auto* test = statement.as<grammar::Test>(); test != nullptr && test->rows)
    declare(local, test->row, head(test->block), whole);
  if (const auto* import = statement.as<grammar::Import>())
    outline.imports.push_back({import->path.text, real(import->path.span)});

  grammar::walk(statement, {.expression = [&](const grammar::Expression& part) {
                  if (part.as<grammar::PatternLiteral>() != nullptr)
                    outline.patterns.push_back(real(part.span));
                  return true;
                }});
}

}  // namespace

Outline::Outline(const std::shared_ptr<const grammar::Source>& source) {
  const auto size = static_cast<std::uint32_t>(source->text().size());
  if (const auto script = grammar::parse(source)) {
    for (const grammar::Statement& statement : script->statements) {
      starts.push_back(statement.span.begin);
      add_statement(*this, statement, {0, size});
    }
    return;
  }
  starts = guess_starts(source->text());
  ErrorRecovery recovery;
  for (size_t index = 0; index < starts.size(); ++index) {
    const grammar::Span piece{starts[index], index + 1 < starts.size() ? starts[index + 1] : size};
    const std::optional<grammar::Script> script = recovery.mend(std::string(source->slice(piece)));
    if (!script) continue;
    const grammar::Span code{piece.begin, std::max(piece.begin, end_of_code(source->text(), piece.end))};
    for (const grammar::Statement& statement : script->statements) add_statement(*this, statement, code);
  }
}

}  // namespace hag::cli::lsp
