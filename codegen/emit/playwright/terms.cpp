// TypeScript for expressions. A duration is a number of milliseconds.
#include <fmt/format.h>
#include <re2/re2.h>

#include "codegen/emit/playwright/printer.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

Code awaited(const std::string& promise) {
  return {"await " + promise, Code::Binding::prefix};
}

std::string pattern_literal(const Pattern& pattern) {
  const bool needs_unicode = RE2::PartialMatch(pattern.source, R"(\\[pP]\{|[\x{10000}-\x{10ffff}])");
  const std::string flags = pattern.flags + (needs_unicode ? "u" : "");
  if (pattern.source.empty() || std::ranges::any_of(code_points(pattern.source), is_invisible))
    return fmt::format("new RegExp({}, {})", typescript_literal(pattern.source), typescript_literal(flags));
  std::string literal = "/";
  bool is_escaped = false;
  for (const char c : pattern.source) {
    if (c == '/' && !is_escaped) literal += '\\';
    is_escaped = c == '\\' && !is_escaped;
    literal += c;
  }
  return literal + "/" + flags;
}

// `__proto__` would set the prototype unless it were computed.
std::string key_of(const std::string& name) {
  if (name == "__proto__") return "[\"__proto__\"]";
  return RE2::FullMatch(name, "[A-Za-z_][A-Za-z0-9_]*") ? name : typescript_literal(name);
}

// A built-in function in TypeScript, which cannot link the real one.
struct BuiltinTranslation {
  std::string_view helper;       // In helpers.ts.in, with the same parameters. Or else:
  std::string_view form;         // {0} and {1} are the arguments.
  std::string_view if_left_out;  // What stands for {1} then.
};

const BuiltinTranslation* translation_of_builtin(std::string_view name) {
  static const std::map<std::string_view, BuiltinTranslation> table = {
      {"append", {.form = "[...{0}, {1}]", .if_left_out = "null"}},
      {"capture", {.helper = "capture"}},
      {"env", {.form = "(process.env[{0}] ?? {1})", .if_left_out = "null"}},
      {"flatten", {.form = "{0}.flat()"}},
      {"join", {.form = "{0}.join({1})", .if_left_out = "\"\""}},
      {"keys", {.form = "Object.keys({0})"}},
      {"len", {.helper = "len"}},
      {"lower", {.form = "{0}.toLowerCase()"}},
      {"number", {.helper = "number"}},
      {"pluck", {.form = "{0}.map((row_: any) => row_[{1}])", .if_left_out = "0"}},
      {"range", {.helper = "range"}},
      {"replace", {.helper = "replace"}},
      {"split", {.helper = "split"}},
      {"string", {.helper = "toText"}},
      {"sum", {.form = "{0}.reduce((total: number, one: number) => total + one, 0)"}},
      {"trim", {.form = "{0}.trim()"}},
      {"upper", {.form = "{0}.toUpperCase()"}},
      {"url_encode", {.form = "encodeURIComponent({0})"}}};
  const auto found = table.find(name);
  return found != table.end() ? &found->second : nullptr;
}

}  // namespace

std::string typescript_escaped(std::string_view text, char mark) {
  std::string escaped;
  for (const std::string_view point : code_points(text)) {
    if (point == "\n" || point == "\t") {
      escaped += point == "\n" ? "\\n" : "\\t";
    } else if (is_invisible(point)) {
      unsigned code =
          static_cast<unsigned char>(point[0]) & (0xffU >> (point.size() == 1 ? 1 : point.size() + 1));
      for (const char byte : point.substr(1)) code = code << 6U | (static_cast<unsigned char>(byte) & 0x3fU);
      escaped += fmt::format("\\u{:04x}", code);
    } else {
      if (point[0] == mark || point == "\\" || (mark == '`' && point == "{" && escaped.ends_with('$')))
        escaped += '\\';
      escaped += point;
    }
  }
  return escaped;
}

std::string typescript_literal(std::string_view text) {
  const char mark = std::ranges::count(text, '"') > std::ranges::count(text, '\'') ? '\'' : '"';
  return mark + typescript_escaped(text, mark) + mark;
}

Code PlaywrightPrinter::code_of(const Term& term) {
  return std::visit([&](const auto& form) { return this->code_for(form); }, term.form);
}

Code PlaywrightPrinter::as_printed(const Term& term) {
  const Shape shape = outline_.shape_of(term);
  if (shape == Shape::text) return code_of(term);
  if (shape == Shape::number || shape == Shape::boolean) return {"String(" + code_of(term).text + ")"};
  return helper_call("toText", {term});
}

Code PlaywrightPrinter::helper_call(const std::string& name, const std::vector<Term>& arguments) {
  std::vector<std::string> given;
  given.reserve(arguments.size());
  for (const Term& argument : arguments) given.push_back(code_of(argument).text);
  return {helpers_.use(name) + "(" + listed(given) + ")"};
}

Code PlaywrightPrinter::code_for(const Value& value) {
  if (value.is(Value::Type::text)) return {typescript_literal(value.as_text())};
  if (value.is(Value::Type::pattern)) return {pattern_literal(value.as_pattern())};
  const std::string text =
      value.is(Value::Type::duration) ? std::to_string(value.as_duration().count()) : to_string(value);
  return {text, text.starts_with('-') ? Binding::prefix : Binding::primary};
}

Code PlaywrightPrinter::code_for(const Interpolation& text) {
  std::string literal = "`";
  for (const Term& term : pieces_of({text})) {
    if (const auto* constant = term.as<Value>(); constant != nullptr && constant->is(Value::Type::text)) {
      literal += typescript_escaped(constant->as_text(), '`');
      continue;
    }
    literal +=
        "${" + (outline_.shape_of(term) == Shape::number ? code_of(term) : as_printed(term)).text + "}";
  }
  return {literal + "`"};
}

Code PlaywrightPrinter::code_for(const ListTerm& list) {
  std::vector<std::string> items;
  items.reserve(list.items.size());
  for (const Term& item : list.items) items.push_back(code_of(item).text);
  return {"[" + listed(items) + "]"};
}

Code PlaywrightPrinter::code_for(const ObjectTerm& object) {
  std::vector<std::string> fields;
  fields.reserve(object.fields.size());
  for (const Field& field : object.fields) {
    const std::string value = code_of(field.value).text;
    const bool is_short = field.value.as<Variable>() != nullptr && value == key_of(field.name);
    fields.push_back(is_short ? value : key_of(field.name) + ": " + value);
  }
  return {fields.empty() ? "{}" : "{ " + listed(fields) + " }"};
}

Code PlaywrightPrinter::code_for(const Read& read) {
  using enum Query::Kind;
  const auto of = [&](const std::string& method) {
    return awaited(target_of(read.target.at(0)) + "." + method);
  };
  switch (read.kind) {
    case text:
      return awaited(helpers_.use("textOf") + "(" + target_of(read.target.at(0)) + ")");
    case value:
      return awaited(control_of(read.target.at(0)) + ".inputValue()");
    case html:
      return of("innerHTML()");
    case attribute:
      return of("getAttribute(" + code_of(read.argument.at(0)).text + ")");
    case count:
      return awaited(visible_matches_of(read.target.at(0)) + ".count()");
    case all:
      return awaited(helpers_.use("matchesOf") + "(" + target_of(read.target.at(0)) + ")");
    case visible:
      return awaited(visible_matches_of(read.target.at(0)) + ".first().isVisible()");
    case enabled:
      return of("isEnabled()");
    case checked:
      return of("isChecked()");
    case focused:
      return of("evaluate((element) => element.matches(\":focus\"))");
    case url:
      return {"page.url()"};
    case title:
      return awaited("page.title()");
    case dialog:
      return {helpers_.use("dialogs") + ".last"};
    case script:
      break;
  }
  std::vector<std::string> arguments = {"page", code_of(read.argument.at(0)).text};
  if (!read.bindings.fields.empty()) arguments.push_back(code_for(read.bindings).text);
  return awaited(helpers_.use("js") + "(" + listed(arguments) + ")");
}

Code PlaywrightPrinter::each(const Operation& operation) {
  const std::string rows = target_of(operation.operands.at(0));
  const Outline::InRule in_rule(outline_, operation);
  enter_scope();
  const std::string item = declare("it");
  const std::string outer_root = std::exchange(root_, item);
  std::string fields;
  for (const Field& field : std::get<ObjectTerm>(operation.operands.at(1).form).fields) {
    fields += "\n  " + key_of(field.name) + ": ";
    for (const Term* target : needed_by(field, operation))
      fields += fmt::format("!(await {}.count()) ? null :{}", target_of(*target), gap);
    fields += nested(code_of(field.value).text) + ",";
  }
  root_ = outer_root;
  leave_scope();
  return awaited(fmt::format("{}({}, async ({}) => ({{{}\n}}))", helpers_.use("each"), rows, item, fields));
}

Code PlaywrightPrinter::list_operation(const Operation& operation) {
  const std::string list = code_of(operation.operands.at(0)).text;
  const Outline::InRule in_rule(outline_, operation);
  enter_scope();
  const std::string item = declare("it");
  const std::string rule = code_of(rule_of(operation)).text;
  leave_scope();
  const std::string function = fmt::format(
      fmt::runtime(rule.starts_with('{') ? "async ({}) => ({})" : "async ({}) => {}"), item, rule);
  return awaited(helpers_.use(operation.op == "where" ? "filtered" : "mapped") + "(" +
                 listed({list, function}) + ")");
}

Code PlaywrightPrinter::code_for(const Operation& operation) {
  if (std::optional<Code> code = logic(operation)) return *code;
  const std::string& op = operation.op;
  if (op == "each") return each(operation);
  if (op == "where" || op == "map") return list_operation(operation);
  if (op == "every page") return refuse("`every page`");
  if (op == "present")
    return {"(await " + target_of(operation.operands.at(0)) + ".count()) > 0", Binding::comparison};
  if (op == "[]") return helper_call("item", operation.operands);
  const Code left = code_of(operation.operands.front());
  if (operation.operands.size() == 1) return {"-" + left.receiver(), Binding::prefix};
  const Code right = code_of(operation.operands.back());
  const Shape first = outline_.shape_of(operation.operands.front());
  const Shape second = outline_.shape_of(operation.operands.back());
  if (op == "matches" || op == "contains") {
    if (first == Shape::text && second == Shape::pattern)
      return {right.receiver() + ".test(" + left.text + ")"};
    if (first == Shape::text && second == Shape::text)
      return {left.receiver() + ".includes(" + right.text + ")"};
    return helper_call("contains", operation.operands);
  }
  if (op == "==" || op == "!=") {
    const bool has_null = operation.operands.front().is_null() || operation.operands.back().is_null();
    if (has_null || first < Shape::pattern || second < Shape::pattern)
      return binary(left, op + "=", right, Binding::comparison);
    return {(op == "!=" ? "!" : "") + helper_call("isDeepStrictEqual", operation.operands).text,
            Binding::prefix};
  }
  if (op == "+" && outline_.shape_of({operation}) >= Shape::list)
    return helper_call("add", operation.operands);
  return binary(left, op, right,
                op == "+" || op == "-"         ? Binding::sum
                : op[0] == '<' || op[0] == '>' ? Binding::comparison
                                               : Binding::product);
}

Code PlaywrightPrinter::code_for(const CallTerm& call) {
  const std::string& name = call.name;
  if (outline_.function_named(name) != nullptr) {
    std::vector<std::string> arguments(is_page_shared_ ? 0 : 1, "page");
    for (const Term& argument : call.arguments) arguments.push_back(code_of(argument).text);
    return awaited(function_names_.at(name) + "(" + listed(arguments) + ")");
  }
  if (name.starts_with(model_call_mark))
    return refuse(fmt::format("`{}`, which needs a model,", name.substr(1)));
  const BuiltinTranslation* translation = translation_of_builtin(name);
  if (translation == nullptr || call.arguments.empty()) return refuse("`" + name + "`");
  if (!translation->helper.empty()) return helper_call(std::string(translation->helper), call.arguments);
  return {fmt::format(fmt::runtime(translation->form), code_of(call.arguments[0]).receiver(),
                      call.arguments.size() > 1 ? code_of(call.arguments[1]).as(Binding::comparison)
                                                : std::string(translation->if_left_out))};
}

}  // namespace hag::codegen
