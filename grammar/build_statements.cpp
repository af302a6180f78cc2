// Builds the syntax tree's statements, and the types that they declare.
#include <array>

#include "grammar/builder.hpp"

namespace hag::grammar {

Statement Builder::statement(const Match& match) {
  if (match.tag == Tag::optional_step) return optional_step(match);
  last_with_options_ = nullptr;
  last_script_ = nullptr;
  Statement built{match.span, statement_form(match)};
  if (match.tag == Tag::test) return built;
  for (const Match& part : match.parts) {
    if (part.tag == Tag::options) attach_options(built, part);
  }
  if (auto* step = std::get_if<StepStatement>(&built.form)) claim_options(*step);
  built.within = wrapped(match, Tag::within);
  return built;
}

const Match* Builder::part_tagged(const Match& match, Tag tag) {
  const auto found = std::ranges::find(match.parts, tag, &Match::tag);
  return found != match.parts.end() ? &*found : nullptr;
}

// The expression in a clause such as `within E`, if there is that clause.
Child Builder::wrapped(const Match& match, Tag clause) {
  const Match* found = part_tagged(match, clause);
  return found != nullptr ? expression(found->parts[0]) : nullptr;
}

Child Builder::optional_part(const Match& match, size_t index) {
  const bool present = index < match.parts.size() && match.parts[index].tag != Tag::absent;
  return present ? expression(match.parts[index]) : nullptr;
}

// A word, or text with nothing inserted.
Name Builder::name(const Match& match) {
  if (match.tag == Tag::word) return {std::string(spelt(match)), match.span};
  const Child text = expression(match);
  const auto* literal = text->as<TextLiteral>();
  if (literal == nullptr) throw SyntaxError{"this text cannot have `${…}` in it", match.span};
  return {literal->value, match.span};
}

Block Builder::block(const Match& match) {
  Block built{.span = match.span};
  built.statements.reserve(match.parts.size());
  for (const Match& part : match.parts) built.statements.push_back(statement(part));
  last_with_options_ = nullptr;
  return built;
}

Builder::StatementForm Builder::statement_form(const Match& match) {
  const std::vector<Match>& parts = match.parts;
  switch (match.tag) {
    case Tag::step:
      return step(match);
    case Tag::let:
      return Let{name(parts[0]), expression(parts[1])};
    case Tag::assignment:
      return Assignment{name(parts[0]), expression(parts[1])};
    case Tag::if_:
      return branches(match);
    case Tag::for_:
      return For{name(parts[0]), expression(parts[1]), block(parts[2])};
    case Tag::while_:
      return While{expression(parts[0]), block(parts[1])};
    case Tag::break_:
      return Break{};
    case Tag::continue_:
      return Continue{};
    case Tag::return_:
      return Return{optional_part(match, 0)};
    case Tag::retry:
      return Retry{expression(parts[0]), block(parts[1])};
    case Tag::try_:
      return attempt(match);
    case Tag::task:
      return Task{expression(parts[0]), block(parts[1])};
    case Tag::session:
      return Session{expression(parts[0]), block(parts[1])};
    case Tag::context:
      return Context{expression(parts[0]), block(parts[1])};
    case Tag::clean_up:
      return CleanUp{block(parts[0])};
    case Tag::tests_in_order:
      return TestsInOrder{};
    case Tag::test:
      return test(match);
    case Tag::hook:
      return hook(match);
    case Tag::param:
      return Param{name(parts[0]), optional_part(match, 1)};
    case Tag::secret:
      return Secret{name(parts[0])};
    case Tag::import_:
      return Import{name(parts[0])};
    case Tag::schema:
      return Schema{name(parts[0]), type(parts[1])};
    case Tag::function:
    case Tag::action:
      return function(match);
    case Tag::mcp:
      return McpServer{name(parts[0]), expression(parts[1])};
    default:
      if (const Match* change = part_tagged(match, Tag::assignment))
        return part_assignment(parts[0], *change);
      return ExpressionStatement{expression(parts[0])};
  }
}

Assignment Builder::part_assignment(const Match& place, const Match& change) {
  if (place.tag != Tag::postfix || place.parts[0].tag != Tag::variable) {
    throw SyntaxError{"only a variable, or a field or an item of one, can be given a value",
                      place.span,
                      {"to compare, write `==`"}};
  }
  Child part = expression(place);
  const Match& variable = place.parts[0];
  return {{std::string(spelt(variable)), variable.span}, expression(change.parts[0]), std::move(part)};
}

StepStatement Builder::step(const Match& match) {
  StepStatement built{.step = match.step};
  for (size_t index = 0; index < match.step->slots.size(); ++index) {
    built.operands.push_back(optional_part(match, index));
  }
  return built;
}

Statement Builder::optional_step(const Match& match) {
  Statement built = statement(match.parts[0]);
  built.span = match.span;
  std::get<StepStatement>(built.form).is_optional = true;
  return built;
}

// A `using` at the end of a statement is the step's, unless only a `js` or an AI step could want it.
void Builder::attach_options(Statement& built, const Match& options) {
  Child* owner = last_with_options_;
  if (auto* step = std::get_if<StepStatement>(&built.form)) {
    if (!step->step->is_about_a_value || owner == nullptr || *owner != nullptr) owner = &step->options;
  }
  if (owner == nullptr || *owner != nullptr) {
    throw SyntaxError{"there is no step here for `using` to belong to", options.span};
  }
  *owner = expression(options.parts[0]);
}

// In `expect js "ready" using {once: true}`, the JavaScript has no use for the name, and the check has.
void Builder::claim_options(StepStatement& step) const {
  // The grammar knows nothing of a verb's traits. These are the checks' options in check/options.cpp.
  using Option = std::pair<std::string_view, std::string_view>;
  static constexpr std::array<Option, 4> options = {
      {{"expect", "soft"}, {"expect", "once"}, {"expect", "message"}, {"wait until", "message"}}};
  if (std::ranges::count(options, step.step->verb, &Option::first) == 0) return;
  if (step.options || last_script_ == nullptr || !last_script_->bindings) return;
  const auto* code = last_script_->code->as<TextLiteral>();
  const auto* given = last_script_->bindings->as<ObjectLiteral>();
  if (code == nullptr || given == nullptr || last_script_->bindings->span.end < step.operands[0]->span.end)
    return;
  const auto is_for_check = [&](const ObjectLiteral::Field& field) {
    const std::string& name = field.name.text;
    const bool is_option = std::ranges::count(options, Option(step.step->verb, name)) > 0;
    return is_option && code->value.find(name) == std::string::npos;
  };
  if (std::ranges::all_of(given->fields, is_for_check)) step.options = std::move(last_script_->bindings);
}

Try Builder::attempt(const Match& match) {
  Try built{.block = block(match.parts[0])};
  if (const Match* clause = part_tagged(match, Tag::catch_)) {
    if (clause->parts.size() == 2) built.error = name(clause->parts[0]);
    built.handler = block(clause->parts.back());
    built.catches = true;
  }
  if (const Match* clause = part_tagged(match, Tag::finally))
    built.finally = std::make_unique<Block>(block(clause->parts[0]));
  return built;
}

Hook Builder::hook(const Match& match) {
  using enum Hook::When;
  const Hook::When after = spelt(match.parts[0]) == "all" ? after_all : after_each;
  return {spelt(match).starts_with("after") ? after : before_each, block(match.parts[1])};
}

Test Builder::test(const Match& match) {
  Test built{.name = expression(match.parts[0])};
  if (const Match* rows = part_tagged(match, Tag::rows)) {
    built.row = name(rows->parts[0]);
    built.rows = expression(rows->parts[1]);
  }
  built.options = wrapped(match, Tag::options);
  built.within = wrapped(match, Tag::within);
  built.block = block(match.parts.back());
  return built;
}

If Builder::branches(const Match& match) {
  If built;
  for (size_t at = 0; at < match.parts.size(); ++at) {
    Child condition = match.parts[at].tag == Tag::block ? nullptr : expression(match.parts[at++]);
    built.branches.push_back({std::move(condition), block(match.parts[at])});
  }
  return built;
}

Function Builder::function(const Match& match) {
  Function built{.name = name(match.parts[0]), .is_action = match.tag == Tag::action};
  for (const Match& part : std::span(match.parts).subspan(1)) {
    if (part.tag == Tag::param) {
      built.parameters.push_back({.name = name(part.parts[0]),
                                  .optional = part.parts.size() > 1,
                                  .fallback = optional_part(part, 1)});
    } else if (part.tag == Tag::type_field) {
      built.parameters.push_back(type_field(part));
    } else if (part.tag == Tag::block) {
      built.block = block(part);
    } else {
      built.description = name(part).text;
    }
  }
  return built;
}

TypeField Builder::type_field(const Match& match) {
  TypeField built{.name = name(match.parts[0]), .optional = match.parts[1].tag == Tag::word};
  const size_t type_at = built.optional ? 2 : 1;
  built.type = type(match.parts[type_at]);
  if (type_at + 1 < match.parts.size()) built.description = name(match.parts.back()).text;
  return built;
}

std::unique_ptr<Type> Builder::type(const Match& match) {
  auto built = std::make_unique<Type>();
  built->span = match.span;
  if (match.tag == Tag::named_type) {
    built->name = spelt(match);
  } else if (match.tag == Tag::file_type) {
    built->kind = Type::Kind::file;
    built->name = name(match.parts[0]).text;
  } else if (match.tag == Tag::list_type) {
    built->kind = Type::Kind::list;
    built->item = type(match.parts[0]);
  } else if (match.tag == Tag::choice_type) {
    built->kind = Type::Kind::choice;
    for (const Match& part : match.parts) built->choices.push_back(name(part).text);
  } else {
    built->kind = Type::Kind::object;
    for (const Match& part : match.parts) built->fields.push_back(type_field(part));
  }
  return built;
}

Statement build_statement(const Source& source, const Match& match) {
  return Builder(source).statement(match);
}

}  // namespace hag::grammar
