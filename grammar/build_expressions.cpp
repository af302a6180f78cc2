// Builds the syntax tree's expressions.
#include <fmt/format.h>

#include <array>

#include "grammar/builder.hpp"
#include "grammar/literals.hpp"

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

}  // namespace

Child Builder::expression(const Match& match) {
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
      return make(span, EveryPage{expression(parts[0]), expression(parts[1]), wrapped(match, Tag::options)});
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

std::vector<Child> Builder::expressions(std::span<const Match> matches) {
  std::vector<Child> built;
  built.reserve(matches.size());
  for (const Match& match : matches) built.push_back(expression(match));
  return built;
}

Child Builder::quoted_text(const Match& match) {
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

ObjectLiteral Builder::object(const Match& match) {
  ObjectLiteral built;
  for (size_t at = 0; at < match.parts.size(); at += 2) {
    built.fields.push_back({name(match.parts[at]), expression(match.parts[at + 1])});
  }
  return built;
}

// An operand and what follows it, grouped to the left.
Child Builder::chain(const Match& match) {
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
std::string Builder::phrase(const Match& match) const {
  const std::string_view text = spelt(match);
  const size_t end = text.find_first_of(" \t");
  if (end == std::string_view::npos) return std::string(text);
  return fmt::format("{} {}", text.substr(0, end), text.substr(text.find_last_of(" \t") + 1));
}

Child Builder::binary(Span span, Child left, const Match& link, const Match& right) {
  const std::string words = phrase(link);
  const bool is_denied = words == "not contains" || words == "not matches";
  const auto* const word = std::ranges::find(operator_words, is_denied ? words.substr(4) : words);
  Child operand = right.tag == Tag::word ? make(right.span, TextLiteral{phrase(right)}) : expression(right);
  Child built = make(span, Binary{static_cast<Operator>(word - operator_words.begin()), std::move(left),
                                  std::move(operand)});
  return is_denied ? make(span, Unary{Unary::Operator::logical_not, std::move(built)}) : std::move(built);
}

Child Builder::javascript(const Match& match) {
  Child built = make(match.span, JavaScript{expression(match.parts[0]), wrapped(match, Tag::options)});
  last_script_ = &std::get<JavaScript>(built->form);
  last_with_options_ = &last_script_->bindings;
  return built;
}

Child Builder::ai_step(const Match& match) {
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

std::string_view spelling(Operator op) {
  return operator_words.at(static_cast<size_t>(op));
}

std::string_view spelling(AiStep::Verb verb) {
  return ai_words.at(static_cast<size_t>(verb));
}

}  // namespace hag::grammar
