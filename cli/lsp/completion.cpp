// The words, or the paths of an import, that can stand at the cursor.
#include <algorithm>

#include "cli/lsp/features.hpp"
#include "cli/lsp/positions.hpp"
#include "cli/lsp/symbols.hpp"
#include "cli/lsp/words.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/builtins.hpp"

namespace hag::cli::lsp {
namespace {

Value::Object item_for(const Symbol& symbol) {
  Value::Object item{{"label", symbol.name}, {"kind", static_cast<int>(symbol.kind)}};
  const bool is_short = symbol.code.find('\n') == std::string::npos;
  if (is_short && !symbol.code.empty()) item.emplace_back("detail", grammar::printable(symbol.code));
  if (const std::string text = is_short ? symbol.summary : code_block(symbol.code); !text.empty())
    item.emplace_back("documentation", Value::Object{{"kind", "markdown"}, {"value", text}});
  return item;
}

Symbols paths_after(const Document& document, std::string_view typed) {
  namespace fs = std::filesystem;
  Symbols paths;
  for (const auto& entry : stdlib::library().modules) paths.push_back({entry.first, Symbol::Kind::module});
  const std::string folder(typed.substr(0, typed.rfind('/') + 1));
  std::error_code problem;
  for (fs::directory_iterator entry(document.path_of(folder), problem);
       !problem && entry != fs::directory_iterator(); entry.increment(problem)) {
    const std::string name = entry->path().filename();
    const std::string path = folder + name;
    // A name that needs an escape cannot be put between the quotes as it is.
    if (name.starts_with('.') || name == "node_modules" || quote(name).size() != name.size() + 2) continue;
    std::error_code ignored;
    if (entry->is_directory(ignored)) {
      paths.push_back({path + '/', Symbol::Kind::folder});
    } else if (lower_ascii(name).ends_with(".hag") && identity_of(entry->path()) != document.identity) {
      paths.push_back({path, Symbol::Kind::file});
    }
  }
  std::erase_if(paths, [&](const Symbol& path) { return !path.name.starts_with(folder); });
  std::ranges::sort(paths, {}, &Symbol::name);
  return paths;
}

bool starts_line(const grammar::Source& source, grammar::Span word) {
  const grammar::Span line = source.line(source.position(word.begin).line);
  return source.text().find_first_not_of(" \t", line.begin) == word.begin;
}

// What is between the quotes, if the cursor is in the path of an import.
std::optional<grammar::Span> import_path_at(const grammar::Source& source, std::uint32_t offset) {
  const std::string_view text = source.text();
  const std::uint32_t line = line_begin(text, offset);
  const size_t quote = source.slice({line, offset}).find_first_of("\"'");
  if (quote == std::string_view::npos) return std::nullopt;
  const auto begin = static_cast<std::uint32_t>(line + quote + 1);
  const auto end =
      static_cast<std::uint32_t>(std::min<size_t>(text.find(text[begin - 1], begin), line_end(text, offset)));
  const grammar::Span keyword = word_before(text, begin - 1);
  const bool is_import = source.slice(keyword) == "import" && starts_line(source, keyword);
  return is_import && offset <= end ? std::optional(grammar::Span{begin, end}) : std::nullopt;
}

// The editor would replace only the last word of a path, so each item says what it replaces.
Value::List import_items(const Question& question, grammar::Span inside) {
  const grammar::Source& source = *question.document->source;
  Value::List items;
  for (const Symbol& path : paths_after(*question.document, source.slice({inside.begin, question.offset}))) {
    Value::Object item = item_for(path);
    item.emplace_back("textEdit", Value::Object{{"range", range_of(source, inside)}, {"newText", path.name}});
    items.emplace_back(std::move(item));
  }
  return items;
}

Symbols words_at(const Question& question) {
  const grammar::Source& source = *question.document->source;
  const std::uint32_t begin = word_at(source.text(), question.offset).begin;
  const char before = begin > source.line(1).begin ? source.text()[begin - 1] : ' ';
  // Editors also ask after a closing quote or a slash, for the sake of imports.
  if (std::string_view(" \t\r\n([{,:.=<>+-*%|").find(before) == std::string_view::npos) return {};

  // After `scroll`, `text` or `page.`, the words that complete it.
  const grammar::Span first = word_before(source.text(), begin);
  Symbols symbols = phrases_from(question, first);
  for (Symbol& symbol : symbols) symbol.name.erase(0, first.end - first.begin + 1);
  const Place place = question.document->place(begin);
  const bool is_half = !symbols.empty() && place.wanted == Wanted::sequel && starts_line(source, first);
  if (!is_half && before != '.') std::ranges::move(symbols_for(question, place), std::back_inserter(symbols));
  return symbols;
}

}  // namespace

Value completion(const Question& question) {
  if (const auto inside = import_path_at(*question.document->source, question.offset))
    return import_items(question, *inside);
  Value::List items;
  std::set<std::pair<std::string, Symbol::Kind>> seen;
  for (const Symbol& symbol : words_at(question)) {
    if (seen.emplace(symbol.name, symbol.kind).second) items.emplace_back(item_for(symbol));
  }
  return items;
}

}  // namespace hag::cli::lsp
