// Prints a Recording as a .hag script.
#include <fmt/format.h>

#include <algorithm>

#include "codegen/writers.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/browser/verbs.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen {
namespace {

using namespace recording;

struct HagPrinter {
  std::string operator()(const Term& term) const { return std::visit(*this, term.form); }
  std::string operator()(const Value& value) const { return to_string(value); }
  std::string operator()(const ListTerm& list) const { return "[" + joined(list.items) + "]"; }
  std::string operator()(const ObjectTerm& object) const { return "{" + joined(object.fields) + "}"; }

  std::string operator()(const Variable& variable) const {
    return grammar::is_joining_word(variable.name) ? "(" + variable.name + ")" : variable.name;
  }

  std::string operator()(const Field& field) const {
    const bool is_bare = !field.name.empty() && std::ranges::all_of(field.name, [](char c) {
      return (c >= 'a' && c <= 'z') || c == '_';
    });
    return (is_bare ? field.name : quote(field.name)) + ": " + (*this)(field.value);
  }

  std::string operator()(const Interpolation& text) const {
    std::string source = "\"";
    for (const auto& piece : text.pieces) {
      if (const auto* variable = std::get_if<Variable>(&piece)) {
        source += "${" + variable->name + "}";
      } else {
        const std::string literal = quote(std::get<std::string>(piece));
        source.append(literal, 1, literal.size() - 2);
      }
    }
    return source + "\"";
  }

  std::string operator()(const LocatorTerm& locator) const {
    const std::string text = locator.text.empty() ? "" : (*this)(locator.text[0]);
    switch (locator.kind) {
      case Locator::Kind::role:
        if (text.empty()) return "role " + locator.role;
        // The short form is for ARIA's roles before a literal.
        if (grammar::is_aria_role(locator.role) && (text[0] == '"' || text[0] == '/')) {
          return locator.role + " " + text;
        }
        return fmt::format("role {} {}", locator.role, text);
      case Locator::Kind::containing:
        return tight(locator.parts[0]) + " containing " + text;
      case Locator::Kind::nth:
        if (locator.index == 1) return tight(locator.parts[0]) + " first";
        if (locator.index == -1) return tight(locator.parts[0]) + " last";
        return fmt::format("{} nth {}", tight(locator.parts[0]), locator.index);
      case Locator::Kind::inside:
        return tight(locator.parts[0]) + " in " +
               (locator.parts[1].kind == Locator::Kind::inside ? (*this)(locator.parts[1])
                                                               : tight(locator.parts[1]));
      case Locator::Kind::either:
        return (*this)(locator.parts[0]) + " | " + (*this)(locator.parts[1]);
      default:
        return fmt::format("{} {}", name_of(locator.kind), text);
    }
  }

  std::string operator()(std::monostate /*comment*/) const { return ""; }
  std::string operator()(const Fail& fail) const { return "fail " + quote(fail.message); }
  std::string operator()(const ToolCall& call) const {
    return call.name + "(" + joined(call.arguments) + ")";
  }

  std::string operator()(const AiStep& step) const {
    // After `extract`, a bare name would be read as a type.
    const auto* variable = std::get_if<Variable>(&step.instruction.form);
    return fmt::format("{}{} {}", step.outputs_answer ? "output " : "", step.verb,
                       variable != nullptr ? (*this)(Interpolation{{*variable}}) : (*this)(step.instruction));
  }

  std::string operator()(const Act& act) const {
    const browser::Verb* verb = browser::find_verb(act.verb);
    std::string line = act.verb;
    for (size_t index = 0; index < act.operands.size(); ++index) {
      if (act.operands[index].is_null()) continue;
      const bool is_known = verb != nullptr && index < verb->operands.size();
      const std::string_view lead = is_known ? verb->operands[index].lead : "";
      line +=
          fmt::format("{}{} {}", lead.empty() || lead == "," ? "" : " ", lead, (*this)(act.operands[index]));
    }
    if (!act.with.fields.empty()) line += " using " + (*this)(act.with);
    if (act.within) line += " within " + to_string(Value(*act.within));
    return line;
  }

  std::string tight(const LocatorTerm& locator) const {
    const bool is_loose = locator.kind == Locator::Kind::inside || locator.kind == Locator::Kind::either;
    return is_loose ? "(" + (*this)(locator) + ")" : (*this)(locator);
  }

  template <class Item>
  std::string joined(const std::vector<Item>& items) const {
    std::string source;
    for (const Item& item : items) source += (source.empty() ? "" : ", ") + (*this)(item);
    return source;
  }
};

}  // namespace

std::string hag_statements(const Flow& flow, std::string_view indent) {
  std::string source;
  for (const Statement& statement : flow) {
    std::string line = std::visit(HagPrinter(), statement.form);
    if (const std::string comment = comment_text(statement.comment); !comment.empty()) {
      line += (line.empty() ? "# " : "  # ") + comment;
    }
    source += fmt::format("{}{}\n", indent, line);
  }
  return source;
}

Result<std::string> write_hag(const Recording& recording) {
  std::string source;
  if (!recording.description.empty()) source += fmt::format("# {}\n", comment_text(recording.description));
  for (const Input& input : recording.inputs) {
    source += fmt::format("{} {}{}\n", input.is_secret ? "secret" : "param", input.name,
                          input.fallback ? " = " + quote(*input.fallback) : "");
  }
  return source + (source.empty() ? "" : "\n") + hag_statements(recording.flow);
}

}  // namespace hag::codegen
