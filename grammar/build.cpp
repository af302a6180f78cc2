// Turns what the rules matched into the typed syntax tree.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "grammar/literals.hpp"
#include "grammar/match.hpp"
#include "grammar/parse.hpp"

namespace hag::grammar {
namespace {

// Each is in the order of its enumeration.
constexpr auto operator_words = std::to_array<std::string_view>(
    {"or",         "and",      "==",       "!=",         "<",   "<=",     ">",
     ">=",         "contains", "matches",  "+",          "-",   "*",      "/",
     "%",          "|",        "in",       "containing", "nth", "having", "not containing",
     "not having", "being",    "not being"});
constexpr auto selector_words = std::to_array<std::string_view>(
    {"css", "xpath", "text", "label", "placeholder", "alt", "testid", "column", "title"});
constexpr auto state_words =
    std::to_array<std::string_view>({"visible", "hidden", "enabled", "disabled", "checked", "focused",
                                     "present", "selected", "expanded", "pressed", "viewport"});
constexpr auto read_words =
    std::to_array<std::string_view>({"text", "value", "html", "count", "attr", "all"});
constexpr auto ai_words = std::to_array<std::string_view>({"ai", "perform", "extract", "ask"});

class Builder {
 public:
  explicit Builder(const Source& source) : source_(source) {}

  Statement statement(const Match& match) {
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

 private:
  using StatementForm = decltype(Statement::form);

  std::string_view spelt(const Match& match) const { return source_.slice(match.span); }

  template <class Enumeration>
  Enumeration among(std::span<const std::string_view> words, const Match& match) const {
    return static_cast<Enumeration>(std::ranges::find(words, spelt(match)) - words.begin());
  }

  static const Match* part_tagged(const Match& match, Tag tag) {
    const auto found = std::ranges::find(match.parts, tag, &Match::tag);
    return found != match.parts.end() ? &*found : nullptr;
  }

  // The expression in a clause such as `within E`, if there is that clause.
  Child wrapped(const Match& match, Tag clause) {
    const Match* found = part_tagged(match, clause);
    return found != nullptr ? expression(found->parts[0]) : nullptr;
  }

  Child optional_part(const Match& match, size_t index) {
    const bool present = index < match.parts.size() && match.parts[index].tag != Tag::absent;
    return present ? expression(match.parts[index]) : nullptr;
  }

  // A word, or text with nothing inserted.
  Name name(const Match& match) {
    if (match.tag == Tag::word) return {std::string(spelt(match)), match.span};
    const Child text = expression(match);
    const auto* literal = text->as<TextLiteral>();
    if (literal == nullptr) throw SyntaxError{"this text cannot have `${…}` in it", match.span};
    return {literal->value, match.span};
  }

  Block block(const Match& match) {
    Block built{.span = match.span};
    built.statements.reserve(match.parts.size());
    for (const Match& part : match.parts) built.statements.push_back(statement(part));
    last_with_options_ = nullptr;
    return built;
  }

  StatementForm statement_form(const Match& match) {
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

  Assignment part_assignment(const Match& place, const Match& change) {
    if (place.tag != Tag::postfix || place.parts[0].tag != Tag::variable) {
      throw SyntaxError{"only a variable, or a field or an item of one, can be given a value",
                        place.span,
                        {"to compare, write `==`"}};
    }
    Child part = expression(place);
    const Match& variable = place.parts[0];
    return {{std::string(spelt(variable)), variable.span}, expression(change.parts[0]), std::move(part)};
  }

  StepStatement step(const Match& match) {
    StepStatement built{.step = match.step};
    for (size_t index = 0; index < match.step->slots.size(); ++index) {
      built.operands.push_back(optional_part(match, index));
    }
    return built;
  }

  Statement optional_step(const Match& match) {
    Statement built = statement(match.parts[0]);
    built.span = match.span;
    std::get<StepStatement>(built.form).is_optional = true;
    return built;
  }

  // A `using` at the end of a statement is the step's, unless only a `js` or an AI step could want it.
  void attach_options(Statement& built, const Match& options) {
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
  void claim_options(StepStatement& step) const {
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

  Try attempt(const Match& match) {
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

  Hook hook(const Match& match) {
    using enum Hook::When;
    const Hook::When after = spelt(match.parts[0]) == "all" ? after_all : after_each;
    return {spelt(match).starts_with("after") ? after : before_each, block(match.parts[1])};
  }

  Test test(const Match& match) {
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

  If branches(const Match& match) {
    If built;
    for (size_t at = 0; at < match.parts.size(); ++at) {
      Child condition = match.parts[at].tag == Tag::block ? nullptr : expression(match.parts[at++]);
      built.branches.push_back({std::move(condition), block(match.parts[at])});
    }
    return built;
  }

  Function function(const Match& match) {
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

  TypeField type_field(const Match& match) {
    TypeField built{.name = name(match.parts[0]), .optional = match.parts[1].tag == Tag::word};
    const size_t type_at = built.optional ? 2 : 1;
    built.type = type(match.parts[type_at]);
    if (type_at + 1 < match.parts.size()) built.description = name(match.parts.back()).text;
    return built;
  }

  std::unique_ptr<Type> type(const Match& match) {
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

  template <class Form>
  static Child make(Span span, Form form) {
    auto built = std::make_unique<Expression>();
    built->span = span;
    built->form.emplace<Form>(std::move(form));
    return built;
  }

  Child expression(const Match& match) {
    const std::vector<Match>& parts = match.parts;
    const Span span = match.span;
    const std::string_view text = spelt(match);
    switch (match.tag) {
      case Tag::constant:
        return text == "null" ? make(span, NullLiteral{}) : make(span, BooleanLiteral{text == "true"});
      case Tag::number:
        return make(span, decode_number(source_, span));
      case Tag::duration:
        if (const auto duration = parse_duration(text)) return make(span, DurationLiteral{*duration});
        throw SyntaxError{"a duration can be a year at most", span};
      case Tag::text:
        return quoted_text(match);
      case Tag::raw_text:
        return make(span, TextLiteral{std::string(text.substr(1, text.size() - 2))});
      case Tag::long_text:
        return make(span, TextLiteral{decode_long_text(text.substr(3, text.size() - 6))});
      case Tag::pattern:
        return make(span, PatternLiteral{std::string(text.substr(1, text.rfind('/') - 1)),
                                         std::string(text.substr(text.rfind('/') + 1))});
      case Tag::list:
        return make(span, ListLiteral{expressions(parts)});
      case Tag::object:
        return make(span, object(match));
      case Tag::call:
        return make(span, Call{name(parts[0]), expressions(std::span(parts).subspan(1))});
      case Tag::parenthesized:
        return make(span, Parenthesized{expression(parts[0])});
      case Tag::postfix:
      case Tag::operators:
        return chain(match);
      case Tag::unary:
        return make(span, Unary{text[0] == '-' ? Unary::Operator::negate : Unary::Operator::logical_not,
                                expression(parts[1])});
      case Tag::selector:
        return make(span, Selector{among<Selector::By>(selector_words, parts[0]), {}, expression(parts[1])});
      case Tag::role:
        return make(span, Selector{Selector::By::role, name(parts[0]), optional_part(match, 1)});
      case Tag::read:
        return make(span, Read{among<Read::What>(read_words, parts[0]),
                               parts.size() == 3 ? expression(parts[1]) : nullptr, expression(parts.back())});
      case Tag::javascript:
        return javascript(match);
      case Tag::each:
        return make(span, Each{expression(parts[0]), object(parts[1])});
      case Tag::every_page:
        return make(span,
                    EveryPage{expression(parts[0]), expression(parts[1]), wrapped(match, Tag::options)});
      case Tag::parallel_for:
        return make(span, ParallelFor{name(parts[0]), expression(parts[1]), wrapped(match, Tag::options),
                                      block(parts.back())});
      case Tag::awaited:
        return make(span, Awaited{parts.size() == 2 ? expression(parts[0]) : nullptr, block(parts.back())});
      case Tag::ai_step:
        return ai_step(match);
      default:
        return make(span, Variable{std::string(text)});
    }
  }

  std::vector<Child> expressions(std::span<const Match> matches) {
    std::vector<Child> built;
    built.reserve(matches.size());
    for (const Match& match : matches) built.push_back(expression(match));
    return built;
  }

  Child quoted_text(const Match& match) {
    Interpolation built;
    std::string text;
    for (const Match& part : match.parts) {
      if (part.tag == Tag::characters) {
        text += spelt(part);
      } else if (part.tag == Tag::escape) {
        text += decode_escape(source_, part.span);
      } else {
        built.texts.push_back(std::exchange(text, ""));
        built.values.push_back(expression(part));
      }
    }
    if (built.values.empty()) return make(match.span, TextLiteral{std::move(text)});
    built.texts.push_back(std::move(text));
    return make(match.span, std::move(built));
  }

  ObjectLiteral object(const Match& match) {
    ObjectLiteral built;
    for (size_t at = 0; at < match.parts.size(); at += 2) {
      built.fields.push_back({name(match.parts[at]), expression(match.parts[at + 1])});
    }
    return built;
  }

  // An operand and what follows it, grouped to the left.
  Child chain(const Match& match) {
    const auto links = std::ranges::count_if(match.parts, [](const Match& part) {
      return part.tag == Tag::word || part.tag == Tag::field || part.tag == Tag::index;
    });
    depth_ += links;
    if (depth_ > max_tree_depth) {
      throw SyntaxError{fmt::format("this chains more than {} operators", max_tree_depth),
                        match.span,
                        {"split it into several statements"}};
    }
    Child left = expression(match.parts[0]);
    for (size_t at = 1; at < match.parts.size(); ++at) {
      const Match& link = match.parts[at];
      const Span span{match.span.begin, link.span.end};
      if (link.tag == Tag::field) {
        left = make(span, FieldAccess{std::move(left), name(link.parts[0])});
      } else if (link.tag == Tag::index) {
        left = make(span, IndexAccess{std::move(left), expression(link.parts[0])});
      } else if (link.tag == Tag::state) {
        left = make(span, StateTest{std::move(left), among<StateTest::State>(state_words, link.parts.back()),
                                    link.parts.size() == 2});
      } else if (spelt(link) == "first" || spelt(link) == "last") {
        left = make(span, EndOf{std::move(left), spelt(link) == "last"});
      } else if (spelt(link) == "where" || spelt(link) == "map") {
        const Match& rule = match.parts[++at];
        left = make({span.begin, rule.span.end},
                    ListOperation{spelt(link) == "where", std::move(left), expression(rule)});
      } else {
        const Match& right = match.parts[++at];
        left = binary({span.begin, right.span.end}, std::move(left), link, right);
      }
    }
    depth_ -= links;
    return left;
  }

  // One or two words, with one space between them.
  std::string phrase(const Match& match) const {
    const std::string_view text = spelt(match);
    const size_t end = text.find_first_of(" \t");
    if (end == std::string_view::npos) return std::string(text);
    return fmt::format("{} {}", text.substr(0, end), text.substr(text.find_last_of(" \t") + 1));
  }

  Child binary(Span span, Child left, const Match& link, const Match& right) {
    const std::string words = phrase(link);
    const bool is_denied = words == "not contains" || words == "not matches";
    const auto* const word = std::ranges::find(operator_words, is_denied ? words.substr(4) : words);
    Child operand = right.tag == Tag::word ? make(right.span, TextLiteral{phrase(right)}) : expression(right);
    Child built = make(span, Binary{static_cast<Operator>(word - operator_words.begin()), std::move(left),
                                    std::move(operand)});
    return is_denied ? make(span, Unary{Unary::Operator::logical_not, std::move(built)}) : std::move(built);
  }

  Child javascript(const Match& match) {
    Child built = make(match.span, JavaScript{expression(match.parts[0]), wrapped(match, Tag::options)});
    last_script_ = &std::get<JavaScript>(built->form);
    last_with_options_ = &last_script_->bindings;
    return built;
  }

  Child ai_step(const Match& match) {
    AiStep step{.verb = among<AiStep::Verb>(ai_words, match.parts[0]), .head = match.span};
    const Match* written_type = nullptr;
    for (const Match& part : std::span(match.parts).subspan(1)) {
      if (part.tag == Tag::type) {
        written_type = part.parts.data();
      } else if (part.tag == Tag::scope) {
        step.scope = expression(part.parts[0]);
      } else if (part.tag == Tag::options) {
        step.options = expression(part.parts[0]);
      } else if (part.tag == Tag::within) {
        step.within = expression(part.parts[0]);
      } else if (part.tag == Tag::block) {
        step.body = std::make_unique<Block>(block(part));
        step.head.end = match.parts[match.parts.size() - 2].span.end;
      } else {
        step.instruction = expression(part);
      }
    }
    if (written_type != nullptr) {
      // In `extract "the price"`, the lone text is the instruction.
      if (!step.instruction && written_type->tag == Tag::choice_type && written_type->parts.size() == 1) {
        step.instruction = expression(written_type->parts[0]);
      } else {
        step.type = type(*written_type);
      }
    }
    Child built = make(match.span, std::move(step));
    last_with_options_ = &std::get<AiStep>(built->form).options;
    return built;
  }

  const Source& source_;
  std::ptrdiff_t depth_ = 0;
  Child* last_with_options_ = nullptr;  // The options of this statement's last `js` or AI step.
  JavaScript* last_script_ = nullptr;   // This statement's last `js`.
};

}  // namespace

std::string_view spelling(Operator op) {
  return operator_words.at(static_cast<size_t>(op));
}

std::string_view spelling(AiStep::Verb verb) {
  return ai_words.at(static_cast<size_t>(verb));
}

Statement build_statement(const Source& source, const Match& match) {
  return Builder(source).statement(match);
}

}  // namespace hag::grammar
