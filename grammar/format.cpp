// Writers choose where lines break. Spaces, indents, commas and the places of brackets follow from that.
#include "grammar/format.hpp"

#include "grammar/literals.hpp"
#include "grammar/parse.hpp"
#include "grammar/tokens.hpp"

namespace hag::grammar {
namespace {

constexpr size_t indent_width = 2;

std::string_view inside_long_text(const Token& token) {
  return token.text.substr(3, token.text.size() - 6);
}

std::string with_escapes(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '$' || c == '\n') literal += '\\';
    literal += c == '\n' ? 'n' : c;
  }
  return literal + '"';
}

class Layout {
 public:
  // With no `line_break`, all goes on one line.
  explicit Layout(std::string_view line_break) : line_break_(line_break) {}

  std::string write(const std::vector<Token>& tokens) && {
    for (const Token& token : tokens) {
      if (token.kind == Token::Kind::comment && is_flat()) continue;
      if (previous_ != nullptr) separate(token);
      add(token);
      previous_ = &token;
    }
    if (!tokens.empty()) text_ += line_break_;
    return std::move(text_);
  }

 private:
  struct Bracket {
    Content content;
    bool is_broken;
    size_t depth;  // Of its items.
  };

  bool is_flat() const { return line_break_.empty(); }

  void start_line(size_t depth) {
    text_.append(line_break_).append(depth * indent_width, ' ');
    line_depth_ = depth;
  }

  bool starts_line(const Token& token) const {
    if (is_flat()) return false;
    if (previous_->kind == Token::Kind::comment) return true;
    if (token.kind == Token::Kind::comment) return token.breaks_before > 0;
    if (token.place == Token::Place::starts_item) return open_.back().is_broken;
    if (token.place == Token::Place::starts_clause && follows_broken_) return false;
    return token.breaks_before > 0 && !token.is_glued;
  }

  size_t depth_of(const Token& token) const {
    const Bracket& around = open_.back();
    if (token.kind == Token::Kind::closing) return around.depth - 1;
    const bool goes_on = token.place == Token::Place::within_item && around.content != Content::single;
    return around.depth + (goes_on ? 1 : 0);
  }

  void separate(const Token& token) {
    const bool is_first = previous_->kind == Token::Kind::opening;
    const bool closes = token.kind == Token::Kind::closing;
    if (starts_line(token)) {
      if (token.breaks_before > 1 && token.place == Token::Place::starts_item && !is_first && !closes)
        text_ += line_break_;
      start_line(depth_of(token));
    } else if (token.kind == Token::Kind::comment) {
      text_ += "  ";
    } else if (is_first || closes) {
      if (open_.back().content == Content::statements && is_first != closes) text_ += ' ';
    } else if (!token.is_glued) {
      text_ += ' ';
    }
  }

  void add(const Token& token) {
    if (token.is_long_text()) {
      add_long_text(inside_long_text(token));
    } else {
      text_ += token.text;
    }
    if (token.kind == Token::Kind::opening) {
      const bool is_broken = token.is_broken && !is_flat();
      // A block lines up with its statement, even after a head of several lines.
      const size_t base = token.content == Content::statements ? open_.back().depth : line_depth_;
      open_.push_back({token.content, is_broken, is_broken ? base + 1 : base});
    } else if (token.kind == Token::Kind::closing) {
      follows_broken_ = open_.back().is_broken;
      open_.pop_back();
    }
    if (token.ends_item && wants_comma(token)) text_ += ',';
  }

  bool wants_comma(const Token& token) const {
    const Bracket& around = open_.back();
    if (around.is_broken) return around.content == Content::values;
    return !token.ends_last_item && (around.content == Content::values || around.content == Content::fields);
  }

  void add_long_text(std::string_view inside) {
    if (is_flat()) {
      text_ += with_escapes(decode_long_text(inside));
      return;
    }
    const std::vector<std::string_view> written = lines_of(inside);
    const auto is_blank = [](std::string_view line) { return line.find_first_not_of(" \t") == line.npos; };
    text_ += R"(""")";
    // Only between quotes on lines of their own can the text move and keep its value.
    if (is_blank(written.front()) && is_blank(written.back())) {
      const std::string value = decode_long_text(inside);
      for (const std::string_view line : lines_of(value))
        text_.append(line_break_).append(line.empty() ? 0 : (line_depth_ + 1) * indent_width, ' ') += line;
      start_line(line_depth_);
    } else {
      for (const std::string_view& line : written)
        text_.append(&line == written.data() ? "" : line_break_) += line;
    }
    text_ += R"(""")";
  }

  std::string_view line_break_;
  std::string text_;
  std::vector<Bracket> open_ = {{Content::statements, true, 0}};
  const Token* previous_ = nullptr;
  size_t line_depth_ = 0;
  bool follows_broken_ = false;  // The last bracket that closed had lines of its own.
};

}  // namespace

std::string format(const Script& script) {
  const std::string& text = script.source->text();
  const Span first_line = script.source->line(1);
  const bool has_crlf = text.compare(first_line.end, 2, "\r\n") == 0;
  return text.substr(0, first_line.begin) + Layout(has_crlf ? "\r\n" : "\n").write(tokens_of(script));
}

std::string laid_out(std::string text) {
  const auto source = std::make_shared<const Source>("", std::move(text));
  const auto script = parse(source);
  return script ? format(*script) : source->text();
}

std::string laid_out_statement(std::string text) {
  text = laid_out(std::move(text));
  if (text.ends_with('\n')) text.pop_back();
  return text;
}

std::string on_one_line(const Script& script, const Expression& expression) {
  return Layout("").write(tokens_of(*script.source, expression));
}

std::string on_one_line(const Script& script, const Block& block) {
  return Layout("").write(tokens_of(*script.source, block));
}

std::string on_one_line(const Script& script, const AiStep& step) {
  return Layout("").write(tokens_of(*script.source, step));
}

}  // namespace hag::grammar
