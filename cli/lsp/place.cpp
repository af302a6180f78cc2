#include "cli/lsp/place.hpp"

#include <algorithm>

#include "cli/lsp/error_recovery.hpp"
#include "cli/lsp/words.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/options.hpp"
#include "runtime/mcp/config.hpp"

namespace hag::cli::lsp {
namespace {

// Descends to an offset in the tree of a piece that was cut off there.
class Descent {
 public:
  Descent(std::uint32_t start, std::uint32_t offset) : start_(start), offset_(offset - start) {}

  Place through(const grammar::Script& script, const Outline& outline) && {
    const grammar::Visitor visitor{[this](const grammar::Statement& statement) { return enter(statement); },
                                   [this](const grammar::Expression& part) { return enter(part); },
                                   [this](const grammar::Block& block) { return holds(block.span); }};
    bool runs_later = false;
    for (const grammar::Statement& one : script.statements) {
      grammar::walk(one, visitor);
      if (one.span.begin == offset_) place_.wanted = Wanted::top_statement;
      runs_later = one.as<grammar::Function>() || one.as<grammar::Test>() || one.as<grammar::Hook>() ||
                   one.as<grammar::McpServer>();
    }
    add_top_level(outline, runs_later);
    return std::move(place_);
  }

 private:
  bool holds(grammar::Span span) const { return span.begin <= offset_ && offset_ < span.end; }
  bool is_here(const grammar::Name& name) const { return !name.text.empty() && name.span.begin == offset_; }

  void declare(const grammar::Name& name, grammar::Span shown) {
    place_.variables.push_back(
        {Declaration::Kind::local, name.text, shifted(name.span, start_), shifted(shown, start_)});
  }

  // What runs later, such as a function, sees the variables below it too.
  void add_top_level(const Outline& outline, bool runs_later) {
    using enum Declaration::Kind;
    std::ranges::reverse(place_.variables);
    for (auto one = outline.declarations.rbegin(); one != outline.declarations.rend(); ++one) {
      const bool is_in_scope = !is_empty(one->scope) && touches(one->scope, start_ + offset_);
      if (is_in_scope || one->kind == input || (one->kind == global && runs_later))
        place_.variables.push_back(*one);
    }
    std::ranges::stable_sort(place_.variables, {}, &Declaration::kind);
  }

  void look_at(const grammar::Type* type) {
    if (type == nullptr) return;
    if (type->kind == grammar::Type::Kind::named && type->span.begin == offset_) place_.wanted = Wanted::type;
    look_at(type->item.get());
    for (const grammar::TypeField& field : type->fields) look_at(field.type.get());
  }

  void look_at(const grammar::Child& options, std::vector<std::string> names) {
    const auto* object = options ? options->as<grammar::ObjectLiteral>() : nullptr;
    if (object == nullptr || object->fields.empty() || !is_here(object->fields.back().name)) return;
    for (const auto& field : object->fields) std::erase(names, field.name.text);
    place_.wanted = Wanted::option;
    place_.options = std::move(names);
  }

  void look_at(const grammar::StepStatement& step) {
    look_at(step.options, interpreter::option_names(*step.step));
    place_.step = step.step;
    for (size_t at = 0; at < step.operands.size(); ++at) {
      const std::string_view lead = step.step->slots[at].lead;
      const bool is_written = step.operands[at] && step.operands[at]->span.begin <= offset_;
      if (!is_written && lead.size() > 1) place_.leads.push_back(lead);
    }
  }

  void look_at(const grammar::Function& function, std::uint32_t begin) {
    for (const grammar::TypeField& parameter : function.parameters) {
      look_at(parameter.type.get());
      if (holds(function.block.span)) declare(parameter.name, {begin, function.block.span.begin});
    }
  }

  bool enter(const grammar::Statement& statement) {
    if (!holds(statement.span)) {
      if (const auto* let = statement.as<grammar::Let>()) declare(let->name, statement.span);
      return false;
    }
    const std::uint32_t begin = statement.span.begin;
    place_.step = nullptr;
    place_.leads.clear();
    if (begin == offset_) place_.wanted = Wanted::statement;
    if (const auto* step = statement.as<grammar::StepStatement>()) look_at(*step);
    if (const auto* function = statement.as<grammar::Function>()) look_at(*function, begin);
    if (const auto* schema = statement.as<grammar::Schema>()) look_at(schema->type.get());
    if (const auto* test = statement.as<grammar::Test>())
      look_at(test->options, interpreter::test_option_names());
    if (const auto* server = statement.as<grammar::McpServer>())
      look_at(server->settings, mcp::config_keys());
    if (const auto* loop = statement.as<grammar::For>(); loop != nullptr && holds(loop->block.span))
      declare(loop->name, {begin, loop->items->span.end});
    const auto* attempt = statement.as<grammar::Try>();
    if (attempt != nullptr && holds(attempt->handler.span) && !attempt->error.text.empty())
      declare(attempt->error, {attempt->block.span.end, attempt->error.span.end});
    return begin != offset_;
  }

  bool enter(const grammar::Expression& part) {
    if (!holds(part.span)) return false;
    if (part.span.begin == offset_ && place_.wanted == Wanted::nothing) place_.wanted = Wanted::operand;
    if (const auto* access = part.as<grammar::FieldAccess>(); access != nullptr && is_here(access->field))
      place_.wanted = Wanted::field;
    if (const auto* each = part.as<grammar::Each>(); each != nullptr && each->locator->span.end <= offset_)
      declare({"it", each->locator->span}, {part.span.begin, each->locator->span.end});
    if (const auto* operation = part.as<grammar::ListOperation>();
        operation != nullptr && operation->rule->span.begin <= offset_)
      declare({"it", operation->items->span}, {part.span.begin, operation->items->span.end});
    if (const auto* pages = part.as<grammar::EveryPage>())
      look_at(pages->options, interpreter::paging_option_names());
    if (const auto* loop = part.as<grammar::ParallelFor>()) look_at(*loop, part.span.begin);
    if (const auto* selector = part.as<grammar::Selector>();
        selector != nullptr && !selector->role.text.empty()) {
      if (is_here(selector->role)) place_.wanted = Wanted::role;
      allow_sequel_for(selector->operand);
    }
    if (const auto* step = part.as<grammar::AiStep>()) {
      look_at(step->type.get());
      look_at(step->options, interpreter::option_names(step->verb));
      if (step->verb == grammar::AiStep::Verb::extract) allow_sequel_for(step->instruction);
    }
    return true;
  }

  void look_at(const grammar::ParallelFor& loop, std::uint32_t begin) {
    look_at(loop.options, interpreter::parallel_option_names());
    if (holds(loop.block.span)) declare(loop.name, {begin, loop.items->span.end});
  }

  void allow_sequel_for(const grammar::Child& optional) {
    if (optional && optional->span.begin == offset_) place_.wanted = Wanted::operand_or_sequel;
  }

  std::uint32_t start_;
  std::uint32_t offset_;  // In the piece.
  Place place_;
};

bool follows_is(const grammar::Source& source, std::uint32_t offset) {
  grammar::Span word = word_before(source.text(), offset);
  if (source.slice(word) == "not") word = word_before(source.text(), word.begin);
  return source.slice(word) == "is";
}

}  // namespace

Place place_at(const grammar::Source& source, const Outline& outline, std::uint32_t offset) {
  const auto is_around = [&](grammar::Span span) { return span.begin < offset && offset < span.end; };
  if (std::ranges::any_of(outline.patterns, is_around)) return {};
  const std::uint32_t start = *std::prev(std::ranges::upper_bound(outline.starts, offset));
  std::string text = std::string(source.slice({start, offset})) + '_';
  ErrorRecovery recovery;
  const std::optional<grammar::Span> obstacle = recovery.clear_way(text);
  if (!obstacle) {
    const std::optional<grammar::Script> script = recovery.finish(std::move(text));
    return script ? Descent(start, offset).through(*script, outline) : Place();
  }

  // The parser refuses a name here if it stops at that, or blames the word before it.
  const grammar::Span before = word_before(source.text(), offset);
  const std::uint32_t blamed = start + obstacle->begin;
  text.resize(end_of_code(text, offset - start));
  if (text.empty() || (blamed != offset && (is_empty(before) || blamed != before.begin))) return {};
  if (follows_is(source, offset)) return {.wanted = Wanted::state};
  if (source.slice(word_before(source.text(), offset)) == "being") return {.wanted = Wanted::own_state};
  const std::uint32_t last = start + static_cast<std::uint32_t>(text.size()) - 1;
  const std::optional<grammar::Script> script = recovery.finish(std::move(text));
  Place place = script ? Descent(start, last).through(*script, outline) : Place();
  place.wanted = Wanted::sequel;
  return place;
}

}  // namespace hag::cli::lsp
