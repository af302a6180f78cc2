#include "codegen/emit/typed/outline.hpp"

#include <algorithm>
#include <array>
#include <hag/json.hpp>

#include "codegen/emit/typed/forms.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "stdlib/builtins.hpp"
#include "stdlib/values/arguments.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

Shape shape_of_read(Query::Kind kind) {
  using enum Query::Kind;
  if (kind == attribute || kind == dialog || kind == script) return Shape::any;
  if (kind == count) return Shape::number;
  if (kind == all) return Shape::list;
  return is_state(kind) ? Shape::boolean : Shape::text;
}

// The names that it reads or assigns.
std::set<std::string> names_in(const Flow& flow) {
  std::set<std::string> names = variables_in(flow);
  any_statement(flow, [&](const Statement& statement) {
    if (const auto* let = statement.as<Let>(); let != nullptr && !let->declares) names.insert(let->name);
    return false;
  });
  return names;
}

std::set<std::string> free_names_in(const Function& function) {
  std::set<std::string> names = names_in(function.flow);
  for (const std::string& parameter : function.parameters) names.erase(parameter);
  return names;
}

bool looks_at_page(const Term& term) {
  const auto* operation = term.as<Operation>();
  if (operation == nullptr) return term.as<Read>() != nullptr;
  return operation->op == "present" || operation->op == "each" || operation->op == "every page";
}

bool changes_something(const stdlib::Builtin& builtin) {
  return builtin.effect == stdlib::Builtin::Effect::writes || builtin.effect == stdlib::Builtin::Effect::acts;
}

// Of a tool, or of a built-in function that a check must not repeat.
bool is_step_call(const Outline& outline, const CallTerm& call) {
  const stdlib::Builtin* builtin = outline.builtin_named(call.name);
  if (builtin == nullptr) return call.name == form::call_tool;
  return stdlib::is_step(*builtin,
                         call.arguments.empty() ? Value() : constant_of(call.arguments[0]).value_or(Value()));
}

// Whether calling it again for each test is as good as calling it once.
bool is_repeatable(const stdlib::Builtin& builtin) {
  using Reach = stdlib::Builtin::Reach;
  if (builtin.needs_page()) return false;
  if (builtin.effect != stdlib::Builtin::Effect::reads) return !changes_something(builtin);
  return builtin.reach == Reach::files || builtin.reach == Reach::environment;
}

bool is_block(const Statement& statement, Block::Kind kind) {
  return statement.as<Block>() != nullptr && statement.as<Block>()->kind == kind;
}

Shape shape_of_schema(const Value& schema) {
  using enum Shape;
  static const std::map<std::string, Shape> shapes = {{"string", text},     {"number", number},
                                                      {"boolean", boolean}, {"integer", number},
                                                      {"array", list},      {"object", object}};
  const auto found = shapes.find(schema["type"].text_or_empty());
  return found != shapes.end() ? found->second : any;
}

}  // namespace

Value schema_in(const Term& json) {
  return parse_value(json.as<Value>()->as_text()).value_or(Value());
}

bool Outline::surely_fits(const CallTerm& check) const {
  const Shape shape = shape_of(check.arguments.at(0));
  const Value schema = schema_in(check.arguments.at(1));
  const auto is_idle = [](const auto& keyword) {
    return keyword.first == "description" || (keyword.first == "type" && keyword.second != "integer");
  };
  return shape <= Shape::boolean && shape == shape_of_schema(schema) &&
         std::ranges::all_of(schema.as_object(), is_idle);
}

std::optional<Term> limit_of(const Act& act) {
  if (const Term* computed = option_of(act.with, "within")) return *computed;
  return act.within ? std::optional(Term{Value(*act.within)}) : std::nullopt;
}

Shape shape_of_type(std::optional<Value::Type> type) {
  using enum Shape;
  constexpr std::array shapes = {any, boolean, number, text, duration, pattern, locator, list, object};
  return type ? shapes.at(static_cast<size_t>(*type)) : any;
}

std::set<std::string> jumps_out_of(const Flow& flow, bool is_loop_body) {
  std::set<std::string> words;
  for (const Statement& statement : flow) {
    if (const auto* jump = statement.as<Jump>()) words.insert(jump->word);
    const auto* block = statement.as<Block>();
    const bool loops =
        block != nullptr && (block->kind == Block::Kind::while_loop || block->kind == Block::Kind::for_loop);
    for_each_flow(statement, [&](const Flow& inner) { words.merge(jumps_out_of(inner, loops)); });
  }
  if (is_loop_body) std::erase_if(words, [](const std::string& word) { return word != "return"; });
  return words;
}

bool has_rule(const Term& term) {
  const auto* operation = term.as<Operation>();
  return operation != nullptr &&
         (operation->op == "each" || operation->op == "where" || operation->op == "map");
}

const Term* option_of(const ObjectTerm& options, std::string_view name) {
  const auto found = std::ranges::find(options.fields, name, &Field::name);
  return found != options.fields.end() ? &found->value : nullptr;
}

const Term* Case::setting(std::string_view name) const {
  return test != nullptr ? option_of(test->settings, name) : nullptr;
}

bool Case::has_clean_up() const {
  const Block* last = test == nullptr || test->flow.empty() ? nullptr : test->flow.back().as<Block>();
  return last != nullptr && last->kind == Block::Kind::after_each;
}

bool ends_in_return(const Flow& flow) {
  if (flow.empty()) return false;
  const Statement& last = flow.back();
  return last.as<Fail>() != nullptr ||
         (last.as<Act>() != nullptr && has_trait(last.as<Act>()->verb, Trait::fails | Trait::skips)) ||
         (last.as<Jump>() != nullptr && last.as<Jump>()->word == "return");
}

Outline::InRule::InRule(const Outline& outline, const Operation& operation) : outline_(outline) {
  outline.items_.push_back(operation.op == "each" ? Shape::locator
                                                  : outline.shape_of_item(operation.operands[0]));
}

Outline::Outline(const Recording& recording, bool keeps_marks, bool only_doubles)
    : has_marks(keeps_marks), has_only_doubles(only_doubles) {
  has_fixtures = any_statement(recording.flow, [](const Statement& statement) {
    return is_block(statement, Block::Kind::context) || is_block(statement, Block::Kind::clean_up);
  });
  find_cases(recording);
  // A shape only ever widens, and at most twice.
  do {
    has_changed_ = false;
    for (const Input& input : recording.inputs) {
      const bool is_typed = input.fallback && !input.fallback->is_null();
      widen(variables_, input.name,
            is_typed         ? as_maybe_long(guess(*input.fallback))
            : input.fallback ? Shape::any
                             : as_computed(Shape::text));
      if (input.fallback) learn(*input.fallback);
    }
    learn(recording.flow, "");
    // A variable of the whole file starts with no value, which a locator cannot.
    for (const std::string& name : shared) {
      if (variables_[name] == Shape::locator) widen(variables_, name, Shape::any);
    }
  } while (has_changed_);
}

bool Outline::is_plain(const Term& term) const {
  return !has_part(term, [&](const Term& part) {
    const auto* call = part.as<CallTerm>();
    if (call == nullptr) return looks_at_page(part);
    const stdlib::Builtin* builtin = builtin_named(call->name);
    return builtin == nullptr || !is_repeatable(*builtin);
  });
}

bool Outline::has_effect(const Term& term) const {
  return has_part(term, [&](const Term& part) {
    if (const auto* read = part.as<Read>()) return read->kind == Query::Kind::script;
    const auto* call = part.as<CallTerm>();
    if (call == nullptr) return operation_in(part, "every page") != nullptr;
    if (call->name == form::fit || call->name == form::within) return false;
    const stdlib::Builtin* builtin = builtin_named(call->name);
    return builtin == nullptr || changes_something(*builtin);
  });
}

bool Outline::does_steps(const Term& term) const {
  const auto is_step = [](const Statement& statement) {
    const auto* act = statement.as<Act>();
    return act != nullptr && !has_trait(act->verb, Trait::checks | Trait::fails | Trait::pauses);
  };
  return makes_call(term, [&](const CallTerm& call) {
    const Function* function = function_named(call.name);
    return function != nullptr ? any_statement(function->flow, is_step) : is_step_call(*this, call);
  });
}

bool Outline::makes_call(const Term& term, const std::function<bool(const CallTerm&)>& fits) const {
  std::set<const Function*> seen;
  std::function<bool(const CallTerm*)> leads_to_one;
  const auto is_one = [&](const auto& part) { return leads_to_one(part.template as<CallTerm>()); };
  leads_to_one = [&](const CallTerm* call) {
    if (call == nullptr) return false;
    const Function* function = function_named(call->name);
    if (function == nullptr) return fits(*call);
    return seen.insert(function).second &&
           (fits(*call) || any_term(function->flow, is_one) || any_statement(function->flow, is_one));
  };
  return has_part(term, is_one);
}

bool Outline::is_plain_variable(const Statement& statement) const {
  const auto* let = statement.as<Let>();
  return let != nullptr && let->declares && is_plain(let->value);
}

void Outline::find_cases(const Recording& recording) {
  std::set<std::string> used_by_functions;
  std::vector<const Statement*> top_level;
  for (const Statement& statement : recording.flow) {
    const auto* block = statement.as<Block>();
    if (const auto* function = statement.as<Function>()) {
      functions.push_back(&statement);
      by_name_[function->name] = function;
      used_by_functions.merge(free_names_in(*function));
    } else if (block != nullptr && block->kind == Block::Kind::test) {
      cases.push_back({.test = block, .origin = statement.origin});
    } else if (is_block(statement, Block::Kind::after_all)) {
      after_all.push_back(&block->flow);
    } else {
      top_level.push_back(&statement);
    }
  }
  const auto is_code = [&](const Statement* statement) {
    return statement->as<std::monostate>() == nullptr && !is_plain_variable(*statement);
  };
  surrounds_tests = recording.has_tests_in_order || !after_all.empty();
  const bool has_set_up = !cases.empty() && (surrounds_tests || std::ranges::any_of(top_level, is_code));
  const auto share = [&](const std::string& name) {
    const bool is_needed = (has_set_up && !name.empty()) || used_by_functions.contains(name);
    if (is_needed && std::ranges::count(shared, name) == 0) shared.push_back(name);
  };
  for (const Input& input : recording.inputs) share(input.name);
  for (const Statement* statement : top_level) {
    if (const auto* let = statement->as<Let>(); let != nullptr && let->declares) share(let->name);
    if (const auto* block = statement->as<Block>(); block != nullptr && block->kind >= Block::Kind::download)
      share(block->name);
  }
  find_early(top_level);

  Case whole{.statements = top_level};
  for (const Input& input : recording.inputs) whole.inputs.push_back(&input);
  if (cases.empty()) {
    cases.push_back(std::move(whole));
  } else if (has_set_up) {
    set_up = std::move(whole);
  } else {
    for (Case& one : cases) find_needs(one, recording, top_level);
  }
}

void Outline::find_early(const std::vector<const Statement*>& top_level) {
  std::set<const Function*> reached;
  std::set<std::string> used;
  std::function<void(const Flow&)> follow;
  const auto enter = [&](const CallTerm* call) {
    const Function* function = call != nullptr ? function_named(call->name) : nullptr;
    if (function == nullptr || !reached.insert(function).second) return false;
    used.merge(free_names_in(*function));
    follow(function->flow);
    return false;
  };
  follow = [&](const Flow& flow) {
    const auto cleans_up = [](const Statement& statement) {
      return is_block(statement, Block::Kind::clean_up);
    };
    surrounds_tests = surrounds_tests || (!cases.empty() && any_statement(flow, cleans_up));
    any_term(flow, [&](const Term& term) { return enter(term.as<CallTerm>()); });
    any_statement(flow, [&](const Statement& statement) { return enter(statement.as<CallTerm>()); });
  };
  // These run even if the top level stops half way.
  for (const Flow* flow : after_all) {
    used.merge(names_in(*flow));
    follow(*flow);
  }
  for (const Statement* statement : top_level) {
    follow({*statement});
    if (const auto* let = statement->as<Let>(); let != nullptr && let->declares && used.contains(let->name))
      early.insert(let->name);
  }
}

void Outline::find_needs(Case& one, const Recording& recording,
                         const std::vector<const Statement*>& top_level) const {
  std::set<std::string> needed = names_in({{*one.test}});
  needed.insert(shared.begin(), shared.end());
  for (auto at = top_level.rbegin(); at != top_level.rend(); ++at) {
    if (!is_plain_variable(**at) || !needed.contains((*at)->as<Let>()->name)) continue;
    one.statements.push_back(*at);
    needed.merge(variables_in({**at}));
  }
  for (auto at = recording.inputs.rbegin(); at != recording.inputs.rend(); ++at) {
    if (!needed.contains(at->name)) continue;
    one.inputs.push_back(&*at);
    if (at->fallback) needed.merge(variables_in({{Let{.value = *at->fallback}}}));
  }
  std::ranges::reverse(one.statements);
  std::ranges::reverse(one.inputs);
}

void Outline::widen(std::map<std::string, Shape>& table, const std::string& name, Shape shape) {
  Shape& known = table[name];
  if (shape == Shape::unknown || known == shape || known == Shape::any) return;
  known = known == Shape::unknown ? shape : Shape::any;
  has_changed_ = true;
}

void Outline::learn(const Flow& flow, const std::string& function) {
  for (const Statement& statement : flow) {
    const auto* defined = statement.as<Function>();
    if (const auto* act = statement.as<Act>()) {
      verbs.insert(act->verb);
    } else if (const auto* let = statement.as<Let>()) {
      widen(variables_, let->name, guess(let->value));
      if (!let->declares) reassigned.insert(let->name);
      if (let->within) has_limited_values = true;
    } else if (const auto* block = statement.as<Block>()) {
      widen(variables_, block->name,
            block->kind == Block::Kind::for_loop ? shape_of_item(block->head)
            : block->kind == Block::Kind::test   ? Shape::any
                                                 : Shape::object);
    } else if (const auto* attempt = statement.as<Try>()) {
      widen(variables_, attempt->error, Shape::object);
    } else if (const auto* jump = statement.as<Jump>(); jump != nullptr && !jump->value.is_null()) {
      widen(results_, function, guess(jump->value));
    } else if (const auto* call = statement.as<CallTerm>()) {
      learn(Term{*call});
    } else if (defined != nullptr && results_[defined->name] != Shape::unknown) {
      const bool may_give_null =
          !ends_in_return(defined->flow) || any_statement(defined->flow, [](const Statement& inner) {
            return inner.as<Jump>() != nullptr && inner.as<Jump>()->word == "return" &&
                   inner.as<Jump>()->value.is_null();
          });
      if (may_give_null) widen(results_, defined->name, Shape::any);
    }
    for_each_term(statement, [&](const Term& term) { learn(term); });
    for_each_flow(statement,
                  [&](const Flow& inner) { learn(inner, defined != nullptr ? defined->name : function); });
  }
}

void Outline::learn(const Term& term) {
  if (has_rule(term)) {
    const Operation& operation = *term.as<Operation>();
    learn(operation.operands[0]);
    const InRule in_rule(*this, operation);
    return learn(operation.operands[1]);
  }
  const auto* call = term.as<CallTerm>();
  if (const stdlib::Builtin* builtin = call != nullptr ? builtin_named(call->name) : nullptr)
    builtins[builtin->name] = builtin;
  if (call != nullptr && call->name == form::within) has_limited_values = true;
  if (call != nullptr && call->name == form::parallel) has_parallel_loop = true;
  if (const Function* function = call != nullptr ? function_named(call->name) : nullptr) {
    called.insert(call->name);
    for (size_t at = 0; at < std::min(call->arguments.size(), function->parameters.size()); ++at)
      widen(variables_, function->parameters[at], guess(call->arguments[at]));
  }
  for_each_child(term, [&](const Term& child) { learn(child); });
}

const Function* Outline::function_named(const std::string& name) const {
  const auto found = by_name_.find(name);
  return found != by_name_.end() ? found->second : nullptr;
}

const stdlib::Builtin* Outline::builtin_named(const std::string& name) const {
  return function_named(name) == nullptr ? stdlib::library().find(name) : nullptr;
}

bool Outline::looks_again(const Term& condition) const {
  const auto acts = [&](const CallTerm& call) { return is_step_call(*this, call); };
  return !makes_call(condition, acts) && has_part(condition, [&](const Term& part) {
    const auto* call = part.as<CallTerm>();
    if (call == nullptr) return looks_at_page(part);
    const stdlib::Builtin* builtin = builtin_named(call->name);
    if (builtin == nullptr) return function_named(call->name) != nullptr;
    if (builtin->reach == stdlib::Builtin::Reach::browser) return true;
    return builtin->effect == stdlib::Builtin::Effect::reads &&
           builtin->reach != stdlib::Builtin::Reach::environment;
  });
}

Shape Outline::shape_of(const Term& term) const {
  const Shape shape = guess(term);
  return shape == Shape::unknown ? Shape::any : shape;
}

Shape Outline::shape_of_variable(const std::string& name) const {
  return shape_of({Variable{name}});
}

Shape Outline::shape_of_item(const Term& items) const {
  if (const Operation* filter = operation_in(items, "where")) return shape_of_item(filter->operands[0]);
  if (operation_in(items, "every page") != nullptr) return Shape::list;
  const auto* read = items.as<Read>();
  const auto* call = items.as<CallTerm>();
  if (guess(items) == Shape::locator || (read != nullptr && read->kind == Query::Kind::all))
    return Shape::locator;
  if (const stdlib::Builtin* builtin = call != nullptr ? builtin_named(call->name) : nullptr)
    return as_computed(shape_of_type(builtin->returns.item_type));
  return guess(items) == Shape::unknown ? Shape::unknown : Shape::any;
}

Shape Outline::shape_of_result(const std::string& function) const {
  const auto found = results_.find(function);
  if (found != results_.end() && found->second != Shape::unknown) return found->second;
  const bool gives_value = any_statement(function_named(function)->flow, [](const Statement& statement) {
    return statement.as<Jump>() != nullptr && !statement.as<Jump>()->value.is_null();
  });
  return gives_value ? Shape::any : Shape::unknown;
}

Shape Outline::shape_of_result(const stdlib::Builtin& builtin) const {
  const Shape shape = as_computed(shape_of_type(builtin.returns.type));
  return builtin.name == "len" ? shape : as_maybe_long(shape);
}

Shape Outline::as_computed(Shape shape) const {
  using enum Shape;
  return has_marks && (shape == text || shape == number || shape == duration || shape == pattern) ? any
                                                                                                  : shape;
}

Shape Outline::guess(const Term& term) const {
  if (const auto* value = term.as<Value>())
    return value->is_long_integer() ? Shape::any : shape_of_type(value->type());
  if (const auto* read = term.as<Read>()) return as_computed(shape_of_read(read->kind));
  if (const auto* operation = term.as<Operation>()) return as_computed(shape_of_operation(*operation));
  if (const auto* call = term.as<CallTerm>()) return shape_of_call(*call);
  if (const auto* variable = term.as<Variable>()) {
    if (variable->name == "it" && !items_.empty()) return items_.back();
    if (variable->name == form::given) return Shape::any;
    const auto found = variables_.find(variable->name);
    return found != variables_.end() ? found->second : Shape::unknown;
  }
  if (term.as<Interpolation>() != nullptr) return as_computed(Shape::text);
  if (term.as<LocatorTerm>() != nullptr) return Shape::locator;
  return term.as<ListTerm>() != nullptr ? Shape::list : Shape::object;
}

Shape Outline::shape_of_operation(const Operation& operation) const {
  const std::string& op = operation.op;
  if (op == "each" || op == "where" || op == "map" || op == "every page") return Shape::list;
  if (op == "[]") return Shape::any;
  if (op.size() > 1 || op == "<" || op == ">") return Shape::boolean;
  const Shape left = guess(operation.operands.front());
  const Shape right = operation.operands.size() > 1 ? guess(operation.operands.back()) : left;
  // Such an operand may be a duration, or a long integer.
  const auto is_open = [](Shape one, Shape other) {
    return one == Shape::any && (other == Shape::number || other == Shape::any);
  };
  if (is_open(left, right) || is_open(right, left)) return Shape::any;
  if (op != "+") {
    const bool is_ratio = op == "/" && right == Shape::duration;
    return !is_ratio && (left == Shape::duration || right == Shape::duration) ? Shape::duration
                                                                              : Shape::number;
  }
  // Both sides of a sum have one shape, so either may tell it.
  return left == Shape::unknown || (left == Shape::any && right != Shape::unknown) ? right : left;
}

Shape Outline::shape_of_call(const CallTerm& call) const {
  if (function_named(call.name) != nullptr) {
    const auto found = results_.find(call.name);
    return found != results_.end() ? found->second : Shape::unknown;
  }
  if (const stdlib::Builtin* builtin = builtin_named(call.name)) return shape_of_result(*builtin);
  if (call.name == form::parallel) return Shape::list;
  if (call.name == form::within) return guess(call.arguments.at(1));
  if (call.name == form::fit)
    return as_maybe_long(as_computed(shape_of_schema(schema_in(call.arguments.at(1)))));
  return call.name == "@ask" ? Shape::boolean : Shape::any;
}

}  // namespace hag::codegen
