// Gets a tree for text that is being typed. It only blanks lines and adds endings, so offsets stay true, and
// it asks the parser what fits, so it knows next to nothing of the grammar.
#pragma once

#include <optional>
#include <string>

#include "grammar/syntax.hpp"

namespace hag::cli::lsp {

class ErrorRecovery {
 public:
  // Blanks the wrong lines before the last. Gives nothing if the parser then takes all the text and could
  // go on. Otherwise it gives what the parser stops at, which is past the end in a comment or in quotes.
  std::optional<grammar::Span> clear_way(std::string& text);

  // For text whose way is clear: adds what it lacks at its end.
  std::optional<grammar::Script> finish(std::string text);

  // Both, giving up the last line too if it must.
  std::optional<grammar::Script> mend(std::string text);

 private:
  std::optional<grammar::Span> obstacle_in(const std::string& text);
  bool blank_line_before(std::string& text, std::uint32_t offset);

  // Each attempt parses the text again, and this keeps the worst of texts from holding up the editor.
  std::ptrdiff_t bytes_left_ = std::ptrdiff_t{4} << 20;
};

}  // namespace hag::cli::lsp
