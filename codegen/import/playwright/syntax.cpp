#include "codegen/import/playwright/syntax.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>

#include "codegen/import/fields.hpp"

namespace hag::codegen::playwright {
namespace {

using Tokens = std::span<const Token>;
using Form = Node::Kind;

constexpr size_t longest_chain = 60;

bool is_word(const Token& token) {
  return token.kind == Token::Kind::word;
}

bool is_comment(const Token& token) {
  return token.kind == Token::Kind::comment;
}

bool starts_with(Tokens tokens, std::string_view spelling) {
  return !tokens.empty() && tokens[0].is(spelling);
}

// The size if there is none.
size_t place_of(Tokens tokens, std::string_view spelling) {
  return static_cast<size_t>(
      std::ranges::find_if(tokens, [&](const Token& one) { return one.is(spelling); }) - tokens.begin());
}

Tokens after(Tokens tokens, size_t at) {
  return tokens.subspan(std::min(at + 1, tokens.size()));
}

Tokens without_comments_at_ends(Tokens tokens) {
  while (!tokens.empty() && is_comment(tokens.front())) tokens = tokens.subspan(1);
  while (!tokens.empty() && is_comment(tokens.back())) tokens = tokens.first(tokens.size() - 1);
  return tokens;
}

std::vector<Tokens> split(Tokens tokens, std::string_view separator) {
  std::vector<Tokens> pieces;
  while (!(tokens = without_comments_at_ends(tokens)).empty()) {
    const size_t end = place_of(tokens, separator);
    pieces.push_back(without_comments_at_ends(tokens.first(end)));
    tokens = after(tokens, end);
  }
  return pieces;
}

// `(page: Page, {context})` has "page" and "context".
std::vector<std::string> names_in(const Token& group) {
  std::vector<std::string> names;
  for (const Tokens item : split(group.parts, ",")) {
    if (starts_with(item, "{")) std::ranges::copy(names_in(item[0]), std::back_inserter(names));
    if (!starts_with(item, "{") && !starts_with(item, "self"))
      names.push_back(item.empty() ? "" : item[0].spelling);
  }
  return names;
}

std::string spelling_without_texts(Tokens tokens) {
  std::string spelling;
  for (const Token& token : tokens)
    spelling += token.spelling + (token.is("(") ? spelling_without_texts(token.parts) + ")" : "");
  return spelling;
}

class Parser {
 public:
  explicit Parser(Language language) : is_python_(language == Language::python) {}

  std::vector<Node> statements(Tokens tokens) const {
    std::vector<Node> nodes;
    std::string decorator;
    while (!tokens.empty()) {
      const size_t size = is_comment(tokens[0]) ? 1
                          : is_python_          ? python_extent(tokens)
                                                : javascript_extent(tokens);
      const Tokens own = tokens.first(size);
      tokens = tokens.subspan(size);
      if (own[0].is("@")) decorator += spelling_without_texts(own.subspan(1));
      if (own[0].is("@") || is_left_out(own)) continue;
      Node& node = nodes.emplace_back(statement(own));
      node.line = own[0].line;
      if (node.kind != Form::comment) node.decorator = std::exchange(decorator, "");
    }
    return nodes;
  }

 private:
  // Up to a `;`, or a line's end that nothing carries over.
  static size_t javascript_extent(Tokens tokens) {
    size_t last = 0;  // That is no comment.
    for (size_t at = 1; at < tokens.size() && !tokens[last].is(";"); ++at) {
      const Token& next = tokens[at];
      if (is_comment(next)) continue;
      const bool is_open =
          tokens[last].kind == Token::Kind::symbol || tokens[last].is("await") || tokens[last].is("else") ||
          (last > 0 && tokens[last].is("(") &&
           (tokens[last - 1].is("if") || tokens[last - 1].is("for") || tokens[last - 1].is("while")));
      const bool goes_on = next.kind == Token::Kind::symbol || next.is("else") || next.is("catch") ||
                           next.is("finally") || (next.is("{") && !tokens[last].is("{"));
      if (next.starts_line && !is_open && !goes_on) break;
      last = at;
    }
    return last + 1;
  }

  // With the lines that are indented under it, and its `else`.
  static size_t python_extent(Tokens tokens) {
    size_t last = 0;
    for (size_t at = 1; at < tokens.size(); ++at) {
      const Token& next = tokens[at];
      if (is_comment(next)) continue;
      const bool goes_on = next.column == tokens[0].column &&
                           (next.is("else") || next.is("elif") || next.is("except") || next.is("finally"));
      if (next.starts_line && next.column <= tokens[0].column && !goes_on) break;
      last = at;
    }
    return last + 1;
  }

  bool is_left_out(Tokens tokens) const {
    static const RE2 words(";|import|from|pass|interface|type");
    const Tokens own = tokens[0].is("export") && tokens.size() > 1 ? tokens.subspan(1) : tokens;
    const bool is_declared = own.size() == 1 || !(own[1].is("=") || own[1].is(".") || own[1].is("("));
    if (own[0].kind == Token::Kind::text) return own.size() == 1 || own[1].is(";");
    return (is_declared && RE2::FullMatch(own[0].spelling, words)) ||
           (!is_python_ && (own[0].is("class") || place_of(own, "require") == place_of(own, "=") + 1));
  }

  Node statement(Tokens tokens) const {
    static const RE2 marks(R"(^[/*#\s-]+|[/*\s-]+$)");
    if (is_comment(tokens[0])) {
      std::string text = tokens[0].spelling;
      RE2::GlobalReplace(&text, marks, "");
      return {Form::comment, text};
    }
    if (tokens.back().is(";")) tokens = tokens.first(tokens.size() - 1);
    for (const std::string_view word : {"export", "async"}) {
      if (starts_with(tokens, word) && tokens.size() > 1 && is_word(tokens[1])) tokens = tokens.subspan(1);
    }
    const std::string& first = tokens[0].spelling;
    if (first == "return")
      return {Form::returned, "", {tokens.size() > 1 ? expression(tokens.subspan(1)) : Node{Form::constant}}};
    if (is_python_ && (first == "def" || first == "with" || first == "class" || first == "if"))
      return python_block(tokens);
    if (is_python_ && first == "assert") return assertion(tokens);
    if (first == "function" && tokens.size() > 3 && tokens[2].is("(") && tokens.back().is("{"))
      return {Form::binding, tokens[1].spelling, {function(tokens[2], tokens.last(1))}};
    const bool declares = !is_python_ && (first == "const" || first == "let" || first == "var");
    const size_t equals = place_of(tokens, "=");
    const Tokens target = tokens.first(equals).subspan(declares ? 1 : 0);
    const bool is_single = !target.empty() && (target.size() == 1 || target[1].is(":"));
    if (!is_single || (!declares && equals == tokens.size()))
      return declares ? unknown(tokens) : expression(tokens);
    Node bound{
        declares || is_python_ ? Form::binding : Form::assignment, "", {expression(after(tokens, equals))}};
    if (equals == tokens.size()) bound.parts[0] = {Form::constant};
    if (target[0].is("[")) bound.names = names_in(target[0]);
    if (is_word(target[0])) bound.name = target[0].spelling;
    return target[0].is("{") ? unknown(tokens) : bound;
  }

  // `assert a == b, "why"` as `expect(a).toBe(b)`.
  Node assertion(Tokens whole) const {
    static const std::map<std::string_view, std::string> matchers = {
        {"==", "toBe"},           {"!=", "notToBe"},
        {"is", "toBe"},           {"in", "toContain"},
        {">", "toBeGreaterThan"}, {">=", "toBeGreaterThanOrEqual"},
        {"<", "toBeLessThan"},    {"<=", "toBeLessThanOrEqual"}};
    Tokens tokens = whole.first(place_of(whole, ",")).subspan(1);
    if (tokens.size() == 1 && tokens[0].is("(")) tokens = tokens[0].parts;
    // `or` would be taken for a fallback, and with a comma it is a tuple.
    if (place_of(tokens, "or") < tokens.size() || place_of(tokens, ",") < tokens.size())
      return unknown(whole);
    const bool is_denied = starts_with(tokens, "not");
    if (is_denied) tokens = tokens.subspan(1);
    const auto op =
        std::ranges::find_if(tokens, [](const Token& one) { return matchers.contains(one.spelling); });
    Tokens left(tokens.begin(), op);
    Tokens right = after(tokens, left.size());
    const bool is_bare = op == tokens.end();
    const bool is_not_in = !is_bare && op->is("in") && !left.empty() && left.back().is("not");
    const bool is_not = !is_bare && op->is("is") && starts_with(right, "not");
    if (is_not_in) left = left.first(left.size() - 1);
    if (is_not) right = right.subspan(1);
    if (!is_bare && op->is("in")) std::swap(left, right);
    Node subject{Form::call, "", {{Form::name, "expect"}, expression(left)}};
    if (is_denied != (is_not_in || is_not)) subject = {Form::member, "not", {subject}};
    Node check{
        Form::call, "", {{Form::member, is_bare ? "toBeTruthy" : matchers.at(op->spelling), {subject}}}};
    if (!is_bare) check.parts.push_back(expression(right));
    return check;
  }

  Node python_block(Tokens tokens) const {
    const size_t colon = place_of(tokens, ":");
    const Tokens head = tokens.first(colon).subspan(1);
    const Tokens body = after(tokens, colon);
    if (head.empty() || depth_ == deepest_block) return unknown(tokens);
    ++depth_;
    Node node = unknown(tokens);
    if (tokens[0].is("def") && head.size() > 1) {
      node = {Form::binding, head[0].spelling, {{Form::function, "", statements(body), names_in(head[1])}}};
    } else if (tokens[0].is("class") || (tokens[0].is("if") && head[0].is("__name__"))) {
      node = {Form::group, tokens[0].is("class") ? head[0].spelling : "", statements(body)};
    } else if (tokens[0].is("with")) {
      const size_t as = place_of(head, "as");
      node = {Form::with, as + 1 < head.size() ? head[as + 1].spelling : "", statements(body)};
      node.parts.insert(node.parts.begin(), expression(head.first(as)));
    }
    --depth_;
    return node;
  }

  static Node unknown(Tokens tokens) {
    const auto word =
        std::ranges::find_if(tokens, [](const Token& one) { return is_word(one) && !one.is("await"); });
    return {Form::unknown, word != tokens.end() ? word->spelling : ""};
  }

  Node function(const Token& parameters, Tokens body) const {
    Node made{Form::function,
              "",
              {},
              is_word(parameters) ? std::vector{parameters.spelling} : names_in(parameters)};
    if (body.size() == 1 && body[0].is("{") && !is_python_) {
      made.parts = statements(body[0].parts);
    } else {
      // One function straight inside another could go on without end.
      const bool nests = place_of(body, "=>") < body.size() || starts_with(body, "lambda");
      made.parts.push_back({Form::returned, "", {nests ? unknown(body) : expression(body)}});
      made.parts[0].line = parameters.line;
    }
    return made;
  }

  Node expression(Tokens tokens) const {
    tokens = without_comments_at_ends(tokens);
    if (starts_with(tokens, "async")) tokens = tokens.subspan(1);
    if (tokens.empty()) return {};
    if (const size_t arrow = place_of(tokens, "=>");
        arrow < tokens.size() && (arrow == 1 || tokens[1].is(":")))
      return function(tokens[0], after(tokens, arrow));
    if (tokens[0].is("function") && tokens.size() == 3) return function(tokens[1], tokens.last(1));
    if (tokens[0].is("lambda") && tokens.size() > 3 && tokens[2].is(":"))
      return function(tokens[1], tokens.subspan(3));
    if (const size_t cast = place_of(tokens, "as"); cast > 0 && !tokens[cast - 1].is("."))
      tokens = tokens.first(cast);
    for (const std::string_view op : {"??", "||", "or", "+"}) {
      if (place_of(tokens, op) == tokens.size()) continue;
      Node combined{op == "+" ? Form::joined : Form::fallback, std::string(op)};
      for (const Tokens operand : split(tokens, op)) combined.parts.push_back(expression(operand));
      return combined;
    }
    if (tokens[0].is("await")) return {Form::awaited, "", {chain(tokens.subspan(1))}};
    return chain(tokens);
  }

  Node chain(Tokens whole) const {
    Tokens tokens = starts_with(whole, "new") ? whole.subspan(1) : whole;
    const bool is_negative =
        starts_with(tokens, "-") && tokens.size() == 2 && tokens[1].kind == Token::Kind::number;
    if (is_negative) return number("-" + tokens[1].spelling);
    if (tokens.empty() || tokens.size() > 3 * longest_chain) return unknown(whole);
    Node node = primary(tokens[0]);
    bool wants_member = false;
    for (const Token& token : tokens.subspan(1)) {
      if (is_comment(token) || token.is("!")) continue;
      Node outer;
      if (std::exchange(wants_member, token.is(".") || token.is("?."))) {
        outer = {is_word(token) ? Form::member : Form::unknown, token.spelling};
      } else if (wants_member) {
        continue;
      } else if (token.is("(")) {
        outer = arguments(token);
      } else if (const Node key = token.is("[") ? expression(token.parts) : Node();
                 key.value.is(Value::Type::text)) {
        outer = {Form::member, key.value.as_text()};
      }
      if (outer.kind == Form::unknown) return unknown(whole);
      outer.parts.insert(outer.parts.begin(), std::move(node));
      node = std::move(outer);
    }
    return wants_member ? unknown(whole) : node;
  }

  Node arguments(const Token& group) const {
    Node call{Form::call};
    Node keywords{Form::object};
    for (const Tokens item : split(group.parts, ",")) {
      const bool is_keyword = is_python_ && item.size() > 2 && item[1].is("=");
      if (is_keyword) keywords.names.push_back(item[0].spelling);
      (is_keyword ? keywords : call).parts.push_back(expression(item.subspan(is_keyword ? 2 : 0)));
    }
    if (!keywords.parts.empty()) call.parts.push_back(std::move(keywords));
    return call;
  }

  static Node number(std::string spelling) {
    std::erase(spelling, '_');
    const std::optional<double> value = plain_number(spelling);
    return value ? Node{.kind = Form::constant, .value = *value} : Node();
  }

  Node primary(const Token& token) const {
    const std::string& spelling = token.spelling;
    switch (token.kind) {
      case Token::Kind::word:
        if (spelling == "true" || spelling == "True" || spelling == "false" || spelling == "False")
          return {.kind = Form::constant, .value = spelling.size() == 4};
        return spelling == "null" || spelling == "None" ? Node{Form::constant} : Node{Form::name, spelling};
      case Token::Kind::number:
        return number(spelling);
      case Token::Kind::pattern: {
        const size_t end = spelling.rfind('/');
        return {.kind = Form::constant,
                .value = Pattern{spelling.substr(1, end - 1), spelling.substr(end + 1)}};
      }
      case Token::Kind::text: {
        Node text{Form::joined};
        for (const Token& part : token.parts)
          text.parts.push_back(is_word(part) ? Node{.kind = Form::constant, .value = part.spelling}
                                             : expression(part.parts));
        return text.parts.size() == 1 ? text.parts[0] : text;
      }
      case Token::Kind::group:
        return token.is("(") ? expression(token.parts) : collection(token);
      default:
        return {};
    }
  }

  Node collection(const Token& group) const {
    Node node{group.is("[") ? Form::list : Form::object};
    for (const Tokens item : split(group.parts, ",")) {
      if (node.kind == Form::list) {
        node.parts.push_back(expression(item));
        continue;
      }
      if (item.empty() || (item.size() > 1 && !item[1].is(":"))) return {};
      node.names.push_back(is_word(item[0]) ? item[0].spelling : primary(item[0]).value.text_or_empty());
      node.parts.push_back(expression(item.subspan(item.size() > 1 ? 2 : 0)));
    }
    return node;
  }

  static constexpr int deepest_block = 40;

  bool is_python_;
  mutable int depth_ = 0;  // Of Python's blocks.
};

}  // namespace

std::vector<Node> statements_of(const std::vector<Token>& tokens, Language language) {
  return Parser(language).statements(tokens);
}

std::string outline_of(const Node& node) {
  switch (node.kind) {
    case Form::name:
      return node.name;
    case Form::member:
      return outline_of(node.parts[0]) + "." + node.name;
    case Form::call:
      return outline_of(node.parts[0]) + (node.parts.size() > 1 ? "(…)" : "()");
    case Form::awaited:
    case Form::binding:
    case Form::assignment:
    case Form::returned:
    case Form::with:
      return outline_of(node.parts[0]);
    default:
      return node.kind == Form::unknown && !node.name.empty() ? node.name + " …" : "…";
  }
}

}  // namespace hag::codegen::playwright
