// Follows each name to its uses, and warns of those that have none and of fields that a type lacks.
#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "interpreter/check/scopes.hpp"
#include "interpreter/check/warnings/rules.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

using TypeKind = grammar::Type::Kind;

// What is known of a value. It is never a schema's name, but the type that the name stands for.
struct Shape {
  const grammar::Type* type = nullptr;
  const Module* module = nullptr;  // In which the type is written.
  std::string_view schema;

  static Shape of(const grammar::Type* written, const Module& home) {
    if (written == nullptr || written->kind != TypeKind::named) return {written, &home};
    const auto found = home.schemas.find(written->name);
    if (found == home.schemas.end()) return {};
    return {found->second.declaration->type.get(), found->second.module, written->name};
  }

  bool is(TypeKind kind) const { return type != nullptr && type->kind == kind; }
  Shape item() const { return is(TypeKind::list) ? of(type->item.get(), *module) : Shape(); }

  const grammar::TypeField* find(const std::string& name) const {
    if (!is(TypeKind::object)) return nullptr;
    const auto found = std::ranges::find(
        type->fields, name, [](const auto& one) -> auto& { return one.name.text; });
    return found != type->fields.end() ? &*found : nullptr;
  }

  Shape field(const std::string& name) const {
    const grammar::TypeField* found = find(name);
    return found != nullptr ? of(found->type.get(), *module) : Shape();
  }
};

// The name in `a.name` or `a["name"]`, and what it is a field of.
std::optional<std::pair<const grammar::Expression*, grammar::Name>> field_read_by(
    const grammar::Expression& part) {
  if (const auto* access = part.as<grammar::FieldAccess>())
    return std::pair(access->object.get(), access->field);
  const auto* access = part.as<grammar::IndexAccess>();
  const auto* key = access != nullptr ? access->index->as<grammar::TextLiteral>() : nullptr;
  if (key == nullptr) return std::nullopt;
  return std::pair(access->object.get(), grammar::Name{key->value, access->index->span});
}

class UsageRules {
 public:
  explicit UsageRules(Findings& findings) : findings_(findings), module_(findings.module) {}

  void apply() {
    findings_.walk({[&](const grammar::Statement& statement) {
      if (const auto* change = statement.as<grammar::Assignment>()) assigned_.insert(change->name.text);
      return true;
    }});
    // As in a run, inputs come first, and functions and tests see the whole top level.
    for (const int turn : {0, 1, 2}) {
      for (const grammar::Statement& statement : module_.script.statements) {
        if (turn_of(statement) == turn) grammar::walk(statement, visitor_);
      }
    }
    // A function may be called between two `let`s of one name.
    for (const auto& entry : names_.entries()) {
      if (module_.names_used_by_functions.contains(entry.name)) bindings_[entry.item].is_used = true;
    }
    // A model is offered every secret, in imported functions too.
    const bool may_ask_model = has_ai_step_ || std::ranges::any_of(module_.script.statements,
                                                                   &grammar::Statement::as<grammar::Import>);
    for (const Binding& binding : bindings_) {
      if (!binding.is_used && !(binding.is_secret && may_ask_model)) warn_unused(*binding.name);
    }
    check_declarations();
  }

 private:
  struct Binding {
    const grammar::Name* name;
    Shape shape;
    bool is_used = false;  // Also true for a name that the syntax demands.
    bool is_secret = false;
  };

  static int turn_of(const grammar::Statement& one) {
    if (one.as<grammar::Param>() || one.as<grammar::Secret>()) return 0;
    return one.as<grammar::Function>() || one.as<grammar::Test>() || one.as<grammar::Hook>() ||
                   one.as<grammar::McpServer>()
               ? 2
               : 1;
  }

  void warn_unused(const grammar::Name& name) {
    if (name.text.starts_with('_')) return;
    findings_.add("unused-name", name.span, fmt::format("`{}` is never used", name.text),
                  fmt::format("remove it, or name it `_{}` to say that this is meant", name.text));
  }

  // Those of a file that does nothing itself are there to be imported.
  void check_declarations() {
    const auto acts = [](const grammar::Statement& one) {
      return one.as<grammar::Test>() ||
             (turn_of(one) == 1 && !one.as<grammar::Import>() && !one.as<grammar::Schema>());
    };
    if (findings_.is_imported || std::ranges::none_of(module_.script.statements, acts)) return;
    for (const grammar::Statement& statement : module_.script.statements) {
      const auto* function = statement.as<grammar::Function>();
      if (function != nullptr && !function->is_action && !called_.contains(function->name.text))
        warn_unused(function->name);
      const auto* schema = statement.as<grammar::Schema>();
      if (schema != nullptr && !named_types_.contains(schema->name.text)) warn_unused(schema->name);
    }
  }

  void declare(Binding binding) {
    if (assigned_.contains(binding.name->text)) binding.shape = {};
    names_.declare(binding.name->text, bindings_.size());
    bindings_.push_back(binding);
  }

  void note_type(const grammar::Type* type) {
    if (type == nullptr) return;
    if (type->kind == TypeKind::named) named_types_.insert(type->name);
    note_type(type->item.get());
    for (const grammar::TypeField& field : type->fields) note_type(field.type.get());
  }

  Shape shape_of(const grammar::Expression& value) {
    if (const auto* step = value.as<grammar::AiStep>()) return Shape::of(step->type.get(), module_);
    if (const auto* group = value.as<grammar::Parenthesized>()) return shape_of(*group->inner);
    if (const auto* operation = value.as<grammar::ListOperation>())
      return operation->filters ? shape_of(*operation->items) : Shape();
    if (const auto read = field_read_by(value)) return shape_of(*read->first).field(read->second.text);
    if (const auto* access = value.as<grammar::IndexAccess>()) return shape_of(*access->object).item();
    const auto* variable = value.as<grammar::Variable>();
    const size_t* index = variable != nullptr ? names_.find(variable->name) : nullptr;
    return index != nullptr ? bindings_[*index].shape : Shape();
  }

  void check_field(const Shape& shape, const grammar::Name& name) {
    if (shape.is(TypeKind::list)) {
      findings_.add("unknown-field", name.span,
                    fmt::format("this is a list, which has no field `{}`", name.text),
                    "take one item with [0], or go through them with `for`");
    }
    if (!shape.is(TypeKind::object) || shape.find(name.text) != nullptr) return;
    std::vector<std::string> known;
    known.reserve(shape.type->fields.size());
    for (const grammar::TypeField& field : shape.type->fields) known.push_back(field.name.text);
    const std::vector<std::string> guesses = did_you_mean(name.text, known);
    const std::string type = shape.schema.empty() ? "its type" : fmt::format("the schema `{}`", shape.schema);
    findings_.add(
        "unknown-field", name.span, fmt::format("{} has no field `{}`", type, name.text),
        guesses.empty() ? fmt::format("add it to {}, or use a field that is there", type) : guesses.front());
  }

  // The fields that a body spells out in its answer.
  void check_answer(const grammar::Expression& answer, const Shape& shape) {
    const auto* each = answer.as<grammar::Each>();
    if (const auto* object = each != nullptr ? &each->fields : answer.as<grammar::ObjectLiteral>()) {
      const Shape holder = each != nullptr ? shape.item() : shape;
      for (const auto& [name, value] : object->fields) {
        check_field(holder, name);
        check_answer(*value, holder.field(name.text));
      }
    } else if (const auto* list = answer.as<grammar::ListLiteral>()) {
      for (const grammar::Child& item : list->items) check_answer(*item, shape.item());
    }
  }

  void check_body(const grammar::AiStep& step) {
    if (!step.body || step.body->statements.empty()) return;
    const grammar::Statement& last = step.body->statements.back();
    const Shape shape = Shape::of(step.type.get(), module_);
    if (const auto* alone = last.as<grammar::ExpressionStatement>()) check_answer(*alone->expression, shape);
    if (const auto* given = last.as<grammar::Return>(); given != nullptr && given->value)
      check_answer(*given->value, shape);
  }

  template <class... Children>
  void follow(const Children&... parts) {
    ((parts ? grammar::walk(*parts, visitor_) : void()), ...);
  }

  bool visit(const grammar::Block& block) {
    const Scopes<size_t>::Block scope(names_);
    for (const grammar::Statement& statement : block.statements) grammar::walk(statement, visitor_);
    return false;
  }

  // What declares a name for its own parts alone.
  bool enter(const grammar::Statement& statement) {
    const Scopes<size_t>::Block scope(names_);
    if (const auto* loop = statement.as<grammar::For>()) {
      follow(loop->items);
      declare({&loop->name, shape_of(*loop->items).item(), true});
      return visit(loop->block);
    }
    if (const auto* attempt = statement.as<grammar::Try>()) {
      visit(attempt->block);
      if (attempt->finally) visit(*attempt->finally);
      declare({&attempt->error, {}, true});
      return visit(attempt->handler);
    }
    if (const auto* test = statement.as<grammar::Test>()) {
      follow(test->rows);
      if (test->rows) declare({&test->row, shape_of(*test->rows).item(), true});
      follow(test->name, test->options, test->within);
      return visit(test->block);
    }
    const auto* function = statement.as<grammar::Function>();
    if (function == nullptr) return true;
    for (const grammar::TypeField& parameter : function->parameters) {
      note_type(parameter.type.get());
      follow(parameter.fallback);
      declare({&parameter.name, Shape::of(parameter.type.get(), module_), function->is_action});
    }
    return visit(function->block);
  }

  bool visit(const grammar::Statement& statement) {
    if (const auto* let = statement.as<grammar::Let>()) {
      follow(let->value, statement.within);
      declare({&let->name, shape_of(*let->value)});
    } else if (const auto* param = statement.as<grammar::Param>()) {
      follow(param->fallback);
      declare({&param->name});
    } else if (const auto* secret = statement.as<grammar::Secret>()) {
      declare({.name = &secret->name, .is_secret = true});
    } else if (const auto* schema = statement.as<grammar::Schema>()) {
      note_type(schema->type.get());
    } else {
      return enter(statement);
    }
    return false;
  }

  // Whether the walk, which knows `it` as an item of that shape, comes upon a use of it.
  bool uses_item(const Shape& shape, const std::function<void()>& walk) {
    const Scopes<size_t>::Block scope(names_);
    const size_t index = bindings_.size();
    declare({&item_name_, shape});
    walk();
    return std::exchange(bindings_[index].is_used, true);
  }

  bool enter(const grammar::ListOperation& operation) {
    follow(operation.items);
    if (!uses_item(shape_of(*operation.items).item(), [&] { follow(operation.rule); }) && operation.filters) {
      findings_.add("unused-name", operation.rule->span,
                    "this condition never uses `it`, so it keeps all of the items or none",
                    "the item is `it`; to look inside an element, write `… in it`");
    }
    return false;
  }

  // Its `it` hides that of a `where` or `map` around it.
  bool enter(const grammar::Each& each) {
    const size_t* outer = names_.find("it");
    if (outer == nullptr || bindings_[*outer].name != &item_name_) return true;
    follow(each.locator);
    uses_item({}, [&] {
      for (const auto& field : each.fields.fields) follow(field.value);
    });
    return false;
  }

  bool enter(const grammar::ParallelFor& loop) {
    follow(loop.items, loop.options);
    const Scopes<size_t>::Block scope(names_);
    declare({&loop.name, shape_of(*loop.items).item(), true});
    return visit(loop.block);
  }

  bool visit(const grammar::Expression& part) {
    if (const auto* loop = part.as<grammar::ParallelFor>()) return enter(*loop);
    if (const auto* operation = part.as<grammar::ListOperation>()) return enter(*operation);
    if (const auto* each = part.as<grammar::Each>()) return enter(*each);
    if (const auto* variable = part.as<grammar::Variable>()) {
      if (const size_t* index = names_.find(variable->name)) bindings_[*index].is_used = true;
    } else if (const auto* call = part.as<grammar::Call>()) {
      called_.insert(call->function.text);
    } else if (const auto* step = part.as<grammar::AiStep>()) {
      has_ai_step_ = true;
      note_type(step->type.get());
      check_body(*step);
    } else if (const auto read = field_read_by(part)) {
      check_field(shape_of(*read->first), read->second);
    }
    return true;
  }

  Findings& findings_;
  const Module& module_;
  const grammar::Name item_name_{"it", {}};
  std::vector<Binding> bindings_;
  Scopes<size_t> names_;                           // Each with the index of its binding.
  std::unordered_set<std::string_view> assigned_;  // Such a name may hold anything.
  std::unordered_set<std::string_view> called_;
  std::unordered_set<std::string_view> named_types_;
  bool has_ai_step_ = false;
  const grammar::Visitor visitor_{[this](const grammar::Statement& statement) { return visit(statement); },
                                  [this](const grammar::Expression& part) { return visit(part); },
                                  [this](const grammar::Block& block) { return visit(block); }};
};

}  // namespace

void warn_of_names(Findings& findings) {
  UsageRules(findings).apply();
}

}  // namespace hag::interpreter
