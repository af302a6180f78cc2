// C++ for steps, checks and blocks.
#include <fmt/format.h>
#include <re2/re2.h>

#include "codegen/emit/comments.hpp"
#include "codegen/emit/cpp/printer.hpp"
#include "codegen/emit/hag/terms.hpp"
#include "codegen/emit/typed/recorded_checks.hpp"
#include "codegen/lock/lock.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::codegen {
namespace {

using namespace ir;

constexpr std::string_view action_head = "[&]() -> hag::Result<void> {";

// The verbs that hag::Page has a method for, named with "_" for a space. Any other goes to Page::perform.
enum class Method { usual, overloaded, without_options };

std::optional<Method> method_for(std::string_view verb) {
  using enum Method;
  // clang-format off
  static const std::map<std::string_view, Method> methods = {
      {"open", usual}, {"back", usual}, {"forward", usual}, {"reload", usual}, {"viewport", usual},
      {"click", usual}, {"click at", usual}, {"doubleclick", usual}, {"rightclick", usual}, {"hover", usual},
      {"drag", usual}, {"mouse down", usual}, {"mouse up", usual}, {"mouse move", usual},
      {"fill", usual}, {"type", overloaded}, {"press", overloaded}, {"key down", usual}, {"key up", usual},
      {"focus", usual}, {"select", usual}, {"check", usual}, {"uncheck", usual}, {"upload", usual},
      {"scroll to", usual}, {"scroll down", usual}, {"scroll up", usual}, {"scroll top", usual},
      {"scroll bottom", usual}, {"new tab", usual}, {"switch tab", usual}, {"close tab", usual},
      {"dialog accept", usual}, {"dialog dismiss", usual}, {"screenshot", usual}, {"pdf", usual},
      {"save session", usual}, {"load session", usual}, {"wait", without_options}};
  // clang-format on
  const auto found = methods.find(verb);
  return found != methods.end() ? std::optional(found->second) : std::nullopt;
}

std::string limit_literal(Duration limit) {
  return limit.count() % 1000 == 0 ? fmt::format("{}s", limit.count() / 1000)
                                   : fmt::format("{}ms", limit.count());
}

}  // namespace

std::string CppPrinter::declaration(const std::string& name, const std::string& spelling) const {
  return fmt::format("{}{}{} {}", read_names_.contains(name) ? "" : "[[maybe_unused]] ",
                     outline_.reassigned.contains(name) ? "" : "const ",
                     type_of(outline_.shape_of_variable(name)), spelling);
}

// Each is a constant at the top of the file, named for its element.
std::string CppPrinter::fingerprint_of(const Value& fingerprint) {
  if (fingerprint.is_null()) return "{}";
  const std::string json = lock_json(fingerprint);
  std::string& name = fingerprint_names_[json];
  if (name.empty()) {
    const Value::List& names = fingerprint["names"].list_or_empty();
    const std::string stem = plain_name(names.empty() ? "" : names[0].text_or_empty(), "a") + "_" +
                             plain_name(fingerprint["role"].text_or_empty(), "element");
    // The stem may also be a keyword, such as const_cast.
    name = is_taken(stem) ? stem + "_" : stem;
    if (!fingerprint_spellings_.insert(name).second)
      name = fmt::format("{}_{}_", stem, fingerprint_names_.size());
    fingerprints_ += fmt::format("const hag::Fingerprint {}{{\n    {}}};\n", name, cpp_literal(json));
  }
  const ObjectTerm variables = variables_for_blanks(json);
  return variables.fields.empty() ? "seen::" + name
                                  : fmt::format("{{seen::{}.json, {}}}", name, fields_of(variables));
}

// Empty if it has none. HAG_TRY may not stand in a braced list, so one that is computed gets a line of its
// own.
std::string CppPrinter::limit_code(const Act& act) {
  const Term* computed = option_of(act.with, "within");
  if (computed == nullptr) return act.within ? limit_literal(*act.within) : "";
  std::string code = code_as(*computed, Shape::duration).text;
  if (code.find("HAG_TRY(") == std::string::npos) return code;
  std::string name = temporary("limit");
  out_.add(fmt::format("const hag::Duration {} = {};", name, code));
  return name;
}

std::string CppPrinter::options_of(const Act& act) {
  std::vector<std::string> options;
  ObjectTerm with = act.with;
  std::erase_if(with.fields, [](const Field& option) { return option.name == "within"; });
  if (!with.fields.empty()) options.push_back(".with = " + fields_of(with));
  if (const std::string limit = limit_code(act); !limit.empty()) options.push_back(".within = " + limit);
  std::vector<std::string> fingerprints;
  for (size_t at = 0; at < std::min(act.clues.size(), act.operands.size()); ++at) {
    if (browser::find_verb(act.verb)->operands[at].accepts == browser::Accepts::locator &&
        !act.operands[at].is_null())
      fingerprints.push_back(fingerprint_of(act.clues[at].fingerprint));
  }
  while (!fingerprints.empty() && fingerprints.back() == "{}") fingerprints.pop_back();
  if (!fingerprints.empty()) options.push_back(".fingerprints = {" + listed(fingerprints) + "}");
  return options.empty() ? "" : "{" + listed(options) + "}";
}

std::string CppPrinter::step_literal(const Act& act) {
  ListTerm operands;
  std::vector<std::string> items;
  for (size_t at = 0; at < act.operands.size(); ++at) {
    operands.items.push_back(with_fallback(act, at));
    items.push_back(code_of(operands.items.back()).text);
  }
  // HAG_TRY may not stand in a braced list.
  const std::string braced = "{" + listed(items) + "}";
  std::vector<std::string> parts = {cpp_literal(act.verb), braced.find("HAG_TRY(") == std::string::npos
                                                               ? braced
                                                               : code_for(operands).text + ".as_list()"};
  if (std::string options = options_of(act); !options.empty()) parts.push_back(std::move(options));
  return "{" + listed(parts) + "}";
}

std::string CppPrinter::step_call(const Act& act) {
  using browser::Accepts;
  const browser::Verb* verb = browser::find_verb(act.verb);
  if (verb == nullptr || act.operands.size() > verb->operands.size())
    return refuse("`" + act.verb + "`").text;
  if (act.is_optional) return "perform_optional(page, " + step_literal(act) + ")";
  const std::optional<Method> method = method_for(act.verb);
  if (!method || (method == Method::without_options && (act.within || !act.with.fields.empty())))
    return "page.perform(" + step_literal(act) + ")";
  const std::string options = options_of(act);
  // One that is overloaded has a form for each number of operands.
  const bool fills_gaps = !options.empty() && method != Method::overloaded;
  std::vector<std::string> arguments;
  for (size_t at = 0; at < verb->operands.size(); ++at) {
    if (at >= act.operands.size() || act.operands[at].is_null()) {
      if (fills_gaps) arguments.emplace_back("{}");
      continue;
    }
    const Accepts accepts = verb->operands[at].accepts;
    const Shape shape = accepts == Accepts::locator    ? Shape::locator
                        : accepts == Accepts::text     ? Shape::text
                        : accepts == Accepts::number   ? Shape::number
                        : accepts == Accepts::duration ? Shape::duration
                                                       : Shape::any;
    const Term operand = with_fallback(act, at);
    const std::string code =
        (accepts == Accepts::typed_text ? as_printed(operand) : code_as(operand, shape)).text;
    const bool needs_cast = shape == Shape::number && operand.as<Value>() == nullptr;
    arguments.push_back(needs_cast ? "static_cast<double>(" + code + ")" : code);
  }
  if (!options.empty()) arguments.push_back(options);
  std::string name = act.verb;
  std::ranges::replace(name, ' ', '_');
  return fmt::format("page.{}({})", name, listed(arguments));
}

// The condition's source, with the value of each variable that a text has in it. A rule has many values, and
// an object may hold a token that no one has called a secret.
std::string CppPrinter::wording_of(const Term& condition) {
  const std::string source = hag_expression(condition);
  const auto keeps_source = [](const Term& part) {
    const auto* read = part.as<Read>();
    return has_rule(part) || part.as<ObjectTerm>() != nullptr ||
           (read != nullptr && read->kind == Query::Kind::script);
  };
  if (has_part(condition, keeps_source)) return cpp_literal(source);
  static const RE2 insertion(R"(((?:[^\\]|\\.)*?)\$\{([A-Za-z_]\w*)\})");
  const std::set<std::string> variables = variables_in({{Let{.value = condition}}});
  std::vector<Term> pieces;
  re2::StringPiece rest(source);
  for (std::string before, name; RE2::Consume(&rest, insertion, &before, &name);) {
    pieces.push_back({Value(before)});
    pieces.push_back(variables.contains(name) ? Term{Variable{name}} : Term{Value("${" + name + "}")});
  }
  pieces.push_back({Value(std::string(rest))});
  return message_of(joined_text(std::move(pieces)));
}

std::string CppPrinter::check_call(const Term& condition, const std::string& limit) {
  const std::string within = limit.empty() ? "" : fmt::format(",{}{}", gap, limit);
  const auto* read = condition.as<Read>();
  const auto* operation = condition.as<Operation>();
  const bool searches = operation != nullptr && (operation->op == "contains" || operation->op == "matches");
  const Read* searched = searches ? operation->operands.at(0).as<Read>() : nullptr;
  if (read != nullptr && read->kind == Query::Kind::visible)
    return fmt::format("page.expect_visible({}{})", target_of(read->target.at(0)), within);
  if (searched != nullptr && searched->kind == Query::Kind::text &&
      !has_part(operation->operands[1], [](const Term& part) { return part.as<Read>() != nullptr; })) {
    return fmt::format(
        "page.expect_text({}{})",
        listed({target_of(searched->target.at(0)), as_text_or_pattern(operation->operands[1])}), within);
  }
  return fmt::format("page.expect({},{}[&]() -> hag::Result<bool> {{\n  return {};\n}}{})",
                     wording_of(condition), gap, nested(code_as(as_checked(condition), Shape::boolean).text),
                     within);
}

void CppPrinter::print_check(const Act& act) {
  const Term& condition = act.operands.at(0);
  const auto is_set = [&](std::string_view name) {
    const Term* option = option_of(act.with, name);
    return option != nullptr && constant_of(*option) != Value(false);
  };
  std::string message;
  if (const Term* given = option_of(act.with, "message")) {
    message = temporary("message");
    out_.add(
        fmt::format("const auto {} = [&]() -> hag::Result<std::string> {{\n  return std::string({});\n}};",
                    message, nested(message_of(*given))));
  }
  const auto with_options = [&](std::string check) {
    if (!message.empty()) check = fmt::format("{}({}, {})", helpers_.use("with_message"), message, check);
    return is_set("soft") ? helpers_.use("softly") + "(" + check + ")" : check;
  };
  const std::string limit = limit_code(act);
  if (outline_.looks_again(condition) && !is_set("once"))
    return out_.add(fmt::format("HAG_TRY({});", with_options(check_call(condition, limit))));
  const std::string failure = "hag::failure(" + cpp_literal("expected " + hag_expression(condition)) + ")";
  const std::string ending = with_options(failure);
  out_.add(fmt::format("if (!{}){}{};", code_as(as_checked(condition), Shape::boolean).receiver(), gap,
                       ending == failure ? "return " + failure : "HAG_TRY(" + ending + ")"));
}

std::string CppPrinter::message_of(const Term& term) {
  if (term.as<Value>() != nullptr || !has_secrets()) return as_printed(term).text;
  return outline_.has_marks ? on_marks("shown", {code_of(term).text})
                            : "page.options().secrets.mask(" + as_printed(term).text + ")";
}

void CppPrinter::print(const Act& act) {
  if (has_trait(act.verb, Trait::checks)) return print_check(act);
  if (has_trait(act.verb, Trait::writes_result)) {
    const bool prints = has_trait(act.verb, Trait::prints);
    std::string value = code_of(act.operands.at(0)).text;
    if (outline_.has_marks) value = on_marks(prints ? "shown" : "masked", {value});
    return out_.add(helpers_.use(prints ? "print" : "output") + "(" + listed({"page", value}) + ");");
  }
  if (!has_trait(act.verb, Trait::fails | Trait::skips)) return out_.add("HAG_TRY(" + step_call(act) + ");");
  out_.add(fmt::format("return {}({});",
                       has_trait(act.verb, Trait::skips) ? helpers_.use("skipped") : "hag::failure",
                       message_of(act.operands.at(0))));
}

void CppPrinter::print(const Fail& fail) {
  out_.add("return hag::failure(" + cpp_literal(fail.message) + ");");
}

CppPrinter::Holder CppPrinter::holder_named(const std::string& name) const {
  return {fmt::format("std::optional<{}> {};", type_of(result_), name), name, "*" + name};
}

void CppPrinter::print_alone(const Term& term) {
  const auto* call = needs_order(term) ? nullptr : term.as<CallTerm>();
  const auto* read = term.as<Read>();
  std::string attempt;
  if (call != nullptr && outline_.function_named(call->name) != nullptr) {
    attempt = function_call(*call);
  } else if (call != nullptr && call->name.starts_with(model_call_mark)) {
    attempt = model_call(*call);
  } else if (call != nullptr && outline_.builtin_named(call->name) != nullptr) {
    attempt = builtin_call(*outline_.builtin_named(call->name), *call);
  } else if (call != nullptr) {
    attempt = form_call(*call);
  } else if (read != nullptr && read->kind == Query::Kind::script) {
    attempt = script_call(*read);
  }
  out_.add(attempt.empty() ? "static_cast<void>(" + code_of(term).text + ");" : "HAG_TRY(" + attempt + ");");
}

void CppPrinter::print_pages(const Block& loop, const Operation& pages) {
  std::vector<std::string> arguments = paging_arguments(pages);
  enter_scope();
  arguments.push_back(fmt::format(
      "[&]({}{} {}) -> hag::Result<bool> {{", read_names_.contains(loop.name) ? "" : "[[maybe_unused]] ",
      outline_.reassigned.contains(loop.name) ? "hag::Value" : "const hag::Value&", declare(loop.name)));
  // The variables that note its jumps end with this scope.
  const bool has_notes = !jumps_out_of(loop.flow, true).empty();
  if (has_notes) out_.open("{");
  print_callback("HAG_TRY(every_page(" + listed(arguments), loop.flow, "}));", true);
  if (has_notes) out_.close();
  leave_scope();
}

void CppPrinter::print_loop(const Block& loop) {
  if (const Operation* pages = operation_in(loop.head, "every page")) return print_pages(loop, *pages);
  const Shape item = outline_.shape_of_item(loop.head);
  const auto* all = loop.head.as<Read>();
  const auto* call = loop.head.as<CallTerm>();
  std::string items;
  if (item == Shape::any || item == Shape::unknown) {
    items = fmt::format("{}(page, {})", helpers_.use("items_of"), code_of(loop.head).text);
  } else if (operation_in(loop.head, "where") != nullptr) {
    items = fmt::format("as<std::vector<{}>>({})", type_of(item), code_of(loop.head).text);
  } else if (item == Shape::locator) {
    items = "page.all(" + target_of(all != nullptr ? all->target.at(0) : loop.head) + ")";
  } else {
    // Nothing else but a built-in function tells the type of its items.
    items = builtin_call(*outline_.builtin_named(call->name), *call);
  }
  items = "HAG_TRY(" + items + ")";
  const bool may_hold_elements =
      item == Shape::locator || (item == Shape::any && loop.head.as<ListTerm>() == nullptr);
  if (may_hold_elements) items = fmt::format("{}(page, {})", helpers_.use("InBulk"), items);
  const Shape shape = outline_.shape_of_variable(loop.name);
  const bool is_copy = shape != item || outline_.reassigned.contains(loop.name);
  enter_scope();
  out_.open(fmt::format("for ({}{}{}{} {} : {}) {{",
                        read_names_.contains(loop.name) ? "" : "[[maybe_unused]] ", is_copy ? "" : "const ",
                        type_of(shape), is_copy ? "" : "&", declare(loop.name), items));
  print_loop_body(loop.flow);
  out_.close();
  leave_scope();
}

void CppPrinter::print_task(const Block& task) {
  std::string name;
  for (const Term& piece : pieces_of(task.head))
    name +=
        piece.as<Value>() != nullptr ? piece.as<Value>()->text_or_empty() : "<" + hag_expression(piece) + ">";
  const bool has_names = std::ranges::any_of(task.flow, [](const Statement& statement) {
    return statement.as<Act>() == nullptr && statement.as<std::monostate>() == nullptr;
  });
  out_.space();
  if (!comment_text(name).empty()) out_.add("// " + comment_text(name));
  if (has_names) out_.open("{");
  print(task.flow);
  if (has_names) out_.close();
  out_.space();
}

void CppPrinter::print(const Block& block) {
  switch (block.kind) {
    case Block::Kind::for_loop:
      return print_loop(block);
    case Block::Kind::while_loop:
      out_.open(fmt::format("while ({}) {{", code_as(block.head, Shape::boolean).text));
      print_loop_body(block.flow);
      return out_.close();
    case Block::Kind::test:
      refuse("a test inside a block");
      return;
    case Block::Kind::session:
      return print_callback(
          fmt::format("HAG_TRY(session(page, {},{}[&](hag::Page& page) -> hag::Result<void> {{",
                      code_as(block.head, Shape::text).text, gap),
          block.flow, "}));");
    case Block::Kind::context:
      return print_context(block);
    case Block::Kind::clean_up:
      return print_clean_up(block);
    case Block::Kind::task:
      return print_task(block);
    case Block::Kind::retry:
      return print_callback(fmt::format("HAG_TRY({}({}, {}", helpers_.use("retry"),
                                        code_as(block.head, Shape::number).text, action_head),
                            block.flow, "}));");
    default:
      break;
  }
  const bool is_download = block.kind == Block::Kind::download;
  const std::string call = is_download
                               ? "page.download("
                               : fmt::format("page.response({},{}", as_text_or_pattern(block.head), gap);
  print_callback(
      fmt::format("{}HAG_TRY({}{}", block.name.empty() ? "" : introduce(block.name), call, action_head),
      block.flow, "}));");
}

void CppPrinter::print(const Try& attempt) {
  if (attempt.finally) return print_finally(attempt);
  const std::string caught = temporary(attempt.error.empty() ? "caught" : attempt.error);
  print_callback(
      fmt::format("hag::Value {} = HAG_TRY({}({}", caught, helpers_.use("failure_of"), action_head),
      attempt.flow, "}));");
  if (attempt.handler.empty()) return;
  out_.open(fmt::format("if (!{}.is_null()) {{", caught));
  enter_scope();
  alias(attempt.error, caught);
  print(attempt.handler);
  leave_scope();
  out_.close();
}

}  // namespace hag::codegen
