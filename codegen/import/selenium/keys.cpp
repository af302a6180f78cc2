#include "codegen/import/selenium/keys.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "codegen/import/fields.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/browser/input/keyboard.hpp"
#include "runtime/core/text.hpp"

namespace hag::codegen::selenium {
namespace {

using namespace ir;

Result<std::string> key_for(const std::string& constant) {
  static const RE2 digit(R"(^(?:numpad|n)(\d)$)");
  static const std::map<std::string, std::string> others = {
      {"bksp", "Backspace"},  {"pgup", "PageUp"},
      {"pgdn", "PageDown"},   {"ins", "Insert"},
      {"semicolon", ";"},     {"equals", "="},
      {"multiply", "*"},      {"mul", "*"},
      {"add", "+"},           {"plus", "+"},
      {"numplus", "+"},       {"separator", ","},
      {"sep", ","},           {"subtract", "-"},
      {"numminus", "-"},      {"decimal", "."},
      {"numperiod", "."},     {"divide", "/"},
      {"div", "/"},           {"numdivision", "/"},
      {"leftshift", "Shift"}, {"leftcontrol", "Control"},
      {"leftalt", "Alt"}};
  std::string name = folded(constant);
  RE2::Replace(&name, digit, R"(\1)");
  const auto other = others.find(name);
  const Result<browser::Key> key = browser::key_named(other != others.end() ? other->second : name);
  if (!key) return failure(fmt::format("the key KEY_{} has no equivalent", constant));
  return key->name;
}

}  // namespace

// A modifier stays down until it comes again, until KEY_NULL, or to the end.
Result<std::vector<Act>> key_steps(const std::string& sequence, Variables& variables) {
  static const RE2 next_key(R"((?s)(.*?)\$\{KEY_(\w+)\})");
  std::vector<Act> steps;
  std::vector<std::string> held;
  const auto press = [&](std::string_view key) {
    std::string chord;
    for (const std::string& modifier : held) chord += modifier + "+";
    steps.push_back({"press", {literal(chord.append(key == " " ? "Space" : key))}});
  };
  const auto type = [&](const std::string& written) {
    Term text = variables.text(written);
    if (written.empty()) return;
    if (!held.empty() && text.as<Value>() != nullptr) {
      for (const std::string_view character : code_points(text_in(text))) press(character);
      return;
    }
    for (const std::string& modifier : held) steps.push_back({"key down", {literal(modifier)}});
    steps.push_back({"type", {std::move(text)}});
    for (const std::string& modifier : held) steps.push_back({"key up", {literal(modifier)}});
  };

  re2::StringPiece rest(sequence);
  for (std::string text, constant; RE2::Consume(&rest, next_key, &text, &constant);) {
    type(text);
    if (constant == "NULL") {
      held.clear();
      continue;
    }
    const std::string key = HAG_TRY(key_for(constant));
    if (key != "Shift" && key != "Control" && key != "Alt" && key != "Meta") {
      press(key);
    } else if (std::erase(held, key) == 0) {
      held.push_back(key);
    }
  }
  type(std::string(rest));
  return steps;
}

}  // namespace hag::codegen::selenium
