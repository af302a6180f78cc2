// The exporter's AI steps: each becomes its body if it has one, and otherwise a call to a model.
#include <fmt/format.h>

#include <algorithm>

#include "codegen/emit/typed/outline.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/export/exporter.hpp"
#include "runtime/core/json.hpp"

namespace hag::interpreter {
namespace {

using ir::Operation;
using ir::Term;

Term negation_of(Term condition) {
  return {Operation{"not", {std::move(condition)}}};
}

// A body must not pass with nothing: its lists are waited for, and their required fields cannot be null.
void require(Term& answer, const Value& schema, std::vector<Term>& lists) {
  if (auto* object = std::get_if<ir::ObjectTerm>(&answer.form)) {
    for (ir::Field& field : object->fields) {
      if (std::ranges::count(schema["required"].list_or_empty(), Value(field.name)) > 0)
        require(field.value, schema["properties"][field.name], lists);
    }
  }
  auto* call = std::get_if<ir::CallTerm>(&answer.form);
  const bool is_plucked = call != nullptr && call->name == "pluck" && call->arguments.size() == 2;
  auto* each = std::get_if<Operation>(is_plucked ? &call->arguments[0].form : &answer.form);
  if (each == nullptr || each->op != "each") return;
  lists.push_back(each->operands[0]);
  each->operands.push_back(is_plucked ? Term{ir::ListTerm{{call->arguments[1]}}}
                                      : ir::term_of(schema["items"]["required"]));
}

bool has_option(const grammar::AiStep& step, std::string_view name) {
  const auto* options = step.options ? step.options->as<grammar::ObjectLiteral>() : nullptr;
  return options != nullptr &&
         std::ranges::any_of(options->fields, [&](const auto& field) { return field.name.text == name; });
}

}  // namespace

struct Exporter::Body {
  std::vector<std::pair<const grammar::Statement*, const codegen::LockLine*>> steps;
  const Expression* answer = nullptr;
  std::map<bool, const Expression*> evidence;  // For a locked `ask`.
  std::vector<Placeholder> placeholders;
  std::shared_ptr<const LockEntry> entry;  // Null for a written body.
};

std::optional<Exporter::Body> Exporter::written_body(const grammar::AiStep& step) {
  Body body;
  bool returns_early = false;
  for (const grammar::Statement& statement : step.body->statements) {
    const auto* alone = statement.as<grammar::ExpressionStatement>();
    const auto* given = statement.as<grammar::Return>();
    const bool gives_answer = !module_->lock || module_->lock->anchors().of(step).gives_answer;
    if (&statement == &step.body->statements.back() &&
        (given != nullptr || (alone != nullptr && gives_answer))) {
      body.answer = given != nullptr ? given->value.get() : alone->expression.get();
      continue;
    }
    grammar::walk(statement, {.statement = [&](const grammar::Statement& inner) {
                    returns_early = returns_early || inner.as<grammar::Return>() != nullptr;
                    return true;
                  }});
    body.steps.emplace_back(&statement, nullptr);
  }
  return returns_early ? std::nullopt : std::optional(std::move(body));
}

std::optional<Exporter::Body> Exporter::locked_body(const grammar::AiStep& step) {
  if (!module_->lock) return std::nullopt;
  Lock& lock = *module_->lock;
  const AiAnchor& anchor = lock.anchors().of(step);
  const std::vector<Locked> all = anchor.key.is_computed ? std::vector<Locked>() : lock.find_all(anchor.key);
  const auto general = std::ranges::find_if(all, [](const Locked& one) { return one.key.values.empty(); });
  if (general == all.end() || !general->entry.needs_model.empty()) return std::nullopt;

  Body body{.placeholders = anchor.placeholders, .entry = std::make_shared<LockEntry>(general->entry)};
  std::set<std::string> known;
  for (const Placeholder& placeholder : anchor.placeholders) known.insert(placeholder.name);
  std::vector<ir::Input>& inputs = imported_.recording.inputs;
  for (const codegen::LockLine& line : body.entry->body) {
    // All of a lock's code was checked when it was loaded.
    const LockedCode& code = **lock.code(line.source, library_);
    // Any other name is a secret, which a model may use though the script does not declare it.
    for (const std::string& name : code.names) {
      if (known.insert(name).second && std::ranges::count(inputs, name, &ir::Input::name) == 0)
        inputs.push_back({name, true});
    }
    if (const auto* let = code.statement().as<grammar::Let>()) known.insert(let->name.text);
    if (code.role == LockedCode::Role::answer) {
      if (anchor.gives_answer) body.answer = &code.expression();
    } else if (code.role == LockedCode::Role::evidence) {
      body.evidence[code.evidence_for()] = &code.expression();
    } else {
      body.steps.emplace_back(&code.statement(), &line);
    }
  }
  const bool lacks_answer = anchor.gives_answer && body.answer == nullptr && body.evidence.empty();
  return lacks_answer ? std::nullopt : std::optional(std::move(body));
}

std::optional<Term> Exporter::locked_locator(const std::string& source) {
  const Result<const LockedCode*> code = module_->lock->code("return " + source, library_);
  return code ? std::optional(term((*code)->expression())) : std::nullopt;
}

Value Exporter::schema_of(const grammar::AiStep& step) const {
  return step.type ? module_->json_schemas.at(step.type.get()) : Value();
}

// What must hold before it is read goes into `before`, if there is such a place.
Term Exporter::answer_of(const grammar::AiStep& step, const Body& body, Flow* before, bool is_negated) {
  const Override place(before_, nullptr);
  const auto wait_until = [&](Term condition) {
    if (before != nullptr)
      append(*before, ir::Act{.verb = "wait until", .operands = {std::move(condition)}, .within = within_});
  };
  if (!body.evidence.empty()) {
    std::vector<Term> signs;
    signs.reserve(body.evidence.size());
    for (const auto& [answer, condition] : body.evidence) signs.push_back(term(*condition));
    wait_until(signs.size() == 1 ? signs[0] : Term{Operation{"or", signs}});
    return body.evidence.contains(!is_negated) ? term(*body.evidence.at(!is_negated)) : Term{Value(false)};
  }
  Term answer = body.answer != nullptr ? term(*body.answer) : Term();
  std::vector<Term> lists;
  require(answer, schema_of(step), lists);
  for (const Term& rows : has_option(step, "allow_empty") ? std::vector<Term>() : lists)
    wait_until({ir::Read{Query::Kind::visible, {rows}}});
  return is_negated ? negation_of(std::move(answer)) : answer;
}

// Nothing if the body has steps, and the expression has no place before it for them.
std::optional<Term> Exporter::inlined(const grammar::AiStep& step, const Body& body, bool is_negated) {
  Flow* before = before_;
  const bool shows_wanted = is_in_check_ && body.evidence.contains(!is_negated);
  if (before == nullptr && (!body.steps.empty() || (!body.evidence.empty() && !shows_wanted)))
    return std::nullopt;

  ir::Block task{.kind = ir::Block::Kind::task};
  task.head = step.instruction ? term(*step.instruction) : Term{Value("extract")};
  std::map<std::string, Term> placeholders = placeholders_;
  for (const Placeholder& placeholder : body.placeholders) {
    const Term value = term(*placeholder.expression);
    if (value.as<ir::Variable>() != nullptr && value.as<ir::Variable>()->name == placeholder.name) continue;
    // A fingerprint finds its variables by name.
    if (body.steps.empty()) placeholders[placeholder.name] = value;
    if (!body.steps.empty()) append(task.flow, ir::Let{placeholder.name, value});
  }
  const Override scope(scope_, step.scope ? std::optional(scoped({locator(*step.scope)})) : scope_);
  const Override names(placeholders_, std::move(placeholders));
  if (body.steps.empty()) return answer_of(step, body, before, is_negated);

  const std::string origin = origin_;
  for (const auto& [statement, line] : body.steps) {
    const Override locked(locked_line_, line);
    add(*statement, task.flow);
  }
  origin_ = origin;
  Term result;
  if (body.answer != nullptr || !body.evidence.empty()) {
    const std::string name = fmt::format("ai_answer_{}", ++answers_);
    append(*before, ir::Let{name});
    append(task.flow, ir::Let{name, answer_of(step, body, &task.flow, is_negated), false});
    result = {ir::Variable{name}};
  }
  append(*before, std::move(task));
  return result;
}

Term Exporter::model_call(const grammar::AiStep& step) {
  const Module& main = program_.main();
  const auto is_action = [](const auto& function) { return function.second.declaration->is_action; };
  if (step.verb == grammar::AiStep::Verb::ai && !main.servers.empty()) return unsupported("mcp");
  if (step.verb == grammar::AiStep::Verb::ai && std::ranges::any_of(main.functions, is_action))
    return unsupported("action");

  ir::ObjectTerm options;
  if (step.options) {
    const Term given = term(*step.options);
    if (given.as<ir::ObjectTerm>() == nullptr) return unsupported("using (…)");
    options = *given.as<ir::ObjectTerm>();
  }
  if (step.scope) options.fields.push_back({"scope", term(*step.scope)});
  if (step.type) options.fields.push_back({"type", {Value(dump_value(schema_of(step)))}});
  if (step.within || within_)
    options.fields.push_back({"within", step.within ? term(*step.within) : Term{Value(*within_)}});
  imported_.notes.push_back(fmt::format("{}: `{}` has no body that holds for any values, and needs a model",
                                        origin_, spelling(step.verb)));
  return {ir::CallTerm{codegen::model_call_mark + std::string(spelling(step.verb)),
                       {step.instruction ? term(*step.instruction) : Term{Value("")}, {std::move(options)}}}};
}

Term Exporter::term_of(const grammar::AiStep& step, bool is_negated) {
  const std::optional<Body> body = step.body ? written_body(step) : locked_body(step);
  if (step.body && !body) return unsupported("return (before the end of a body)");
  if (std::optional<Term> answer = body ? inlined(step, *body, is_negated) : std::nullopt) return *answer;
  return is_negated ? negation_of(model_call(step)) : model_call(step);
}

}  // namespace hag::interpreter
