#include "grammar/tokens.hpp"

#include <algorithm>
#include <utility>

#include "grammar/characters.hpp"
#include "grammar/walk.hpp"

namespace hag::grammar {
namespace {

// What only the tree can tell about the first token of code at or after an offset.
struct Mark {
  enum class Says { starts_item, is_glued, holds_values, holds_fields, ends_at };

  std::uint32_t offset;
  Says says;
  std::uint32_t end = 0;
};

class Marker {
 public:
  explicit Marker(const Source& source) : source_(source) {}

  template <class Node>
  void add_tree(const Node& node) {
    walk(node, visitor_);
  }

  void add_head(const AiStep& step) {
    add(step);
    for (const Child* part : {&step.instruction, &step.scope, &step.options, &step.within}) {
      if (*part) add_tree(**part);
    }
  }

  std::vector<Mark> in_order() && {
    std::ranges::stable_sort(marks_, {}, &Mark::offset);
    return std::move(marks_);
  }

 private:
  using enum Mark::Says;

  void mark(std::uint32_t offset, Mark::Says says) { marks_.push_back({offset, says}); }
  void mark_whole(Span span) { marks_.push_back({span.begin, ends_at, span.end}); }

  void add_fields(const std::vector<TypeField>& fields) {
    for (const TypeField& field : fields) {
      mark(field.name.span.begin, starts_item);
      if (field.type) add(*field.type);
    }
  }

  void add(const Type& type) {
    if (type.kind == Type::Kind::object) mark(type.span.begin, holds_fields);
    if (type.item) add(*type.item);
    add_fields(type.fields);
  }

  void add(const AiStep& step) {
    if (step.type) add(*step.type);
  }

  // The text around each value is one token, with its `${` and `}`.
  void add(const Interpolation& text, Span span) {
    for (const Child& value : text.values) {
      const size_t last = source_.text().find_last_not_of(" \t", value->span.begin - 1);
      mark_whole({span.begin, static_cast<std::uint32_t>(last + 1)});
      mark(value->span.begin, is_glued);
      mark(value->span.end, is_glued);
      span.begin = value->span.end;
    }
    mark_whole(span);
  }

  bool visit(const Statement& statement) {
    mark(statement.span.begin, starts_item);
    if (const auto* schema = statement.as<Schema>()) add(*schema->type);
    if (const auto* function = statement.as<Function>()) {
      mark(function->name.span.end, is_glued);
      mark(function->name.span.end, function->is_action ? holds_fields : holds_values);
      add_fields(function->parameters);
    }
    return true;
  }

  bool visit(const Expression& part) {
    if (part.as<NumberLiteral>() || part.as<DurationLiteral>() || part.as<PatternLiteral>()) {
      mark_whole(part.span);
    } else if (part.as<ListLiteral>() || part.as<ObjectLiteral>()) {
      mark(part.span.begin, holds_values);
    } else if (const auto* text = part.as<Interpolation>()) {
      add(*text, part.span);
    } else if (const auto* call = part.as<Call>()) {
      mark(call->function.span.end, is_glued);
      mark(call->function.span.end, holds_values);
    } else if (const auto* access = part.as<IndexAccess>()) {
      mark(access->object->span.end, is_glued);
    } else if (const auto* unary = part.as<Unary>()) {
      if (unary->op == Unary::Operator::negate) mark(unary->operand->span.begin, is_glued);
    } else if (const auto* selector = part.as<Selector>()) {
      if (selector->by == Selector::By::role) mark_whole(selector->role.span);
    } else if (const auto* each = part.as<Each>()) {
      mark(each->locator->span.end, holds_values);
    } else if (const auto* step = part.as<AiStep>()) {
      add(*step);
    }
    return true;
  }

  const Source& source_;
  std::vector<Mark> marks_;
  const Visitor visitor_{[this](const Statement& statement) { return visit(statement); },
                         [this](const Expression& expression) { return visit(expression); }};
};

// The size of the word, symbol or text without `${…}` that `rest` starts with.
size_t token_size(std::string_view rest) {
  if (rest.starts_with(R"(""")"))
    return std::min(rest.find_first_not_of('"', rest.find(R"(""")", 3)), rest.size());
  if (rest[0] == '\'') return rest.find('\'', 1) + 1;
  if (rest[0] == '"') {
    size_t at = 1;
    while (rest[at] != '"') at += rest[at] == '\\' ? 2 : 1;
    return at + 1;
  }
  if (const std::string_view word = leading_word(rest); !word.empty()) return word.size();
  const bool is_comparator = rest[0] == '=' || rest[0] == '!' || rest[0] == '<' || rest[0] == '>';
  return is_comparator && rest.substr(1).starts_with('=') ? 2 : 1;
}

class Scanner {
 public:
  Scanner(const Source& source, Span span, std::vector<Mark> marks)
      : text_(source.slice({0, span.end})), at_(span.begin), marks_(std::move(marks)) {}

  std::vector<Token> scan() && {
    while (at_ < text_.size()) {
      const char c = text_[at_];
      if (c == ' ' || c == '\t' || c == '\r' || c == '\n') {
        if (c == '\n' || (c == '\r' && !text_.substr(at_).starts_with("\r\n"))) note_break();
        ++at_;
      } else if (c == '#') {
        const std::string_view line = text_.substr(at_, text_.find_first_of("\r\n", at_) - at_);
        push({line.substr(0, line.find_last_not_of(" \t") + 1), Token::Kind::comment});
      } else if (c == ',' && innermost_content() != Content::statements) {
        follows_comma_ = true;
        breaks_ = 0;
        ++at_;
      } else {
        add_code(read_code());
      }
    }
    for (size_t at = code_end_; at < tokens_.size(); ++at) tokens_[at].place = Token::Place::starts_item;
    return std::move(tokens_);
  }

 private:
  struct Open {
    size_t index;
    bool spans_lines = false;
  };

  Content innermost_content() const {
    return open_.empty() ? Content::statements : tokens_[open_.back().index].content;
  }

  void note_break() {
    if (breaks_ < 2) ++breaks_;
    if (open_.empty()) return;
    open_.back().spans_lines = true;
    tokens_[open_.back().index].is_broken = true;
  }

  void push(Token token) {
    token.breaks_before = std::exchange(breaks_, 0);
    at_ += token.text.size();
    tokens_.push_back(token);
  }

  Token read_code() {
    const std::string_view rest = text_.substr(at_);
    Token token{.content = rest[0] == '{' ? Content::statements : Content::single};
    for (; next_mark_ < marks_.size() && marks_[next_mark_].offset <= at_; ++next_mark_) {
      const Mark& mark = marks_[next_mark_];
      if (mark.says == Mark::Says::starts_item) token.place = Token::Place::starts_item;
      if (mark.says == Mark::Says::is_glued) token.is_glued = true;
      if (mark.says == Mark::Says::holds_values) token.content = Content::values;
      if (mark.says == Mark::Says::holds_fields) token.content = Content::fields;
      if (mark.says == Mark::Says::ends_at) token.text = rest.substr(0, mark.end - at_);
    }
    if (!token.text.empty()) return token;
    token.text = rest.substr(0, token_size(rest));
    const char c = rest[0];
    if (c == '(' || c == '[' || c == '{') token.kind = Token::Kind::opening;
    if (c == ')' || c == ']' || c == '}') token.kind = Token::Kind::closing;
    if (c == ',' || c == '.' || c == ':' || c == '?') token.is_glued = true;
    return token;
  }

  // Whether the statement so far is the words of a step.
  bool is_at_verb() const {
    if (code_end_ - item_begin_ > 2 || tokens_[item_begin_].place != Token::Place::starts_item) return false;
    std::string words(tokens_[item_begin_].text);
    if (code_end_ - item_begin_ == 2) words.append(" ").append(tokens_[code_end_ - 1].text);
    const auto forms = step_forms_starting(tokens_[item_begin_].text);
    return innermost_content() == Content::statements &&
           std::ranges::find(forms, words, &StepForm::verb) != forms.end();
  }

  // A space would make a word of the language out of the name before it, as in `type-1`.
  bool must_touch(const Token& before, std::string_view text) const {
    if (before.text.data() + before.text.size() != text.data()) return false;
    if (text == "-") return is_at_verb();
    if (text == "{") return before.text == "download" || before.text == "extract";
    return before.text == "file" && (text[0] == '"' || text[0] == '\'');
  }

  void relate(Token& before, Token& token) {
    const bool closes = token.kind == Token::Kind::closing;
    const bool is_first = before.kind == Token::Kind::opening;
    if (std::exchange(follows_comma_, false) || closes || is_first) token.place = Token::Place::starts_item;
    if (token.place == Token::Place::starts_item) {
      before.ends_item = !is_first;
      before.ends_last_item = !is_first && closes;
    } else if (before.text == "}" &&
               (token.text == "else" || token.text == "catch" || token.text == "finally")) {
      token.place = Token::Place::starts_clause;
    } else if (before.text == "." || (before.text == "-" && before.is_glued) ||
               must_touch(before, token.text)) {
      token.is_glued = true;
    }
  }

  void close_bracket() {
    const Open closed = open_.back();
    open_.pop_back();
    Token& opening = tokens_[closed.index];
    // Brackets may hug what has several lines, as in `f({…})`, and a block may not.
    if (opening.content == Content::statements) opening.is_broken = closed.spans_lines;
    if (closed.index + 1 == tokens_.size()) opening.is_broken = false;
    if (closed.spans_lines && !open_.empty()) open_.back().spans_lines = true;
  }

  void add_code(Token token) {
    if (code_end_ > 0) relate(tokens_[code_end_ - 1], token);
    for (size_t at = code_end_; at < tokens_.size(); ++at) tokens_[at].place = token.place;
    if (token.place == Token::Place::starts_item) item_begin_ = tokens_.size();
    if (token.kind == Token::Kind::closing) close_bracket();
    if (token.kind == Token::Kind::opening) open_.push_back({tokens_.size()});
    if (!open_.empty() && token.is_long_text()) open_.back().spans_lines = true;
    push(token);
    code_end_ = tokens_.size();
  }

  std::string_view text_;
  size_t at_;
  std::vector<Mark> marks_;
  size_t next_mark_ = 0;
  std::vector<Token> tokens_;
  std::vector<Open> open_;
  size_t code_end_ = 0;  // Only comments come from this index on.
  size_t item_begin_ = 0;
  std::uint8_t breaks_ = 0;
  bool follows_comma_ = false;
};

}  // namespace

std::vector<Token> tokens_of(const Script& script) {
  const Source& source = *script.source;
  Marker marker(source);
  for (const Statement& statement : script.statements) marker.add_tree(statement);
  const Span whole{source.line(1).begin, static_cast<std::uint32_t>(source.text().size())};
  return Scanner(source, whole, std::move(marker).in_order()).scan();
}

std::vector<Token> tokens_of(const Source& source, const Expression& expression) {
  Marker marker(source);
  marker.add_tree(expression);
  return Scanner(source, expression.span, std::move(marker).in_order()).scan();
}

std::vector<Token> tokens_of(const Source& source, const Block& block) {
  Marker marker(source);
  for (const Statement& statement : block.statements) marker.add_tree(statement);
  return Scanner(source, block.span, std::move(marker).in_order()).scan();
}

std::vector<Token> tokens_of(const Source& source, const AiStep& step) {
  Marker marker(source);
  marker.add_head(step);
  return Scanner(source, step.head, std::move(marker).in_order()).scan();
}

}  // namespace hag::grammar
