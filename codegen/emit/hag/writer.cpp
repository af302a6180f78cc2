#include "codegen/emit/hag/writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/hag/terms.hpp"
#include "grammar/format.hpp"
#include "grammar/parse.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

// A `using` or a `{` after the term would be read as a part of it, or a `{` in it as the block's.
std::string closed_expression(const Term& term) {
  const bool is_open = has_part(term, [](const Term& part) {
    const auto* read = part.as<Read>();
    return part.as<ObjectTerm>() != nullptr || (read != nullptr && read->kind == Query::Kind::script);
  });
  return is_open ? hag_term(term) : hag_expression(term);
}

// `every page` would take the step's options for its own.
std::string before_options(const Term& term) {
  const bool turns_pages =
      has_part(term, [](const Term& part) { return operation_in(part, "every page") != nullptr; });
  return turns_pages ? hag_term(term) : closed_expression(term);
}

std::string within_source(const std::optional<Duration>& within) {
  return within ? " within " + to_string(Value(*within)) : "";
}

std::string lead_of(const std::string& verb, size_t operand) {
  const auto forms = grammar::step_forms();
  const auto form = std::ranges::find(forms, verb, &grammar::StepForm::verb);
  const std::string lead(form != forms.end() && operand < form->slots.size() ? form->slots[operand].lead
                                                                             : "");
  return lead.empty() || lead == "," ? lead : " " + lead;
}

// A frame that both are in is named once.
LocatorTerm either_of(const LocatorTerm& first, const LocatorTerm& second) {
  using enum Locator::Kind;
  if (first.kind == inside && second.kind == inside &&
      hag_expression({first.parts[1]}) == hag_expression({second.parts[1]}))
    return {.kind = inside, .parts = {either_of(first.parts[0], second.parts[0]), first.parts[1]}};
  return {.kind = either, .parts = {first, second}};
}

// One fallback is all that a line can hold and still be read.
Term with_fallback(const Act& act, size_t operand) {
  const Term& chosen = act.operands[operand];
  if (operand >= act.clues.size() || act.clues[operand].fallbacks.empty()) return chosen;
  const auto* first = chosen.as<LocatorTerm>();
  const auto* second = act.clues[operand].fallbacks[0].as<LocatorTerm>();
  if (first == nullptr || second == nullptr) return chosen;
  return {either_of(*first, *second)};
}

class StatementPrinter {
 public:
  std::string print(const Flow& flow) const {
    std::string source;
    bool after_declaration = false;
    for (const Statement& statement : flow) {
      const auto* block = statement.as<Block>();
      const bool is_declaration =
          statement.as<Function>() != nullptr || (block != nullptr && block->kind == Block::Kind::test);
      if (!source.empty() && (is_declaration || after_declaration)) source += '\n';
      after_declaration = is_declaration;

      std::string lines = std::visit(*this, statement.form);
      const auto* act = statement.as<Act>();
      const std::string comment =
          comment_text(statement.comment.empty() && act != nullptr ? act->sentence : statement.comment);
      if (!comment.empty()) lines.insert(std::min(lines.find('\n'), lines.size()), " # " + comment);
      source.append(lines) += '\n';
    }
    return source;
  }

  std::string operator()(std::monostate /*comment*/) const { return ""; }
  std::string operator()(const Fail& fail) const { return "fail " + quote(fail.message); }
  std::string operator()(const CallTerm& call) const { return hag_expression({call}); }

  std::string operator()(const AiStep& step) const {
    // After `extract`, a bare name would be read as a type.
    const bool is_text =
        step.instruction.as<Value>() != nullptr || step.instruction.as<Interpolation>() != nullptr;
    return fmt::format(
        "{}{} {}", step.outputs_answer ? "output " : "", opening_of(step),
        is_text ? hag_term(step.instruction) : "\"${" + hag_expression(step.instruction) + "}\"");
  }

  std::string operator()(const Act& act) const {
    const bool is_script_verb = has_trait(act.verb, Trait::script_only);
    std::string line = (act.is_optional ? "optional " : "") + act.verb;
    for (size_t index = 0; index < act.operands.size(); ++index) {
      if (act.operands[index].is_null() && !is_script_verb) continue;
      const Term operand = with_fallback(act, index);
      line += lead_of(act.verb, index) + " " +
              (act.with.fields.empty() ? hag_expression(operand) : before_options(operand));
    }
    if (!act.with.fields.empty()) line += " using " + hag_expression({act.with});
    return line + within_source(act.within);
  }

  std::string operator()(const Let& let) const {
    const std::string start = let.name.empty() ? "" : (let.declares ? "let " : "") + let.name + " = ";
    return start + hag_expression(let.value) + within_source(let.within);
  }

  std::string operator()(const If& choice) const {
    std::string source;
    for (const If::Branch& branch : choice.branches) {
      if (!source.empty()) source += " else ";
      if (branch.condition) source += "if " + closed_expression(*branch.condition) + " ";
      source += braces(branch.flow);
    }
    return source;
  }

  std::string operator()(const Block& block) const { return head_of(block) + " " + braces(block.flow); }

  std::string operator()(const Try& attempt) const {
    return fmt::format("try {} catch {}{}", braces(attempt.flow),
                       attempt.error.empty() ? "" : attempt.error + " ", braces(attempt.handler));
  }

  std::string operator()(const Jump& jump) const {
    return jump.value.is_null() ? jump.word : jump.word + " " + hag_expression(jump.value);
  }

  std::string operator()(const Function& function) const {
    return fmt::format("fn {}({}) {}", function.name, fmt::join(function.parameters, ", "),
                       braces(function.flow));
  }

 private:
  static std::string head_of(const Block& block) {
    const std::string let = block.name.empty() ? "" : "let " + block.name + " = ";
    switch (block.kind) {
      case Block::Kind::while_loop:
        return "while " + closed_expression(block.head);
      case Block::Kind::for_loop:
        return fmt::format("for {} in {}", block.name, closed_expression(block.head));
      case Block::Kind::clean_up:
        return "clean up";
      case Block::Kind::download:
        return let + "download";
      case Block::Kind::response:
        return let + "response " + hag_term(block.head);
      case Block::Kind::after_all:
        return "after all";
      default:
        return fmt::format("{} {}", name_of(block.kind), hag_term(block.head));
    }
  }

  std::string braces(const Flow& flow) const { return flow.empty() ? "{}" : "{\n" + print(flow) + "}"; }
};

}  // namespace

std::string hag_statements(const Flow& flow) {
  return grammar::laid_out(StatementPrinter().print(flow));
}

Result<std::string> write_hag(const Recording& recording) {
  std::string source;
  if (!recording.description.empty()) source += fmt::format("# {}\n", comment_text(recording.description));
  for (const Input& input : recording.inputs) {
    source += fmt::format("{} {}{}\n", input.is_secret ? "secret" : "param", input.name,
                          input.fallback ? " = " + hag_expression(*input.fallback) : "");
  }
  if (recording.has_tests_in_order) source += "\ntests in order\n";
  source += "\n" + StatementPrinter().print(recording.flow);
  // A recording can hold what a script cannot, such as deeper nesting or a reserved word for a name.
  const auto script = grammar::parse(std::make_shared<const grammar::Source>("", std::move(source)));
  if (!script) return usage_error("the recording does not make a script: " + script.error().message);
  return grammar::format(*script);
}

}  // namespace hag::codegen
