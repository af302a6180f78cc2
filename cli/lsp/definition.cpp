// Where the name under the cursor is declared, or the file that an import names.
#include "cli/lsp/features.hpp"
#include "cli/lsp/positions.hpp"
#include "cli/lsp/symbols.hpp"
#include "cli/lsp/words.hpp"

namespace hag::cli::lsp {
namespace {

Value location_in(const SharedDocument& document, grammar::Span span) {
  if (!document || document->uri.empty()) return nullptr;
  return Value::Object{{"uri", document->uri}, {"range", range_of(*document->source, span)}};
}

}  // namespace

Value definition(const Question& question) {
  for (const grammar::Name& import : question.document->outline().imports) {
    if (touches(import.span, question.offset))
      return location_in(question.workspace.imported(*question.document, import.text), {});
  }
  const std::optional<Symbol> symbol = meaning_of(question);
  return symbol ? location_in(symbol->home, symbol->place) : nullptr;
}

}  // namespace hag::cli::lsp
