// Prints a Recording as a C++ program.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "codegen/writers.hpp"
#include "embedded/cpp_program.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace recording;

constexpr std::string_view setting_function = R"(
hag::Result<std::string> setting(const std::string& variable, const char* fallback = nullptr) {
  if (const char* value = std::getenv(variable.c_str())) return value;
  if (fallback != nullptr) return fallback;
  return hag::usage_error(variable + " is not set");
}
)";

// Keywords, macros of the C library, and the program's own names.
constexpr std::string_view taken_names =
    " alignas alignof and and_eq asm assert auto bitand bitor bool break browser case catch char char8_t "
    "char16_t"
    " char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr constinit"
    " continue decltype default delete do double dynamic_cast else enum errno explicit export extern false "
    "float"
    " for friend goto hag if inline int linux long mutable namespace new noexcept not not_eq nullptr operator"
    " options or or_eq page private protected public register reinterpret_cast requires return setting short"
    " signed sizeof static static_assert static_cast std stderr stdin stdout struct switch template this"
    " thread_local throw tl true try typedef typeid typename typeof union unix unsigned using virtual void"
    " volatile wchar_t while xor xor_eq ";

// The verbs that Page has a method for, with their operands: t for text, l for a locator, d for a duration.
struct Method {
  std::string_view verb;
  std::string_view operands;
  std::string_view name = verb;
};

constexpr auto methods = std::to_array<Method>({{"open", "t"},
                                                {"click", "l"},
                                                {"hover", "l"},
                                                {"fill", "lt"},
                                                {"type", "tl"},
                                                {"press", "t"},
                                                {"press", "tl"},
                                                {"select", "tl"},
                                                {"check", "l"},
                                                {"uncheck", "l"},
                                                {"scroll to", "l", "scroll_to"},
                                                {"reload", ""},
                                                {"wait", "d"}});

char operand_code(const Term& term) {
  if (const auto* value = std::get_if<Value>(&term.form)) {
    return value->is(Value::Type::text) ? 't' : value->is(Value::Type::duration) ? 'd' : '?';
  }
  if (std::holds_alternative<LocatorTerm>(term.form)) return 'l';
  return std::holds_alternative<Variable>(term.form) || std::holds_alternative<Interpolation>(term.form)
             ? 't'
             : '?';
}

std::string cpp_name(const std::string& name) {
  return taken_names.find(" " + name + " ") != std::string_view::npos ? name + "_" : name;
}

std::string cpp_literal(std::string_view text) {
  static const RE2 invisible(R"([\p{Cc}\x{2028}-\x{202e}\x{2066}-\x{2069}])");
  std::string literal = "\"";
  for (const std::string_view point : code_points(text)) {
    const bool is_invisible = RE2::FullMatch({point.data(), point.size()}, invisible);
    if (point == "\n") {
      literal += "\\n";
    } else if (point == "\t") {
      literal += "\\t";
    } else if (is_invisible) {
      for (const char byte : point) literal += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    } else {
      // Two question marks could start a trigraph.
      if (point == "\"" || point == "\\" || (point == "?" && literal.back() == '?')) literal += '\\';
      literal += point;
    }
  }
  return literal + (text.find('\0') != std::string_view::npos ? "\"s" : "\"");
}

struct CppTermPrinter {
  std::string operator()(const Term& term) const { return std::visit(*this, term.form); }
  std::string operator()(const auto& /*refused by cpp_statement*/) const { return ""; }
  std::string operator()(const Variable& variable) const { return cpp_name(variable.name); }
  std::string operator()(const ListTerm& list) const {
    return "hag::Value::List{" + joined(list.items) + "}";
  }
  std::string operator()(const ObjectTerm& object) const {
    return "hag::Value::Object{" + joined(object.fields) + "}";
  }
  std::string operator()(const Field& field) const {
    return fmt::format("{{{}, {}}}", cpp_literal(field.name), (*this)(field.value));
  }

  std::string operator()(const Value& value) const {
    switch (value.type()) {
      case Value::Type::null:
        return "nullptr";
      case Value::Type::text:
        return cpp_literal(value.as_text());
      case Value::Type::duration:
        return fmt::format("{}ms", value.as_duration().count());
      case Value::Type::pattern:
        return fmt::format("hag::Pattern{{{}, {}}}", cpp_literal(value.as_pattern().source),
                           cpp_literal(value.as_pattern().flags));
      default:
        return to_string(value);
    }
  }

  std::string operator()(const Interpolation& text) const {
    std::string source;
    for (const auto& piece : text.pieces) {
      const auto* variable = std::get_if<Variable>(&piece);
      source += source.empty() ? "" : " + ";
      source += variable != nullptr ? (*this)(*variable) : cpp_literal(std::get<std::string>(piece));
    }
    return source;
  }

  std::string operator()(const LocatorTerm& locator) const {
    const std::string text = joined(locator.text);
    switch (locator.kind) {
      case Locator::Kind::role:
        return fmt::format("hag::role({}{}{})", cpp_literal(locator.role), text.empty() ? "" : ", ", text);
      case Locator::Kind::containing:
        return fmt::format("{}.containing({})", receiver(locator), text);
      case Locator::Kind::nth:
        if (locator.index == 1) return receiver(locator) + ".first()";
        if (locator.index == -1) return receiver(locator) + ".last()";
        return fmt::format("{}.nth({})", receiver(locator), locator.index);
      case Locator::Kind::inside:
        return fmt::format("{}.in({})", receiver(locator), (*this)(locator.parts[1]));
      case Locator::Kind::either:
        return (*this)(locator.parts[0]) + " | " + (*this)(locator.parts[1]);
      default:
        return fmt::format("hag::{}({})", name_of(locator.kind), text);
    }
  }

  std::string receiver(const LocatorTerm& locator) const {
    const std::string source = (*this)(locator.parts[0]);
    return locator.parts[0].kind == Locator::Kind::either ? "(" + source + ")" : source;
  }

  template <class Item>
  std::string joined(const std::vector<Item>& items) const {
    std::string source;
    for (const Item& item : items) source += (source.empty() ? "" : ", ") + (*this)(item);
    return source;
  }
};

std::string cpp_call(const Act& act) {
  const CppTermPrinter print;
  std::vector<Term> operands = act.operands;
  while (!operands.empty() && operands.back().is_null()) operands.pop_back();
  std::string codes;
  for (const Term& operand : operands) codes += operand_code(operand);

  std::vector<std::string> options;
  if (!act.with.fields.empty()) options.push_back(".with = {" + print.joined(act.with.fields) + "}");
  if (act.within) options.push_back(".within = " + print(Value(*act.within)));

  for (const Method& method : methods) {
    if (options.empty() && method.verb == act.verb && method.operands == codes) {
      return fmt::format("page.{}({})", method.name, print.joined(operands));
    }
  }
  std::string step = ".verb = " + cpp_literal(act.verb);
  if (!operands.empty()) step += ", .operands = {" + print.joined(operands) + "}";
  if (!options.empty()) step += fmt::format(", .options = {{{}}}", fmt::join(options, ", "));
  return "page.perform({" + step + "})";
}

Result<std::string> cpp_statement(const Statement& statement) {
  const std::vector<std::string> hints = {"convert it to a script, which has one: --to hag"};
  if (const auto* step = std::get_if<AiStep>(&statement.form)) {
    return usage_error(fmt::format("`{}` needs a model, and has no equivalent in C++", step->verb), hints);
  }
  if (const auto* call = std::get_if<Call>(&statement.form)) {
    return usage_error(fmt::format("the call to `{}` has no equivalent in C++", call->name), hints);
  }
  const auto is_computed = [](const Term& term) {
    return term.as<Read>() != nullptr || term.as<Operation>() != nullptr || term.as<Call>() != nullptr;
  };
  bool is_plain = statement.as<Act>() != nullptr
                      ? !is_script_only(statement.as<Act>()->verb)
                      : statement.as<Fail>() != nullptr || statement.form.index() == 0;
  for_each_term(statement, [&](const Term& term) { is_plain = is_plain && !has_part(term, is_computed); });
  if (!is_plain) {
    const std::string source = hag_statements({statement});
    return usage_error(fmt::format("`{}` has no equivalent in C++", source.substr(0, source.find('\n'))),
                       hints);
  }
  const std::string comment = comment_text(statement.comment);
  std::string source = comment.empty() ? "" : "  // " + comment + "\n";
  if (const auto* act = std::get_if<Act>(&statement.form)) source += "  HAG_TRY(" + cpp_call(*act) + ");\n";
  if (const auto* fail = std::get_if<Fail>(&statement.form)) {
    source += "  return hag::failure(" + cpp_literal(fail->message) + ");\n";
  }
  return source;
}

// They come from the variables that `hag run` reads.
std::string cpp_inputs(const std::vector<Input>& inputs) {
  std::string source;
  std::string secrets;
  for (const Input& input : inputs) {
    std::string variable = (input.is_secret ? "HAG_SECRET_" : "HAG_PARAM_") + input.name;
    std::ranges::transform(variable, variable.begin(), [](char c) {
      return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    });
    source +=
        fmt::format("  const std::string {} = HAG_TRY(setting({}{}));\n", cpp_name(input.name),
                    cpp_literal(variable), input.fallback ? ", " + CppTermPrinter()(*input.fallback) : "");
    if (input.is_secret) {
      secrets +=
          fmt::format("  options.secrets.add({}, {});\n", cpp_literal(input.name), cpp_name(input.name));
    }
  }
  return source + (source.empty() ? "" : "\n") + "  hag::PageOptions options;\n" + secrets;
}

}  // namespace

Result<std::string> write_cpp(const Recording& recording) {
  std::string steps;
  for (const Statement& statement : recording.flow) steps += HAG_TRY(cpp_statement(statement));
  return fmt::format(fmt::runtime(embedded::cpp_program),
                     fmt::arg("description", comment_text(recording.description)),
                     fmt::arg("helpers", recording.inputs.empty() ? "" : setting_function),
                     fmt::arg("inputs", cpp_inputs(recording.inputs)), fmt::arg("steps", steps));
}

}  // namespace hag::codegen
