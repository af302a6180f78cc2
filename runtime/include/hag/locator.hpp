// A description of elements, looked up afresh at each use.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace hag {

// A regular expression, in the syntax that RE2 and JavaScript share. Flags are among "ims".
struct Pattern {
  std::string source;
  std::string flags;

  bool operator==(const Pattern&) const = default;
};

// Text that matches whole, or a pattern that matches anywhere.
using Text = std::variant<std::string, Pattern>;

// Whether `haystack` has the text, or a match of the pattern, anywhere in it.
bool includes(std::string_view haystack, const Text& wanted);

// Immutable, and cheap to copy.
class Locator {
 public:
  // For the runtime's own use, as far as node().
  enum class Kind {
    css,
    xpath,
    text,
    label,
    placeholder,
    alt,
    testid,
    role,
    containing,  // parts[0] containing text
    nth,         // parts[0] nth index
    inside,      // parts[0] in parts[1]
    either,      // parts[0] | parts[1]
    element,     // One element of a live page. If parts[0] found it, it can be found again when rebuilt.
    having,      // parts[0] having parts[1]
    column,
    playwright,  // playwright(parts[0])
    title,
    not_containing,
    not_having,
    being,  // parts[0] being name
    not_being,
  };

  struct Node {
    Kind kind = Kind::css;
    std::string name;          // The role, the state, or the element's reference.
    std::optional<Text> text;  // The selector, text or accessible name, or the element's signature.
    int index = 0;             // From 1, or -1 for the last.
    std::vector<Locator> parts;

    bool operator==(const Node&) const = default;
  };

  explicit Locator(Node node);
  const Node& node() const { return *node_; }

  Locator containing(Text text) const;
  // The innermost matches that have a match of `part` inside.
  Locator having(Locator part) const;
  // `state` is "checked", "selected", "expanded", "pressed", "enabled", "disabled", "focused" or, for a
  // heading or a tree's item, such as "level 2".
  Locator being(std::string state) const;
  // The matches that have the text nowhere in any letter case, no visible `part` inside, or not that state.
  Locator not_containing(Text text) const;
  Locator not_having(Locator part) const;
  Locator not_being(std::string state) const;
  Locator nth(int index) const;
  Locator first() const { return nth(1); }
  Locator last() const { return nth(-1); }
  // Inside any match of `scope`; inside the frame when that is a frame element.
  Locator in(Locator scope) const;
  // This whenever it matches; `fallback` only once the page has settled without it.
  Locator operator|(Locator fallback) const;

  bool operator==(const Locator& other) const;

 private:
  std::shared_ptr<const Node> node_;
};

Locator css(std::string selector);
Locator xpath(std::string path);
Locator text(Text text);
Locator label(Text text);
Locator placeholder(Text text);
Locator alt(Text text);
Locator title(Text text);
Locator testid(Text id);
// The body cells under that heading of a table.
Locator column(Text heading);
Locator role(std::string role, std::optional<Text> name = std::nullopt);

// The locator by Playwright's rules: hidden matches and text count, and a second match is an error.
Locator playwright(Locator locator);

// The locator as a script would write it.
std::string to_string(const Locator& locator);

}  // namespace hag
