#include "cli/mcp/script_file.hpp"

#include <fmt/format.h>

#include <map>

#include "cli/scripts/kept_script.hpp"
#include "grammar/format.hpp"
#include "grammar/parse.hpp"
#include "grammar/walk.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::cli::mcp_server {
namespace {

using Edits =
    std::map<std::uint32_t, std::pair<std::uint32_t, std::string>>;  // From where, to where, with what.

// Text that does not parse is given back, for the checker to refuse.
std::string edited(const std::string& text,
                   const std::function<void(const grammar::Statement&, Edits&)>& edit) {
  const auto script = grammar::parse(std::make_shared<grammar::Source>("", text));
  if (!script) return text;
  Edits edits;
  for (const grammar::Statement& statement : script->statements) edit(statement, edits);
  std::string result;
  size_t done = 0;
  for (const auto& [begin, change] : edits) {
    result += text.substr(done, begin - done) + change.second;
    done = change.first;
  }
  return result + text.substr(std::min(done, text.size()));
}

std::string with_paths_from(const std::filesystem::path& file, const std::string& source) {
  return edited(source, [&](const grammar::Statement& top, Edits& edits) {
    const auto move = [&](grammar::Span span, const std::string& path) {
      if (const std::string seen = seen_from(file, path); seen != path)
        edits[span.begin] = {span.end, quote(seen)};
    };
    const auto move_literals = [&](const grammar::Expression& part) {
      if (const auto* text = part.as<grammar::TextLiteral>()) move(part.span, text->value);
      return part.as<grammar::ListLiteral>() != nullptr;
    };
    const auto visit = [&](const grammar::Statement& statement) {
      if (const auto* import = statement.as<grammar::Import>()) move(import->path.span, import->path.text);
      const auto* step = statement.as<grammar::StepStatement>();
      for (const OperandRole role : {OperandRole::address, OperandRole::input_file}) {
        const auto at = step != nullptr ? operand_index(step->step->verb, role) : std::nullopt;
        if (at && step->operands[*at]) grammar::walk(*step->operands[*at], {.expression = move_literals});
      }
      return true;
    };
    grammar::walk(top, {.statement = visit});
  });
}

bool is_declaration(const grammar::Statement& statement) {
  return statement.as<grammar::Secret>() != nullptr || statement.as<grammar::Param>() != nullptr ||
         statement.as<grammar::Import>() != nullptr || statement.as<grammar::Schema>() != nullptr ||
         statement.as<grammar::Function>() != nullptr;
}

}  // namespace

std::string fitted_to_file(const std::string& source, const std::filesystem::path& file,
                           const std::string& test) {
  const std::string whole = with_paths_from(file, source);
  std::string declarations;
  const std::string steps = edited(whole, [&](const grammar::Statement& statement, Edits& edits) {
    if (!is_declaration(statement)) return;
    const auto [begin, end] = statement.span;
    declarations += whole.substr(begin, end - begin) + "\n";
    edits[begin] = {end + 1, ""};
  });
  const std::string head = declarations.empty() ? "" : declarations + "\n";
  return grammar::laid_out(test.empty()
                               ? fmt::format("{}{}\n", head, trimmed(steps))
                               : fmt::format("{}test {} {{\n{}\n}}\n", head, quote(test), trimmed(steps)));
}

}  // namespace hag::cli::mcp_server
