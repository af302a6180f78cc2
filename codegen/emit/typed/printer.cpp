#include "codegen/emit/typed/printer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/hag/terms.hpp"

namespace hag::codegen {

using namespace ir;

Printer::Printer(const Recording& recording, std::string_view language, std::string_view helpers,
                 std::string_view taken)
    : recording_(recording),
      outline_(recording),
      helpers_(helpers),
      language_(language),
      taken_(taken),
      scopes_(1) {
  for (const Statement* statement : outline_.functions) {
    const std::string& name = statement->as<Function>()->name;
    function_names_[name] = temporary(name);
  }
  for (const std::string& name : outline_.shared) declare(name);
  for (const Statement* stray : outline_.strays) {
    origin_ = stray->origin;
    refuse("code that runs once before all tests");
  }
}

void Printer::print(const Statement& statement) {
  origin_ = statement.origin;
  const auto* act = statement.as<Act>();
  for (const std::string& text : {act != nullptr ? act->sentence : "", statement.comment}) {
    if (const std::string comment = comment_text(text); !comment.empty()) {
      if (statement.as<std::monostate>() != nullptr && !out_.ends_in_comment()) out_.space();
      // TypeScript's compiler takes orders from a comment that starts with "@".
      out_.add(fmt::format("// {}{}", comment.starts_with('@') ? "\\" : "", comment));
    }
  }
  std::visit([&](const auto& form) { print(form); }, statement.form);
}

void Printer::print(const Flow& flow) {
  const bool was_top_level = std::exchange(is_top_level_, false);
  enter_scope();
  for (const Statement& statement : flow) print(statement);
  leave_scope();
  is_top_level_ = was_top_level;
}

void Printer::print(const Case& one) {
  for (const Statement* statement : one.statements) print(*statement);
  is_top_level_ = false;
  if (one.test != nullptr) print(one.test->flow);
}

void Printer::print(const Let& let) {
  if (let.within) out_.add(fmt::format("// The script allows this {}.", to_string(Value(*let.within))));
  if (let.name.empty()) return print_alone(let.value);
  const Code value = code_as(let.value, outline_.shape_of_variable(let.name));
  const std::string start = let.declares ? introduce(let.name) : name_of(let.name) + " = ";
  out_.add(start + value.text + ";");
}

void Printer::print(const If& choice) {
  const std::string origin = origin_;
  for (const If::Branch& branch : choice.branches) {
    origin_ = origin;
    const std::string head =
        branch.condition ? fmt::format("if ({}) {{", code_as(*branch.condition, Shape::boolean).text) : "{";
    if (&branch == choice.branches.data()) {
      out_.open(head);
    } else {
      out_.reopen("} else " + head);
    }
    print(branch.flow);
  }
  if (!choice.branches.empty()) out_.close();
}

void Printer::print(const Jump& jump) {
  if (jump.word == "return") return print_return(jump.value);
  out_.add(jump.word + ";");
}

void Printer::print(const AiStep& step) {
  const Term call{CallTerm{model_call_mark + opening_of(step), {step.instruction, {ObjectTerm()}}}};
  if (step.outputs_answer) return print(Act{"output", {call}});
  print_alone(call);
}

Code Printer::binary(const Code& left, std::string_view op, const Code& right, Binding binding) const {
  const bool chains = binding != Binding::comparison;
  const auto tighter = static_cast<Binding>(static_cast<int>(binding) - 1);
  return {fmt::format("{} {}{}{}", left.as(chains ? binding : tighter), op, gap, right.as(tighter)), binding};
}

std::optional<Code> Printer::logic(const Operation& operation) {
  const auto operand = [&](size_t at) { return code_as(operation.operands.at(at), Shape::boolean); };
  if (operation.op == "not") return Code{"!" + operand(0).receiver(), Binding::comparison};
  if (operation.op != "and" && operation.op != "or") return std::nullopt;
  const Code left = operand(0);
  const Code right = operand(1);
  if (operation.op == "and") return binary(left, "&&", right, Binding::conjunction);
  return Code{fmt::format("{} ||{}{}", left.as(Binding::comparison), gap, right.as(Binding::comparison)),
              Binding::loose};
}

std::vector<const Term*> Printer::needed_by(const Field& field, const Operation& each) const {
  std::vector<const Term*> targets;
  const Value required = each.operands.size() > 2 ? constant_of(each.operands[2]).value_or(Value()) : Value();
  if (std::ranges::count(required.list_or_empty(), Value(field.name)) > 0) return targets;
  const std::function<void(const Term&)> look = [&](const Term& term) {
    using enum Query::Kind;
    const auto* read = term.as<Read>();
    if (read != nullptr && !read->target.empty() && read->target[0].as<Variable>() == nullptr &&
        read->kind != count && read->kind != all && read->kind != visible) {
      targets.push_back(read->target.data());
    }
    if (term.as<Operation>() == nullptr || term.as<Operation>()->op != "each") for_each_child(term, look);
  };
  look(field.value);
  return targets;
}

bool Printer::mentions_item(const Term& term) {
  return has_part(term, [](const Term& part) {
    return part.as<Variable>() != nullptr && part.as<Variable>()->name == "it";
  });
}

std::string Printer::introduce(const std::string& name) {
  if (is_top_level_ && is_shared(name)) return name_of(name) + " = ";
  return declaration(name, declare(name)) + " = ";
}

std::string Printer::declare(const std::string& name) {
  const std::string spelling = temporary(name);
  return scopes_.back().names[name] = spelling;
}

bool Printer::is_taken(const std::string& name) const {
  // One in capitals, or with a line first, might be a macro.
  return taken_.find(" " + name + " ") != std::string_view::npos || helpers_.has(name) || name[0] == '_' ||
         std::ranges::none_of(name, [](unsigned char c) { return c >= 'a'; });
}

std::string Printer::temporary(const std::string& stem) {
  std::string name = is_taken(stem) ? stem + "_" : stem;
  while (!spellings_.insert(name).second)
    name = fmt::format("{}_{}", stem, ++last_ranks_.try_emplace(stem, 1).first->second);
  scopes_.back().spellings.push_back(name);
  return name;
}

void Printer::leave_scope() {
  for (const std::string& name : scopes_.back().spellings) spellings_.erase(name);
  scopes_.pop_back();
}

std::string Printer::name_of(const std::string& name) const {
  for (auto scope = scopes_.rbegin(); scope != scopes_.rend(); ++scope) {
    if (const auto found = scope->names.find(name); found != scope->names.end()) return found->second;
  }
  return name;
}

bool Printer::is_declared(const std::string& name) const {
  return std::ranges::any_of(scopes_, [&](const Scope& scope) { return scope.names.contains(name); });
}

bool Printer::is_shared(const std::string& name) const {
  return scopes_.front().names.contains(name);
}

Code Printer::refuse(const std::string& what) {
  const std::string refusal =
      fmt::format("{}{}{} has no equivalent in {}", origin_, origin_.empty() ? "" : ": ", what, language_);
  if (refusals_.empty() || refusals_.back() != refusal) refusals_.push_back(refusal);
  return {"0"};
}

Result<std::string> Printer::unless_refused(std::string source) const {
  constexpr size_t most_listed = 10;
  if (refusals_.empty()) return source;
  std::vector<std::string> hints;
  for (size_t at = 1; at < std::min(refusals_.size(), most_listed); ++at) hints.push_back(refusals_[at]);
  if (refusals_.size() > most_listed)
    hints.push_back(fmt::format("and {} more", refusals_.size() - most_listed));
  return usage_error(refusals_.front(), std::move(hints));
}

std::string title_of(const Case& one, std::string_view fallback) {
  if (one.test == nullptr) return std::string(fallback);
  const auto* written = one.test->head.as<Value>();
  return written != nullptr ? written->text_or_empty() : hag_expression(one.test->head);
}

const Term* option_of(const ObjectTerm& options, std::string_view name) {
  const auto found = std::ranges::find(options.fields, name, &Field::name);
  return found != options.fields.end() ? &found->value : nullptr;
}

}  // namespace hag::codegen
