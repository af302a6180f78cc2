// What `hag fmt` would change, as one edit. There is none while the script has a syntax error.
#include <algorithm>

#include "cli/lsp/features.hpp"
#include "cli/lsp/positions.hpp"
#include "grammar/format.hpp"
#include "grammar/parse.hpp"

namespace hag::cli::lsp {

Value formatting(const Question& question) {
  const auto script = grammar::parse(question.document->source);
  if (!script) return nullptr;
  const std::string formatted = grammar::format(*script);
  std::string_view before = script->source->text();
  std::string_view after = formatted;
  if (before == after) return Value::List();

  // The lines that stay the same at each end are left out, so that the editor keeps its marks in them.
  const auto same = static_cast<size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
  const size_t begin = before.substr(0, same).rfind('\n') + 1;
  before.remove_prefix(begin);
  after.remove_prefix(begin);
  const auto tail = std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first.base();
  const auto line_break = std::find(tail, before.end(), '\n');
  const size_t kept = line_break == before.end() ? 0 : static_cast<size_t>(before.end() - line_break) - 1;
  after.remove_suffix(kept);
  const grammar::Span replaced{static_cast<std::uint32_t>(begin),
                               static_cast<std::uint32_t>(begin + before.size() - kept)};
  const Value edit = Value::Object{{"range", range_of(*script->source, replaced)}, {"newText", after}};
  return Value::List(1, edit);
}

}  // namespace hag::cli::lsp
