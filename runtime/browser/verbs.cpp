#include "runtime/browser/verbs.hpp"

#include <algorithm>

namespace hag::browser {
namespace {

std::vector<Verb> define_verbs() {
  using enum Accepts;
  const Operand target{"target", locator};
  const Operand path{"path", text};
  const Operand key{"key", text};
  const Operand panel{"target", locator, "in", true};
  const Option position{"position", point};
  const Option modifiers{"modifiers", texts};
  const Option delay{"delay", duration};
  const Option button{"button", text};
  return {
      {"open", {{"url", text}}, {}, nullptr, true},
      {"back", {}, {}, nullptr, true},
      {"forward", {}, {}, nullptr, true},
      {"reload", {}, {}, nullptr, true},
      {"viewport", {{"width", number}, {"height", number, ","}}, {}, nullptr},
      {"click", {target}, {position, modifiers, button, delay}, nullptr},
      {"doubleclick", {target}, {position, modifiers}, nullptr},
      {"rightclick", {target}, {position, modifiers}, nullptr},
      {"click at", {{"x", number}, {"y", number, ","}}, {modifiers, button}, nullptr},
      {"hover", {target}, {position, modifiers}, nullptr},
      {"drag", {target, {"destination", locator, "to"}}, {position, {"to_position", point}}, nullptr},
      {"mouse down", {target}, {position, button}, nullptr},
      {"mouse up", {target}, {position, button}, nullptr},
      {"mouse move", {target}, {position}, nullptr},
      {"fill", {target, {"text", typed_text, "with"}}, {}, nullptr},
      {"type", {{"text", typed_text}, {"target", locator, "into", true}}, {delay}, nullptr},
      {"press", {key, {"target", locator, "on", true}}, {}, nullptr},
      {"key down", {key}, {}, nullptr},
      {"key up", {key}, {}, nullptr},
      {"focus", {target}, {}, nullptr},
      {"select", {{"choice", choices}, {"target", locator, "from"}}, {}, nullptr},
      {"check", {target}, {}, nullptr},
      {"uncheck", {target}, {}, nullptr},
      {"upload", {{"files", texts}, {"target", locator, "into"}}, {}, nullptr},
      {"scroll to", {target}, {}, nullptr},
      {"scroll down", {panel}, {}, nullptr},
      {"scroll up", {panel}, {}, nullptr},
      {"scroll top", {panel}, {{"percent", number}}, nullptr},
      {"scroll bottom", {panel}, {}, nullptr},
      {"wait", {{"duration", duration}}, {}, nullptr},
      {"new tab", {{"url", text, "", true}}, {}, nullptr, true},
      {"switch tab", {{"tab", tab}}, {}, nullptr},
      {"close tab", {}, {}, nullptr},
      {"dialog accept", {{"text", typed_text, "", true}}, {}, nullptr},
      {"dialog dismiss", {}, {}, nullptr},
      {"screenshot", {path, {"target", locator, "of", true}}, {{"full_page", boolean}}, nullptr},
      {"pdf", {path}, {{"landscape", boolean}}, nullptr, true},
      {"save session", {path}, {}, nullptr},
      {"load session", {path}, {}, nullptr},
  };
}

}  // namespace

std::span<const Verb> verbs() {
  static const std::vector<Verb> table = define_verbs();
  return table;
}

const Verb* find_verb(std::string_view name) {
  const auto found = std::ranges::find(verbs(), name, &Verb::name);
  return found != verbs().end() ? &*found : nullptr;
}

}  // namespace hag::browser
