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

const grammar::Expression* written_option(const grammar::AiStep& step, std::string_view name) {
  const auto* options = step.options ? step.options->as<grammar::ObjectLiteral>() : nullptr;
  if (options == nullptr) return nullptr;
  const auto found =
      std::ranges::find(options->fields, name, [](const auto& field) { return field.name.text; });
  return found != options->fields.end() ? found->value.get() : nullptr;
}

}  // namespace

struct Exporter::Body {
  std::vector<const grammar::Statement*> steps;
  const Expression* answer = nullptr;
  bool returns_early = false;
  std::vector<Placeholder> placeholders;
  std::optional<LockedBody> locked;
};

// Without `gives_answer`, an expression that ends it is a step.
Exporter::Body Exporter::body_of(const grammar::Block& block, bool gives_answer) {
  Body body;
  for (const grammar::Statement& statement : block.statements) {
    const auto* alone = statement.as<grammar::ExpressionStatement>();
    const auto* given = statement.as<grammar::Return>();
    if (&statement == &block.statements.back() && (given != nullptr || (alone != nullptr && gives_answer))) {
      body.answer = given != nullptr ? given->value.get() : alone->expression.get();
      continue;
    }
    grammar::walk(statement, {.statement = [&](const grammar::Statement& inner) {
                    body.returns_early = body.returns_early || inner.as<grammar::Return>() != nullptr;
                    return true;
                  }});
    body.steps.push_back(&statement);
  }
  return body;
}

std::optional<Exporter::Body> Exporter::locked_body(const grammar::AiStep& step) {
  if (!module_->lock) return std::nullopt;
  Lock& lock = *module_->lock;
  const AiAnchor& anchor = lock.anchors().of(step);
  const std::vector<Locked> all = anchor.key.is_computed ? std::vector<Locked>() : lock.find_all(anchor.key);
  const auto general = std::ranges::find_if(all, [](const Locked& one) { return one.key.values.empty(); });
  if (general == all.end() || !general->entry.needs_model.empty()) return std::nullopt;
  if (general->entry.is_unconfirmed) {
    imported_.notes.push_back(origin_ +
                              ": its locked body is left out until it is confirmed; see `hag lock show`");
    return std::nullopt;
  }
  // All of a lock's code was checked when it was loaded.
  const LockedCode& code = **lock.code(codegen::source_of(general->entry.body), library_);
  if (anchor.gives_answer && !code.answers) return std::nullopt;

  // Any other name is a secret, which a model may use though the script does not declare it.
  std::vector<ir::Input>& inputs = imported_.recording.inputs;
  for (const std::string& name : code.free_names) {
    if (std::ranges::count(anchor.placeholders, name, &Placeholder::name) +
            std::ranges::count(inputs, name, &ir::Input::name) ==
        0)
      inputs.push_back({name, true});
  }
  Body body = body_of(*code.block, false);
  if (!anchor.gives_answer) body.answer = nullptr;
  body.placeholders = anchor.placeholders;
  body.locked = {&code, general->entry.body};
  return body;
}

// For a body that cannot stand in its step's place: it returns early, or has steps and is inside an
// expression.
Term Exporter::call_of(const Body& body, const std::string& name, const std::optional<Term>& scope) {
  ir::Function function{name};
  ir::CallTerm call{name};
  for (const Placeholder& placeholder : body.placeholders) {
    if (std::ranges::count(function.parameters, placeholder.name) > 0) continue;
    function.parameters.push_back(placeholder.name);
    call.arguments.push_back(placeholder.expression != nullptr ? term(*placeholder.expression)
                                                               : Term{ir::Variable{placeholder.name}});
  }
  std::optional<Term> inner_scope;
  if (scope) {
    function.parameters.emplace_back("step_scope");
    call.arguments.push_back(*scope);
    inner_scope = {
        ir::LocatorTerm{.kind = Locator::Kind::element, .text = {Term{ir::Variable{"step_scope"}}}}};
  }
  const Override inside(scope_, inner_scope);
  const Override names(placeholders_, {});
  const Override items(items_, {});
  const Override locked(locked_, body.locked ? &*body.locked : nullptr);
  const Override origin(origin_, origin_);
  for (const grammar::Statement* statement : body.steps) add(*statement, function.flow);
  const Override outer(outer_, &function.flow);
  if (body.answer != nullptr)
    append(function.flow, ir::Jump{"return", term_after(function.flow, *body.answer)});
  if (!body.locked) {
    const FreeNames free =
        free_names_of(function.flow, {function.parameters.begin(), function.parameters.end()});
    for (const std::string& variable : free.read) {
      function.parameters.push_back(variable);
      call.arguments.push_back({ir::Variable{variable}});
    }
    for (const std::string& variable : free.assigned)
      append(function.flow, ir::CallTerm{variable + " = … (in a body that must become a function)"});
  }
  append(bodies_, std::move(function));
  return {std::move(call)};
}

ir::Flow Exporter::flow_of_body(const Module& script, const LockedCode& code, const codegen::LockBody& lines,
                                const Value::Object& variables, const std::optional<Locator>& scope,
                                bool outputs_answer) && {
  module_ = &script;
  is_for_recording_ = true;
  Body body = body_of(*code.block, false);
  body.locked = {&code, lines};
  if (scope) scope_ = ir::term_of(*scope);
  Flow flow;
  std::optional<Term> answer;
  if (body.returns_early) {
    for (const auto& variable : variables) body.placeholders.push_back({variable.first, nullptr});
    // The same body has the same name, however often a recording meets it.
    const auto digest = static_cast<std::uint32_t>(std::hash<std::string>()(code.module.source().text()));
    answer = call_of(body, fmt::format("ai_step_{:08x}", digest), scope_);
    if (!outputs_answer) append(flow, *answer->as<ir::CallTerm>());
  } else {
    const Override locked(locked_, &*body.locked);
    for (const grammar::Statement* statement : body.steps) add(*statement, flow);
    if (body.answer != nullptr) answer = term(*body.answer);
  }
  if (outputs_answer && answer) append(flow, ir::Act{.verb = "output", .operands = {std::move(*answer)}});
  add_functions(flow);
  return flow;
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
    ir::Act act{.verb = "wait until", .operands = {std::move(condition)}};
    if (within_) act.with.fields.push_back({"within", *within_});
    if (before != nullptr) append(*before, std::move(act));
  };
  Term answer = body.answer != nullptr ? term(*body.answer) : Term();
  std::vector<Term> lists;
  require(answer, schema_of(step), lists);
  for (const Term& rows : written_option(step, "allow_empty") != nullptr ? std::vector<Term>() : lists)
    wait_until({ir::Read{Query::Kind::visible, {rows}}});
  answer = fitted(step, std::move(answer));
  return is_negated ? negation_of(std::move(answer)) : answer;
}

Term Exporter::fitted(const grammar::AiStep& step, Term answer) {
  const Value schema =
      step.verb == grammar::AiStep::Verb::ask ? Value::Object{{"type", "boolean"}} : schema_of(step);
  if (schema.is_null()) return answer;
  const Expression* allows_empty = written_option(step, "allow_empty");
  return {ir::CallTerm{codegen::form::fit,
                       {std::move(answer),
                        {Value(dump_value(schema))},
                        allows_empty != nullptr ? term(*allows_empty) : Term{Value(false)}}}};
}

Term Exporter::inlined(const grammar::AiStep& step, const Body& body, bool is_negated) {
  Flow* before = before_;
  if (body.returns_early || ((before == nullptr || has_read_) && !body.steps.empty())) {
    Term call = fitted(step, call_of(body, fmt::format("ai_step_{}", ++answers_),
                                     step.scope ? std::optional(scoped({locator(*step.scope)})) : scope_));
    return is_negated ? negation_of(std::move(call)) : call;
  }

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
  const Override items(items_, items_);
  if (step.scope) items_.erase("it");
  const Override locked(locked_, body.locked ? &*body.locked : nullptr);
  if (body.steps.empty()) return answer_of(step, body, before, is_negated);

  const std::string origin = origin_;
  for (const grammar::Statement* statement : body.steps) add(*statement, task.flow);
  const Override outer(outer_, &task.flow);
  origin_ = origin;
  Term result;
  if (body.answer != nullptr) {
    const std::string name = fmt::format("ai_answer_{}", ++answers_);
    append(*before, ir::Let{name});
    append(task.flow, ir::Let{name, answer_of(step, body, &task.flow, is_negated), false});
    result = {ir::Variable{name}};
  }
  append(*before, std::move(task));
  return result;
}

Term Exporter::model_call(const grammar::AiStep& step) {
  if (step.verb == grammar::AiStep::Verb::ai && !offer_tools())
    return unsupported("ai (with tools, in this place)");

  ir::ObjectTerm options;
  if (step.options) {
    const Term given = term(*step.options);
    if (given.as<ir::ObjectTerm>() == nullptr) return unsupported("using (…)");
    options = *given.as<ir::ObjectTerm>();
  }
  if (step.scope) options.fields.push_back({"scope", term(*step.scope)});
  if (step.type) options.fields.push_back({"type", {Value(dump_value(schema_of(step)))}});
  if (step.within || within_)
    options.fields.push_back({"within", step.within ? term(*step.within) : *within_});
  imported_.notes.push_back(fmt::format("{}: `{}` has no body that holds for any values, and needs a model",
                                        origin_, spelling(step.verb)));
  return {ir::CallTerm{codegen::model_call_mark + std::string(spelling(step.verb)),
                       {step.instruction ? term(*step.instruction) : Term{Value("")}, {std::move(options)}}}};
}

Term Exporter::term_of(const grammar::AiStep& step, bool is_negated) {
  const std::optional<Body> body =
      step.body ? body_of(*step.body, !module_->lock || module_->lock->anchors().of(step).gives_answer)
                : locked_body(step);
  if (body) return inlined(step, *body, is_negated);
  return is_negated ? negation_of(model_call(step)) : model_call(step);
}

}  // namespace hag::interpreter
