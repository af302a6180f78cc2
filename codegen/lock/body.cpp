#include "codegen/lock/body.hpp"

#include <fmt/format.h>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/emit/hag/writer.hpp"
#include "codegen/lock/body_compiler.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

std::vector<BodyLine> body_lines(const ir::Flow& flow) {
  std::vector<BodyLine> lines;
  for (const ir::Statement& statement : flow) {
    BodyLine& line = lines.emplace_back(BodyLine{hag_statements({statement})});
    line.source.pop_back();
    if (const auto* act = statement.as<ir::Act>()) {
      for (const ir::Clues& clues : act->clues) line.fingerprints.push_back(clues.fingerprint);
    }
  }
  return lines;
}

// An object that reads the page has a line for each field, so that a change to one is easy to review.
std::string answer_source(const ir::Term& term) {
  if (const auto* rows = term.as<ir::Operation>(); rows != nullptr && rows->op == "each")
    return fmt::format("each {} {}", hag_expression(rows->operands[0]), answer_source(rows->operands[1]));
  const auto* object = term.as<ir::ObjectTerm>();
  const auto is_read = [](const ir::Term& part) { return part.as<ir::Read>() != nullptr; };
  if (object == nullptr || !ir::has_part(term, is_read)) return hag_expression(term);
  std::string fields;
  for (const auto& [name, value] : object->fields)
    fields += fmt::format("{}: {},\n", is_plain_name(name) ? name : quote(name), answer_source(value));
  return "{\n" + fields + "}";
}

}  // namespace

Body write_body(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets) {
  CompiledBody compiled = compile_body(task, outcome, secrets);
  return {.steps = body_lines(compiled.steps),
          .end_check = body_lines(compiled.end_check),
          .answer = compiled.answer ? std::optional(answer_source(*compiled.answer)) : std::nullopt,
          .used_variables = std::move(compiled.used_variables),
          .needs_model = std::move(compiled.needs_model)};
}

}  // namespace hag::codegen
