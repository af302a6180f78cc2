#include "interpreter/check/lock_anchors.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "grammar/format.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/program.hpp"
#include "interpreter/check/scopes.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::interpreter {
namespace {

// Stands in a key for an instruction whose value is not yet known.
constexpr std::string_view computed_instruction = "\"\"";

// Whether it only names a value, so that evaluating it again changes nothing.
bool is_path(const grammar::Expression& expression) {
  if (const auto* field = expression.as<grammar::FieldAccess>()) return is_path(*field->object);
  if (const auto* item = expression.as<grammar::IndexAccess>()) {
    const grammar::Expression& index = *item->index;
    return is_path(*item->object) &&
           (is_path(index) || index.as<grammar::NumberLiteral>() || index.as<grammar::TextLiteral>());
  }
  const auto* variable = expression.as<grammar::Variable>();
  return variable != nullptr && variable->name != "page";
}

// FNV-1a, which a lock can rely on for good.
std::string digest(std::string_view text) {
  std::uint32_t hash = 2166136261U;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 16777619U;
  return fmt::format("{:08x}", hash);
}

// Types as keys hold them.
class TypeSpeller {
 public:
  // With `expands`, a schema's name gives way to its fields, the first time that it comes.
  explicit TypeSpeller(bool expands) : expands_(expands) {}

  bool has_file() const { return has_file_; }

  std::string spell(const grammar::Type& type, const Module& module) {
    using Kind = grammar::Type::Kind;
    std::vector<std::string> parts;
    switch (type.kind) {
      case Kind::named: {
        const auto schema = module.schemas.find(type.name);
        if (!expands_ || schema == module.schemas.end() || !seen_.insert(schema->second.declaration).second)
          return type.name;
        return spell(*schema->second.declaration->type, *schema->second.module);
      }
      case Kind::choice:
        std::ranges::transform(type.choices, std::back_inserter(parts), quote);
        return fmt::format("{}", fmt::join(parts, " | "));
      case Kind::list:
        return "[" + spell(*type.item, module) + "]";
      case Kind::object:
        for (const grammar::TypeField& field : type.fields) {
          const bool is_described = expands_ && !field.description.empty();
          parts.push_back(fmt::format("{}{}: {}{}", spell(field.name, module), field.optional ? "?" : "",
                                      spell(*field.type, module),
                                      is_described ? " " + quote(field.description) : ""));
        }
        return fmt::format("{{{}}}", fmt::join(parts, ", "));
      case Kind::file:
        has_file_ = true;
        return "file " + quote(type.name);
    }
    return "";
  }

 private:
  static std::string spell(const grammar::Name& field, const Module& module) {
    const std::string_view written = module.source().slice(field.span);
    return written.starts_with(R"(""")") ? quote(field.text) : std::string(written);
  }

  bool expands_;
  bool has_file_ = false;
  std::set<const grammar::Schema*> seen_;
};

class AnchorFinder {
 public:
  explicit AnchorFinder(const Module& module) : module_(module) {}

  LockAnchors find() && {
    for (const grammar::Statement& statement : module_.script.statements) {
      const auto* function = statement.as<grammar::Function>();
      const auto* test = statement.as<grammar::Test>();
      owner_ = function != nullptr ? "fn " + function->name.text
               : test != nullptr   ? "test " + text_source(*test->name)
                                   : "";
      grammar::walk(statement, visitor_);
    }
    return std::move(anchors_);
  }

 private:
  std::string source_of(const grammar::Expression& expression) const {
    return grammar::on_one_line(module_.script, expression);
  }

  // The same however the text is quoted.
  std::string text_source(const grammar::Expression& text) const {
    if (const auto* literal = text.as<grammar::TextLiteral>()) return quote(literal->value);
    const auto* joined = text.as<grammar::Interpolation>();
    if (joined == nullptr) return source_of(text);
    std::string source = "\"";
    for (size_t at = 0; at < joined->texts.size(); ++at) {
      const std::string quoted = quote(joined->texts[at]);
      source += quoted.substr(1, quoted.size() - 2);
      if (at < joined->values.size()) source += "${" + source_of(*joined->values[at]) + "}";
    }
    return source + '"';
  }

  // A variable keeps its name, and `user.name` becomes `user_name`.
  void add_placeholder(std::vector<Placeholder>& placeholders, const grammar::Expression& expression) const {
    static const RE2 others(R"([^\pL\pN_]+)");
    static const RE2 ends(R"(^[_\pN]+|_+$)");
    const std::string source = source_of(expression);
    std::string stem = source;
    if (expression.as<grammar::Variable>() == nullptr) {
      RE2::GlobalReplace(&stem, others, "_");
      RE2::GlobalReplace(&stem, ends, "");
      if (stem.empty()) stem = "value";
    }
    if (grammar::is_joining_word(stem) || grammar::is_reserved(stem) || stem == "page" || stem == "it")
      stem += "_value";
    std::string name = stem;
    const auto is_taken_by = [&](const Placeholder& other) {
      return other.name == name && !(is_path(expression) && source_of(*other.expression) == source);
    };
    for (int rank = 2; std::ranges::any_of(placeholders, is_taken_by); ++rank)
      name = fmt::format("{}_{}", stem, rank);
    placeholders.push_back({name, &expression});
  }

  void add_text(LocatorAnchor& anchor, const grammar::Expression& text) const {
    if (const auto* joined = text.as<grammar::Interpolation>()) {
      for (const grammar::Child& value : joined->values) add_text(anchor, *value);
    } else if (is_path(text)) {
      add_placeholder(anchor.placeholders, text);
    } else if (!text.as<grammar::TextLiteral>() && !text.as<grammar::PatternLiteral>()) {
      anchor.is_plain = false;
    }
  }

  void add_parts(LocatorAnchor& anchor, const grammar::Expression& locator) const {
    if (const auto* selector = locator.as<grammar::Selector>()) {
      if (selector->operand) add_text(anchor, *selector->operand);
    } else if (const auto* group = locator.as<grammar::Parenthesized>()) {
      add_parts(anchor, *group->inner);
    } else if (const auto* end = locator.as<grammar::EndOf>()) {
      add_parts(anchor, *end->locator);
    } else if (const auto* binary = locator.as<grammar::Binary>()) {
      add_parts(anchor, *binary->left);
      if (goes_by_text(binary->op)) {
        add_text(anchor, *binary->right);
      } else if (!binary->right->as<grammar::NumberLiteral>()) {
        add_parts(anchor, *binary->right);
      }
    } else {
      anchor.is_plain = false;
    }
  }

  void add_locators(const grammar::StepStatement& step) {
    for (const size_t at : locator_operands(step.step->verb)) {
      if (!step.operands[at]) continue;
      const std::string_view lead = step.step->slots[at].lead;
      LocatorAnchor anchor{step.operands[at].get(), {.owner = owner_}};
      anchor.key.step = fmt::format("{} {}{}{}", step.step->verb, lead, lead.empty() ? "" : " ",
                                    source_of(*anchor.locator));
      anchor.key.rank = ++ranks_[{anchor.key, ""}];
      add_parts(anchor, *anchor.locator);
      anchors_.indexes[anchor.locator] = anchors_.locators.size();
      anchors_.locators.push_back(std::move(anchor));
    }
  }

  void add_type(codegen::LockKey& key, const grammar::Type& type, const std::string& written) const {
    TypeSpeller speller(true);
    key.type = speller.spell(type, module_);
    if (speller.has_file()) key.type += " " + digest(dump_value(module_.json_schemas.at(&type)));
    if (key.type == written) key.type.clear();
  }

  void add_ai_step(const grammar::AiStep& step, bool gives_answer) {
    AiAnchor anchor{&step, {.owner = owner_, .step = std::string(spelling(step.verb))}, {}, gives_answer};
    codegen::LockKey& key = anchor.key;
    const std::string type = step.type ? TypeSpeller(false).spell(*step.type, module_) : "";
    const bool type_leads = step.verb == grammar::AiStep::Verb::extract;
    if (step.type) add_type(key, *step.type, type);
    const bool goes_unsaid = type == "string" && step.instruction;
    if (step.type && type_leads && !goes_unsaid) key.step += " " + type;
    if (step.instruction) {
      const auto* joined = step.instruction->as<grammar::Interpolation>();
      key.is_computed = joined == nullptr && step.instruction->as<grammar::TextLiteral>() == nullptr;
      key.step +=
          " " + (key.is_computed ? std::string(computed_instruction) : text_source(*step.instruction));
      for (size_t at = 0; joined != nullptr && at < joined->values.size(); ++at)
        add_placeholder(anchor.placeholders, *joined->values[at]);
    }
    if (step.type && !type_leads) key.step += " as " + type;
    if (step.scope) key.step += " in " + source_of(*step.scope);
    key.rank = ++ranks_[{key, key.is_computed ? source_of(*step.instruction) : ""}];

    // The steps of a body are ranked apart, so that giving a step one moves no other's entry.
    const std::string body_owner = fmt::format("{}{}{}{}", owner_, owner_.empty() ? "" : ", ", key.step,
                                               key.rank > 1 ? fmt::format(" ({})", key.rank) : "");
    anchors_.indexes[&step] = anchors_.ai_steps.size();
    anchors_.ai_steps.push_back(std::move(anchor));
    for (const grammar::Child* part : {&step.instruction, &step.scope, &step.options}) {
      if (*part) grammar::walk(**part, visitor_);
    }
    if (!step.body) return;
    const Override owner(owner_, body_owner);
    if (!step.body->statements.empty()) answering_.insert(&step.body->statements.back());
    for (const grammar::Statement& statement : step.body->statements) grammar::walk(statement, visitor_);
  }

  bool visit(const grammar::Statement& statement) {
    if (const auto* step = statement.as<grammar::StepStatement>(); step != nullptr && !step->is_optional)
      add_locators(*step);
    const auto* alone = statement.as<grammar::ExpressionStatement>();
    if (alone != nullptr && !answering_.contains(&statement)) unused_ = alone->expression.get();
    return true;
  }

  bool visit(const grammar::Expression& expression) {
    const auto* step = expression.as<grammar::AiStep>();
    if (step == nullptr) return true;
    add_ai_step(*step, step->verb != grammar::AiStep::Verb::perform &&
                           (step->verb != grammar::AiStep::Verb::ai || &expression != unused_));
    return false;
  }

  const Module& module_;
  const grammar::Visitor visitor_{
      [this](const grammar::Statement& statement) { return visit(statement); },
      [this](const grammar::Expression& expression) { return visit(expression); }};
  LockAnchors anchors_;
  std::string owner_;
  std::map<std::pair<codegen::LockKey, std::string>, int> ranks_;
  std::set<const grammar::Statement*> answering_;  // The last lines of bodies.
  const grammar::Expression* unused_ = nullptr;
};

// Where the instruction of a computed step stands in its key: after the verb, and after the type of
// `extract`.
size_t instruction_offset(const AiAnchor& anchor) {
  const std::string& head = anchor.key.step;
  if (anchor.step->verb != grammar::AiStep::Verb::extract) return head.find(' ') + 1;
  return anchor.step->scope ? head.find(" \"\" in ") + 1 : head.size() - computed_instruction.size();
}

}  // namespace

codegen::LockKey AiAnchor::key_for(const std::string& instruction) const {
  codegen::LockKey filled = key;
  if (key.is_computed)
    filled.step.replace(instruction_offset(*this), computed_instruction.size(), quote(instruction));
  return filled;
}

bool AiAnchor::owns(const codegen::LockKey& entry) const {
  codegen::LockKey anchor = entry.site();
  if (key.is_computed) {
    const size_t before = instruction_offset(*this) + 1;
    const size_t after = key.step.size() - before;
    if (anchor.step.size() < key.step.size()) return false;
    anchor.step.erase(before, anchor.step.size() - before - after);
  }
  return anchor == key;
}

LockAnchors find_anchors(const Module& module) {
  return AnchorFinder(module).find();
}

std::vector<size_t> locator_operands(std::string_view verb) {
  std::vector<size_t> indexes;
  const browser::Verb* found = browser::find_verb(verb);
  for (size_t at = 0; found != nullptr && at < found->operands.size(); ++at) {
    if (found->operands[at].accepts == browser::Accepts::locator) indexes.push_back(at);
  }
  return indexes;
}

std::optional<size_t> awaited_operand(const grammar::StepStatement& step) {
  for (const size_t at : locator_operands(step.step->verb)) {
    if (step.operands[at]) return at;
  }
  return std::nullopt;
}

}  // namespace hag::interpreter
