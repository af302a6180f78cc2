// The things that a word can stand for, each as an editor shows it.
#pragma once

#include "cli/lsp/features.hpp"
#include "cli/lsp/place.hpp"

namespace hag::cli::lsp {

struct Symbol {
  // The protocol's numbers for the kinds of completion.
  enum class Kind {
    function = 3,
    variable = 6,
    module = 9,
    property = 10,
    keyword = 14,
    file = 17,
    folder = 19,
    role = 20,
    schema = 22,
  };

  std::string name;
  Kind kind;
  std::string code;     // How it is written or was declared.
  std::string summary;  // Markdown, and never a script's text.

  // Where it is declared, or for a standard module's, imported. Null if it is built in.
  SharedDocument home;
  grammar::Span place;
};

using Symbols = std::vector<Symbol>;

// All that can stand there. The first of a name hides the others.
Symbols symbols_for(const Question& question, const Place& place);

// Those of two words, such as `scroll down` or `page.url`, that start with this word.
Symbols phrases_from(const Question& question, grammar::Span first);

// What the word at the cursor stands for.
std::optional<Symbol> meaning_of(const Question& question);

// Markdown that shows the text as it is.
std::string code_block(std::string_view text);

}  // namespace hag::cli::lsp
