// Writes hag's own recording.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/core/json.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/ir/file.hpp"

namespace hag::ir {
namespace {

using Object = Value::Object;

// Leaves out the fields that say nothing, though never the first, which tells what the object is.
Value sparse(Object fields) {
  const auto is_empty = [](const auto& field) {
    const Value& value = field.second;
    return value.is_null() || value == Value("") || value == Value(Value::List()) || value == Value(Object());
  };
  fields.erase(std::remove_if(fields.begin() + 1, fields.end(), is_empty), fields.end());
  return fields;
}

struct Encoder {
  template <class Item>
  Value all(const std::vector<Item>& items) const {
    Value::List list;
    list.reserve(items.size());
    for (const Item& item : items) list.push_back((*this)(item));
    return list;
  }

  template <class Item>
  Value maybe(const std::optional<Item>& item) const {
    return item ? (*this)(*item) : Value();
  }

  Value fields(const ObjectTerm& object) const {
    Object encoded;
    for (const Field& field : object.fields) encoded.emplace_back(field.name, (*this)(field.value));
    return encoded;
  }

  Value operator()(const std::string& text) const { return text; }
  Value operator()(Duration duration) const { return duration.count(); }
  Value operator()(const Term& term) const { return std::visit(*this, term.form); }
  Value operator()(const Variable& variable) const { return Object{{"variable", variable.name}}; }
  Value operator()(const ListTerm& list) const { return all(list.items); }
  Value operator()(const ObjectTerm& object) const { return Object{{"object", fields(object)}}; }
  Value operator()(const CallTerm& call) const {
    return sparse({{"call", call.name}, {"arguments", all(call.arguments)}});
  }

  Value operator()(const Value& value) const {
    if (value.is(Value::Type::duration)) return Object{{"milliseconds", value.as_duration().count()}};
    if (!value.is(Value::Type::pattern)) return value;
    return sparse({{"pattern", value.as_pattern().source}, {"flags", value.as_pattern().flags}});
  }

  Value operator()(const Interpolation& text) const {
    Value::List pieces;
    for (const auto& piece : text.pieces) pieces.push_back(std::visit(*this, piece));
    return Object{{"join", std::move(pieces)}};
  }

  Value operator()(const LocatorTerm& locator) const {
    Value encoded = sparse({{"locator", name_of(locator.kind)},
                            {"role", locator.role},
                            {"index", locator.index != 0 ? Value(locator.index) : Value()},
                            {"parts", all(locator.parts)}});
    if (!locator.text.empty()) encoded.edit_object().emplace_back("text", (*this)(locator.text[0]));
    return encoded;
  }

  Value operator()(const Read& read) const {
    Value encoded = sparse({{"read", name_of(read.kind)}, {"using", fields(read.bindings)}});
    if (!read.target.empty()) encoded.edit_object().emplace_back("of", (*this)(read.target[0]));
    if (!read.argument.empty()) encoded.edit_object().emplace_back("argument", (*this)(read.argument[0]));
    return encoded;
  }

  Value operator()(const Operation& operation) const {
    return Object{{"operator", operation.op}, {"operands", all(operation.operands)}};
  }

  Value operator()(const Statement& statement) const {
    Value encoded = std::visit(*this, statement.form);
    if (!statement.comment.empty()) encoded.edit_object().emplace_back("comment", statement.comment);
    return encoded;
  }

  Value operator()(std::monostate /*comment*/) const { return Object(); }
  Value operator()(const Fail& fail) const { return Object{{"fail", fail.message}}; }
  Value operator()(const Jump& jump) const {
    return Object{{"jump", jump.word}, {"value", (*this)(jump.value)}};
  }
  Value operator()(const If& choice) const { return Object{{"if", all(choice.branches)}}; }

  Value operator()(const Act& act) const {
    return sparse({{"verb", act.verb},
                   {"operands", all(act.operands)},
                   {"using", fields(act.with)},
                   {"within", maybe(act.within)},
                   {"sentence", act.sentence},
                   {"optional", act.is_optional ? Value(true) : Value()},
                   {"may_select", act.may_select ? Value(true) : Value()},
                   {"clues", all(act.clues)}});
  }

  Value operator()(const Clues& clues) const {
    return sparse({{"fallbacks", all(clues.fallbacks)}, {"fingerprint", clues.fingerprint}});
  }

  Value operator()(const AiStep& step) const {
    return Object{{"model", opening_of(step)},
                  {"instruction", (*this)(step.instruction)},
                  {"output", step.outputs_answer}};
  }

  Value operator()(const Let& let) const {
    Value encoded = sparse({{let.declares ? "let" : "assign", let.name}, {"within", maybe(let.within)}});
    encoded.edit_object().emplace_back("value", (*this)(let.value));
    return encoded;
  }

  Value operator()(const If::Branch& branch) const {
    return Object{{"condition", maybe(branch.condition)}, {"steps", all(branch.flow)}};
  }

  Value operator()(const Block& block) const {
    Value encoded = sparse({{"block", name_of(block.kind)}, {"name", block.name}});
    encoded.edit_object().emplace_back("head", (*this)(block.head));
    encoded.edit_object().emplace_back("steps", all(block.flow));
    return encoded;
  }

  Value operator()(const Try& attempt) const {
    return sparse({{"try", all(attempt.flow)}, {"name", attempt.error}, {"catch", all(attempt.handler)}});
  }

  Value operator()(const Function& function) const {
    return sparse(
        {{"fn", function.name}, {"parameters", all(function.parameters)}, {"steps", all(function.flow)}});
  }

  Value operator()(const Input& input) const {
    Object encoded = {{input.is_secret ? "secret" : "param", input.name}};
    if (input.fallback) encoded.emplace_back("default", (*this)(*input.fallback));
    return encoded;
  }
};

bool has_newer_kind(const LocatorTerm& locator) {
  return locator.kind >= Locator::Kind::having || std::ranges::any_of(locator.parts, has_newer_kind);
}

bool needs_version_2(const Term& term) {
  if (const auto* locator = term.as<LocatorTerm>()) return has_newer_kind(*locator);
  if (const auto* read = term.as<Read>()) return is_state(read->kind) && read->kind > Query::Kind::focused;
  const auto* operation = term.as<Operation>();
  return operation != nullptr &&
         (operation->op == "where" || operation->op == "map" || operation->op == "every page");
}

int version_for(const Recording& recording) {
  const auto is_optional = [](const Statement& statement) {
    const auto* act = statement.as<Act>();
    return act != nullptr && (act->is_optional || has_trait(act->verb, Trait::skips));
  };
  const auto is_new_block = [](const Statement& statement) {
    const auto* block = statement.as<Block>();
    return block != nullptr && block->kind >= Block::Kind::session && block->kind < Block::Kind::download;
  };
  const auto has_new_default = [](const Input& input) {
    return input.fallback && has_part(*input.fallback, needs_version_2);
  };
  const bool is_new =
      any_statement(recording.flow, is_optional) || any_statement(recording.flow, is_new_block) ||
      any_term(recording.flow, needs_version_2) || std::ranges::any_of(recording.inputs, has_new_default);
  return is_new ? 2 : 1;
}

}  // namespace

std::string dump_recording(const Recording& recording) {
  const Encoder encode;
  std::string text = fmt::format(
      "{{\n  \"format\": \"hag recording\",\n  \"version\": {},\n  \"description\": {},\n  \"inputs\": {},\n"
      "  \"steps\": [",
      version_for(recording), dump_value(recording.description), dump_value(encode.all(recording.inputs)));
  for (const Statement& statement : recording.flow)
    text += (text.ends_with('[') ? "\n    " : ",\n    ") + dump_value(encode(statement));
  return text + "\n  ]\n}\n";
}

}  // namespace hag::ir
