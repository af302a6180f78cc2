#include "codegen/emit/typed/printer.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <tuple>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/hag/terms.hpp"

namespace hag::codegen {

using namespace ir;

namespace {

// Each `column … in it`, other than where `it` is something else.
void add_cells_of_item(const LocatorTerm& locator, std::vector<LocatorTerm>& cells) {
  const bool is_cell = locator.kind == Locator::Kind::inside &&
                       locator.parts[0].kind == Locator::Kind::column &&
                       hag_expression({locator.parts[1]}) == "it";
  const auto is_same = [&](const LocatorTerm& cell) {
    return hag_expression({cell}) == hag_expression({locator});
  };
  if (is_cell && std::ranges::none_of(cells, is_same)) cells.push_back(locator);
  for (const LocatorTerm& part : locator.parts) add_cells_of_item(part, cells);
}

void add_cells_of_item(const Term& term, std::vector<LocatorTerm>& cells) {
  if (const auto* locator = term.as<LocatorTerm>()) add_cells_of_item(*locator, cells);
  if (!has_rule(term)) for_each_child(term, [&](const Term& child) { add_cells_of_item(child, cells); });
}

}  // namespace

Printer::Printer(const Recording& recording, const Dialect& dialect)
    : recording_(recording),
      leaks_(leaks_in(recording)),
      outline_(recording, dialect.has_own_values && has_secrets() && !leaks_.all.empty(),
               !dialect.has_own_values),
      helpers_(dialect.helpers),
      dialect_(dialect),
      callbacks_(1),
      scopes_(1) {
  for (const std::string& origin : outline_.has_marks ? leaks_.in_locators : leaks_.all)
    refusals_.emplace_back(origin, "hiding a part of a secret, or a number made from one,");
  for (const Statement* statement : outline_.functions) {
    const std::string& name = statement->as<Function>()->name;
    function_names_[name] = temporary(name);
  }
  for (const std::string& name : outline_.shared) declare(name);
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
  const std::string origin = origin_;
  const bool was_top_level = std::exchange(is_top_level_, false);
  enter_scope();
  for (const Statement& statement : flow) print(statement);
  leave_scope();
  is_top_level_ = was_top_level;
  origin_ = origin;
}

void Printer::print_top_level(const Case& one) {
  for (const Statement* statement : one.statements) print(*statement);
  is_top_level_ = false;
  origin_ = one.origin;
}

void Printer::print_test(const Case& one) {
  if (one.test == nullptr) return;
  const Flow& flow = one.test->flow;
  print(Flow(flow.begin(), flow.end() - std::ssize(clean_ups_of(one))));
}

std::vector<const Flow*> Printer::clean_ups_of(const Case& one) {
  std::vector<const Flow*> flows;
  if (!one.has_clean_up()) return flows;
  for (const Statement& statement : one.test->flow) {
    const auto* block = statement.as<Block>();
    if (block != nullptr && block->kind == Block::Kind::after_each) flows.push_back(&block->flow);
  }
  return flows;
}

int Printer::retries_of(const Case& one) {
  const Term* given = one.setting("retries");
  const double retries = given != nullptr ? constant_of(*given).value_or(Value()).number_or(-1) : 0;
  origin_ = one.origin;
  if (retries < 0) refuse("a computed `retries`");
  return static_cast<int>(std::clamp(retries, 0.0, 1000.0));
}

const Term* Printer::computed_options_of(const Case& one) {
  const Term* options = one.setting("options");
  origin_ = one.origin;
  if (options != nullptr && (outline_.set_up || !outline_.is_plain(*options) ||
                             variables_in({{Let{.value = *options}}}).contains(one.test->name)))
    refuse("a test whose options need its row, the page, a function or code outside the tests");
  return options;
}

void Printer::print(const Let& let) {
  const Term limited =
      let.within ? Term{CallTerm{form::within, {{Value(*let.within)}, let.value}}} : let.value;
  const auto* call = let.value.as<CallTerm>();
  if (let.name.empty() || (call != nullptr && call->name == form::assign)) return print_alone(limited);
  const Code value = code_as(limited, outline_.shape_of_variable(let.name));
  const std::string start = let.declares ? introduce(let.name) : name_of(let.name) + " = ";
  out_.add(start + value.text + ";");
}

void Printer::print(const If& choice) {
  for (const If::Branch& branch : choice.branches) {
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
  const bool gives_value = jump.word == "return" && result_ != Shape::unknown;
  print_jump(jump.word, gives_value ? code_as(jump.value, result_).text : "");
}

void Printer::print_jump(const std::string& word, const std::string& value) {
  const Callback& callback = callbacks_.back();
  const auto note = callback.notes.find(word);
  if (word != "return" && (callback.loops > 0 || callbacks_.size() == 1)) return out_.add(word + ";");
  if (callbacks_.size() == 1) return out_.add(value.empty() ? dialect_.bare_return : "return " + value + ";");
  if (note != callback.notes.end()) out_.add(note->second + " = " + (value.empty() ? "true" : value) + ";");
  out_.add(!callback.is_round ? dialect_.bare_return : word == "continue" ? "return true;" : "return false;");
}

void Printer::print_loop_body(const Flow& flow) {
  ++callbacks_.back().loops;
  print(flow);
  --callbacks_.back().loops;
}

void Printer::print_callback(const std::string& head, const Flow& flow, const std::string& tail,
                             bool is_round) {
  Callback callback{is_round};
  std::map<std::string, Holder> holders;
  for (const std::string& word : jumps_out_of(flow, is_round)) {
    const bool gives_value = word == "return" && result_ != Shape::unknown;
    const std::string name = callback.notes[word] = temporary(gives_value ? "returned" : word + "s");
    holders[word] = gives_value ? holder_named(name)
                                : Holder{fmt::format("{} {} = false;", dialect_.flag_type, name), name};
    out_.add(holders[word].declaration);
  }
  out_.open(head);
  callbacks_.push_back(std::move(callback));
  print(flow);
  const bool has_left = ends_in_return(flow) || (!flow.empty() && flow.back().as<Jump>() != nullptr);
  // TypeScript needs no bare return at the end.
  if (!has_left && (is_round || dialect_.bare_return != "return;"))
    out_.add(is_round ? "return true;" : dialect_.bare_return);
  callbacks_.pop_back();
  out_.close(tail);
  for (const auto& [word, holder] : holders) {
    out_.open("if (" + holder.is_set + ") {");
    print_jump(word, holder.value);
    out_.close();
  }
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

Term Printer::as_checked(Term condition) const {
  auto* operation = std::get_if<Operation>(&condition.form);
  if (operation == nullptr || (operation->op != "not" && operation->op != "and" && operation->op != "or"))
    return condition;
  const auto* inner = operation->operands.at(0).as<Operation>();
  if (operation->op == "not" && inner != nullptr && inner->op == "contains" &&
      outline_.shape_of(inner->operands.at(0)) != Shape::text)
    return {Operation{"not contains", inner->operands}};
  for (Term& operand : operation->operands) operand = as_checked(std::move(operand));
  return condition;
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
    const auto* call = term.as<CallTerm>();
    if (call != nullptr && call->name.ends_with("_of") && outline_.builtin_named(call->name) != nullptr &&
        call->arguments.at(0).as<LocatorTerm>() != nullptr &&
        outline_.builtin_named(call->name)->needs_page()) {
      targets.push_back(call->arguments.data());
    }
    if (!has_rule(term)) for_each_child(term, look);
  };
  look(field.value);
  return targets;
}

bool Printer::mentions_item(const Term& term) {
  return has_part(term, [](const Term& part) {
    return part.as<Variable>() != nullptr && part.as<Variable>()->name == "it";
  });
}

Term Printer::rule_of(const Operation& operation) {
  Term rule = operation.operands.at(1);
  std::vector<LocatorTerm> cells;
  if (operation.op == "where") add_cells_of_item(rule, cells);
  const auto is_present = [](const LocatorTerm& locator) { return Term{Operation{"present", {{locator}}}}; };
  for (auto cell = cells.rbegin(); cell != cells.rend(); ++cell) {
    // A row that has left the page is not passed over in silence.
    const Term is_gone{Operation{"not", {is_present(cell->parts[1])}}};
    rule = {Operation{"and", {{Operation{"or", {is_present(*cell), is_gone}}}, std::move(rule)}}};
  }
  return rule;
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
  return dialect_.taken.find(" " + name + " ") != std::string_view::npos || helpers_.has(name) ||
         name[0] == '_' || std::ranges::none_of(name, [](unsigned char c) { return c >= 'a'; });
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

ObjectTerm Printer::variables_for_blanks(const std::string& json) const {
  static const RE2 blank(R"(\$\{([^}]+)\})");
  ObjectTerm variables;
  re2::StringPiece rest(json);
  for (std::string found; RE2::FindAndConsume(&rest, blank, &found);) {
    if (is_declared(found) && option_of(variables, found) == nullptr)
      variables.fields.push_back({found, {Variable{found}}});
  }
  return variables;
}

bool Printer::is_declared(const std::string& name) const {
  return std::ranges::any_of(scopes_, [&](const Scope& scope) { return scope.names.contains(name); });
}

bool Printer::is_shared(const std::string& name) const {
  return scopes_.front().names.contains(name);
}

std::string Printer::reading_of(const Variable& variable, const std::string& check) {
  std::string spelling = name_of(variable.name);
  if (!outline_.early.contains(variable.name) || spelling != scopes_.front().names.at(variable.name))
    return spelling;
  return fmt::format("{}({}, \"{}\")", helpers_.use(check), spelling, variable.name);
}

bool Printer::has_secrets() const {
  return std::ranges::any_of(recording_.inputs, &Input::is_secret);
}

std::vector<Term> Printer::trusted_addresses(const Case& one) const {
  static const RE2 origin(R"((https?://[^/?#\s]+))");
  const auto sends = [](const auto& called) {
    return called.second->reach == stdlib::Builtin::Reach::network;
  };
  if (!has_secrets() || std::ranges::none_of(outline_.builtins, sends)) return {};
  std::vector<Term> addresses;
  auto trust = [&, seen = std::set<std::string>()](Term address) mutable {
    if (seen.insert(hag_expression(address)).second) addresses.push_back(std::move(address));
  };
  for (const Input* input : one.inputs) trust({Variable{input->name}});
  any_term(recording_.flow, [&](const Term& term) {
    for (const Term& piece : pieces_of(term)) {
      const auto* value = piece.as<Value>();
      if (std::string found; value != nullptr && RE2::PartialMatch(value->text_or_empty(), origin, &found))
        trust({Value(found)});
    }
    const auto* call = term.as<CallTerm>();
    const stdlib::Builtin* builtin = call != nullptr ? outline_.builtin_named(call->name) : nullptr;
    if (builtin != nullptr && builtin->reach == stdlib::Builtin::Reach::environment &&
        !call->arguments.empty() && call->arguments[0].as<Value>() != nullptr)
      trust({CallTerm{call->name, {call->arguments[0]}}});
    return false;
  });
  return addresses;
}

Code Printer::refuse(const std::string& what) {
  refusals_.emplace_back(origin_, what);
  return {"0"};
}

// Each once, in the order of the lines. A hook is printed for every test, and functions come first.
Result<std::string> Printer::unless_refused(std::string source) const {
  static const RE2 numbered(R"((.*?)(\d{1,9})(?:, in .*)?)");
  if (refusals_.empty()) return source;
  std::set<std::tuple<std::string, int, std::string>> sorted;
  for (const auto& [origin, what] : refusals_) {
    std::string file;
    int line = 0;
    RE2::FullMatch(origin, numbered, &file, &line);
    sorted.emplace(file, line,
                   fmt::format("{}{}{} has no equivalent in {}", origin, origin.empty() ? "" : ": ", what,
                               dialect_.language));
  }
  std::vector<std::string> lines;
  lines.reserve(sorted.size());
  for (const auto& one : sorted) lines.push_back(std::get<2>(one));
  return usage_error(lines.front(), {lines.begin() + 1, lines.end()});
}

std::string title_of(const Case& one, std::string_view fallback) {
  if (one.test == nullptr) return std::string(fallback);
  const auto* written = one.test->head.as<Value>();
  return written != nullptr ? written->text_or_empty() : hag_expression(one.test->head);
}

}  // namespace hag::codegen
