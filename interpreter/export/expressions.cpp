// The exporter's expressions.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "codegen/emit/hag/terms.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/export/exporter.hpp"
#include "runtime/core/locators.hpp"
#include "stdlib/values/states.hpp"

namespace hag::interpreter {

using ir::LocatorTerm;
using ir::Operation;
using ir::Read;
using ir::Term;

namespace {

bool is_plain_literal(const grammar::Expression& value) {
  return value.as<grammar::NullLiteral>() || value.as<grammar::BooleanLiteral>() ||
         value.as<grammar::NumberLiteral>() || value.as<grammar::DurationLiteral>() ||
         value.as<grammar::TextLiteral>();
}

}  // namespace

Term Exporter::term_after(Flow& flow, const Expression& expression) {
  const Override before(before_, &flow);
  return term(expression);
}

Term Exporter::term(const Expression& expression) {
  Term made = std::visit(
      [&]<class Form>(const Form& form) -> Term {
        if constexpr (requires { this->term_of(form); }) {
          return this->term_of(form);
        } else if constexpr (std::is_same_v<Form, grammar::NumberLiteral>) {
          return {form.long_digits.empty() ? Value(form.value) : Value::from_digits(form.long_digits)};
        } else if constexpr (requires { Value(form.value); }) {
          return {Value(form.value)};
        } else if constexpr (std::is_same_v<Form, grammar::NullLiteral>) {
          return {};
        } else if constexpr (std::is_same_v<Form, grammar::PatternLiteral>) {
          return {Value(Pattern{form.source, form.flags})};
        } else if constexpr (std::is_same_v<Form, grammar::Variable>) {
          if (form.name == "it" && scope_ && !is_in_each_ && !items_.contains("it")) return *scope_;
          return placeholders_.contains(form.name) ? placeholders_.at(form.name)
                                                   : Term{ir::Variable{form.name}};
        } else if constexpr (std::is_same_v<Form, grammar::Parenthesized>) {
          return term(*form.inner);
        } else if constexpr (std::is_same_v<Form, grammar::IndexAccess>) {
          return {Operation{"[]", {term(*form.object), term(*form.index)}}};
        } else if constexpr (std::is_same_v<Form, grammar::EndOf>) {
          return {LocatorTerm{
              .kind = Locator::Kind::nth, .index = form.is_last ? -1 : 1, .parts = {locator(*form.locator)}}};
        } else if constexpr (std::is_same_v<Form, grammar::ListLiteral>) {
          ir::ListTerm list;
          for (const grammar::Child& item : form.items) list.items.push_back(term(*item));
          return {std::move(list)};
        } else if constexpr (std::is_same_v<Form, grammar::Unary>) {
          if (form.op == grammar::Unary::Operator::negate) return {Operation{"-", {term(*form.operand)}}};
          const auto* asked = form.operand->template as<grammar::AiStep>();
          return asked != nullptr ? term_of(*asked, true) : Term{Operation{"not", {term(*form.operand)}}};
        } else if constexpr (std::is_same_v<Form, grammar::JavaScript>) {
          Read script{Query::Kind::script, {}, {term(*form.code)}};
          const Term bindings = form.bindings ? term(*form.bindings) : Term{ir::ObjectTerm()};
          if (const auto* object = bindings.as<ir::ObjectTerm>()) {
            script.bindings = *object;
          } else if (is_for_recording_ || scope_ || is_in_each_) {
            return unsupported("js … using (…)");
          } else {
            script.argument.push_back({ir::CallTerm{"merge", {bindings, {ir::ObjectTerm()}}}});
          }
          return {std::move(script)};
        } else {
          static_assert(std::is_same_v<Form, grammar::Each>);
          Term rows = scoped(term(*form.locator));
          const Override in_each(is_in_each_, true);
          const Override before(before_, nullptr);
          Term fields = term_of(form.fields);
          // A locator that a field gives is used later, when only it can say which match it belongs to.
          for (ir::Field& field : std::get<ir::ObjectTerm>(fields.form).fields) {
            const auto* given = field.value.as<LocatorTerm>();
            if (given == nullptr || ir::variables_in({{ir::Let{.value = field.value}}}).contains("it"))
              continue;
            const LocatorTerm item{.kind = Locator::Kind::element, .text = {{ir::Variable{"it"}}}};
            field.value = {LocatorTerm{.kind = Locator::Kind::inside, .parts = {*given, item}}};
          }
          return {Operation{"each", {std::move(rows), std::move(fields)}}};
        }
      },
      expression.form);
  has_read_ = has_read_ || made.as<Read>() != nullptr || made.as<ir::CallTerm>() != nullptr ||
              expression.as<grammar::Each>() != nullptr || expression.as<grammar::StateTest>() != nullptr;
  return made;
}

// Its block goes before the statement, or into a function if that would change what happens first.
Term Exporter::term_of(const grammar::Awaited& awaited) {
  const std::string name = fmt::format("{}_{}", awaited.url ? "reply" : "file", ++answers_);
  if (before_ != nullptr && !has_read_) {
    add_awaited(name, awaited, *before_);
    return {ir::Variable{name}};
  }
  const Override before(before_, nullptr);
  ir::Function function{"await_" + name};
  add_awaited(name, awaited, function.flow);
  append(function.flow, ir::Jump{"return", {ir::Variable{name}}});
  if (is_for_recording_ || is_in_check_ || is_in_each_ || !can_stand_apart(function.flow))
    return unsupported(awaited.url ? "response (in this place)" : "download (in this place)");
  ir::CallTerm call{function.name};
  for (const std::string& variable : free_names_of(function.flow, {}).read) {
    function.parameters.push_back(variable);
    call.arguments.push_back({ir::Variable{variable}});
  }
  append(bodies_, std::move(function));
  return {std::move(call)};
}

// Whether copies of the variables that it reads will do.
bool Exporter::can_stand_apart(const Flow& flow) const {
  const FreeNames free = free_names_of(flow, {});
  if (!free.assigned.empty() || ir::variables_in(flow).contains("it")) return false;
  const auto is_own_call = [&](const Term& part) {
    return part.as<ir::CallTerm>() != nullptr && library_.find(part.as<ir::CallTerm>()->name) == nullptr;
  };
  const auto calls_function = [&](const ir::Statement& statement) {
    bool calls = statement.as<ir::CallTerm>() != nullptr;
    ir::for_each_term(statement, [&](const Term& term) { calls = calls || ir::has_part(term, is_own_call); });
    return calls;
  };
  const auto is_shared = [&](const std::string& name) {
    return module_->names_used_by_functions.contains(name);
  };
  return std::ranges::none_of(free.read, is_shared) || !ir::any_statement(flow, calls_function);
}

LocatorTerm Exporter::locator(const Expression& expression) {
  Term whole = term(expression);
  if (const auto* plain = whole.as<LocatorTerm>()) return *plain;
  return {.kind = Locator::Kind::element, .text = {std::move(whole)}};
}

Term Exporter::scoped(Term target) const {
  if (!scope_ || is_in_each_) return target;
  const auto* plain = target.as<LocatorTerm>();
  const LocatorTerm whole =
      plain != nullptr ? *plain : LocatorTerm{.kind = Locator::Kind::element, .text = {target}};
  const std::string written = codegen::hag_expression(*scope_);
  // One that is `it` or a loop's item, or is in one, is there already.
  const LocatorTerm* part = &whole;
  while (true) {
    const std::string source = codegen::hag_expression({*part});
    if (source == written || (part->kind == Locator::Kind::element && items_.contains(source))) return target;
    if (part->parts.empty()) break;
    part = is_filter(part->kind) ? part->parts.data() : &part->parts.back();
  }
  return {LocatorTerm{.kind = Locator::Kind::inside, .parts = {whole, std::get<LocatorTerm>(scope_->form)}}};
}

Term Exporter::term_of(const grammar::ListOperation& operation) {
  Term list = term(*operation.items);
  std::set<std::string> items = items_;
  items.insert("it");
  // What a name stands for must not come to mean this item.
  std::map<std::string, Term> placeholders = placeholders_;
  for (auto& [name, value] : placeholders) {
    if (ir::variables_in({{ir::Let{.value = value}}}).contains("it"))
      value = unsupported("${it} (in the `where` or `map` of a body)");
  }
  const Override in_rule(items_, std::move(items));
  const Override names(placeholders_, std::move(placeholders));
  const Override before(before_, nullptr);
  return {Operation{std::string(operation.word()), {std::move(list), term(*operation.rule)}}};
}

Term Exporter::term_of(const grammar::EveryPage& pages) {
  Operation made{"every page", {scoped(term(*pages.items)), scoped(term(*pages.control))}};
  if (pages.options) made.operands.push_back(term(*pages.options));
  if (!copies_paging_) return {std::move(made)};
  // Each locked body has a copy of its own, and one will do.
  if (paging_ == nullptr) paging_ = locked_ != nullptr ? locked_->code->module.paging : module_->paging;
  made.operands.resize(3);
  const Term& options = made.operands[2];
  const Term most = options.is_null() ? Term{Value(default_max_pages)}
                                      : Term{Operation{"[]", {options, {Value("max_pages")}}}};
  Term first = call_to(paging_->functions.at("_first_page"), {made.operands[0]});
  Term next = call_to(paging_->functions.at("_page_after"),
                      {{ir::Variable{codegen::form::visit}}, made.operands[0], made.operands[1], most});
  made.operands.insert(made.operands.end(), {std::move(first), std::move(next)});
  return {std::move(made)};
}

Term Exporter::term_of(const grammar::Interpolation& text) {
  std::vector<Term> pieces;
  for (size_t at = 0; at < text.texts.size(); ++at) {
    pieces.push_back({Value(text.texts[at])});
    if (at < text.values.size()) pieces.push_back(term(*text.values[at]));
  }
  return ir::joined_text(std::move(pieces));
}

Term Exporter::term_of(const grammar::ObjectLiteral& object) {
  ir::ObjectTerm fields;
  for (const auto& [name, value] : object.fields) fields.fields.push_back({name.text, term(*value)});
  return {std::move(fields)};
}

Term Exporter::term_of(const grammar::FieldAccess& access) {
  const auto* variable = access.object->as<grammar::Variable>();
  if (variable != nullptr && variable->name == "page" && !hides_page_) {
    for (const Query::Kind kind : {Query::Kind::url, Query::Kind::title, Query::Kind::dialog}) {
      if (access.field.text == ir::name_of(kind)) return {Read{kind}};
    }
  }
  return {Operation{"[]", {term(*access.object), {Value(access.field.text)}}}};
}

Term Exporter::call_to(const Declared<grammar::Function>& function, std::vector<Term> arguments) {
  const std::string& written = function.declaration->name.text;
  // A default that is no plain literal is worked out among the function's own names.
  const std::vector<grammar::TypeField>& parameters = function.declaration->parameters;
  for (const grammar::TypeField& parameter : std::span(parameters).subspan(arguments.size())) {
    if (parameter.fallback && !is_plain_literal(*parameter.fallback)) break;
    arguments.push_back(parameter.fallback ? term(*parameter.fallback) : Term());
  }
  const std::pair key(function.declaration, arguments.size());
  if (!names_.contains(key)) {
    std::string name = written;
    for (int rank = 2; library_.find(name) != nullptr || !taken_names_.insert(name).second; ++rank)
      name = fmt::format("{}_{}", written, rank);
    names_[key] = name;
    called_.emplace_back(function, arguments.size());
    const std::string& shown = written.starts_with('_') ? std::string("every page") : written;
    standard_calls_[function.declaration] =
        is_in_standard_module() ? origin_ : origin_ + ", in `" + shown + "`";
  }
  return {ir::CallTerm{names_.at(key), std::move(arguments)}};
}

Term Exporter::term_of(const grammar::Call& call) {
  const std::string& name = call.function.text;
  std::vector<Term> arguments;
  arguments.reserve(call.arguments.size());
  for (const grammar::Child& argument : call.arguments) arguments.push_back(term(*argument));
  if (const auto found = module_->functions.find(name); found != module_->functions.end())
    return call_to(found->second, std::move(arguments));
  if (name.find('.') != std::string::npos && !is_for_recording_) return tool_call(name, std::move(arguments));

  if (name == "playwright" && arguments.size() == 1) {
    const auto* plain = arguments[0].as<LocatorTerm>();
    const LocatorTerm held{.kind = Locator::Kind::element, .text = arguments};
    return {LocatorTerm{.kind = Locator::Kind::playwright, .parts = {plain != nullptr ? *plain : held}}};
  }

  // An imported file reads what lies beside it.
  const stdlib::Builtin* builtin = library_.find(name);
  const Value* path = arguments.empty() ? nullptr : arguments[0].as<Value>();
  if (builtin != nullptr && builtin->reach == stdlib::Builtin::Reach::files &&
      builtin->effect == stdlib::Builtin::Effect::reads && path != nullptr && path->is(Value::Type::text)) {
    const std::filesystem::path way =
        std::filesystem::absolute(module_->folder / ".")
            .lexically_relative(std::filesystem::absolute(program_.main().folder / "."));
    arguments[0] = {Value((way / path->as_text()).lexically_normal().string())};
  }
  return {ir::CallTerm{name, std::move(arguments)}};
}

Term Exporter::term_of(const grammar::Read& read) {
  using enum Query::Kind;
  constexpr std::array kinds = {text, value, html, count, attribute, all};
  Read made{kinds.at(static_cast<size_t>(read.what)), {scoped(term(*read.locator))}};
  if (read.attribute) made.argument.push_back(term(*read.attribute));
  return {std::move(made)};
}

Term Exporter::term_of(const grammar::StateTest& test) {
  using enum grammar::StateTest::State;
  const Query::Kind kind = stdlib::read_for(test.state);
  const Term target = scoped(term(*test.locator));
  Term state = test.state == present ? Term{Operation{"present", {target}}} : Term{Read{kind, {target}}};
  const bool is_opposite = (test.state == hidden || test.state == disabled) != test.negated;
  return is_opposite ? Term{Operation{"not", {std::move(state)}}} : state;
}

Term Exporter::term_of(const grammar::Selector& selector) {
  using enum Locator::Kind;
  constexpr std::array kinds = {css, xpath, text, label, placeholder, alt, testid, column, title, role};
  LocatorTerm made{kinds.at(static_cast<size_t>(selector.by)), selector.role.text};
  if (selector.operand) made.text.push_back(term(*selector.operand));
  return {std::move(made)};
}

Term Exporter::term_of(const grammar::Binary& binary) {
  using enum grammar::Operator;
  if (binary.op >= either) {
    using Kind = Locator::Kind;
    constexpr std::array kinds = {Kind::either,     Kind::inside, Kind::containing,
                                  Kind::nth,        Kind::having, Kind::not_containing,
                                  Kind::not_having, Kind::being,  Kind::not_being};
    LocatorTerm made{.kind = kinds.at(static_cast<size_t>(binary.op) - static_cast<size_t>(either)),
                     .parts = {locator(*binary.left)}};
    const auto* rank = binary.op == nth ? binary.right->as<grammar::NumberLiteral>() : nullptr;
    if (rank != nullptr && rank->value >= 1 && rank->value < 1e9 && rank->value == std::trunc(rank->value)) {
      made.index = static_cast<int>(rank->value);
    } else if (binary.op == being || binary.op == not_being) {
      made.role = binary.right->as<grammar::TextLiteral>()->value;
    } else if (binary.op == nth || goes_by_text(binary.op)) {
      made.text.push_back(term(*binary.right));
    } else {
      made.parts.push_back(locator(*binary.right));
    }
    return {std::move(made)};
  }
  Term left = term(*binary.left);
  const Override before(before_, binary.op == logical_and || binary.op == logical_or ? nullptr : before_);
  return {Operation{std::string(spelling(binary.op)), {std::move(left), term(*binary.right)}}};
}

}  // namespace hag::interpreter
