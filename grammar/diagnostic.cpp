#include "grammar/diagnostic.hpp"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>

#include "grammar/characters.hpp"
#include "grammar/warning.hpp"

namespace hag::grammar {
namespace {

// Of a long line, only this many bytes are shown before the place, and from it on.
constexpr std::uint32_t shown_before = 100;
constexpr std::uint32_t shown_after = 140;

bool commands_terminal(char32_t code) {
  const bool reorders_text = (code >= 0x202a && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
  return (code < 0x20 && code != '\n' && code != '\t') || (code >= 0x7f && code < 0xa0) || reorders_text;
}

std::string replace_each(std::string_view text, char wanted, std::string_view replacement) {
  std::string replaced;
  for (const char& c : text) replaced += c == wanted ? replacement : std::string_view(&c, 1);
  return replaced;
}

size_t display_width(std::string_view text) {
  size_t width = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    width += static_cast<size_t>(utf8proc_charwidth(static_cast<utf8proc_int32_t>(next.code)));
    text.remove_prefix(next.size);
  }
  return width;
}

struct Excerpt {
  std::string before;
  std::string marked;
  std::string after;
};

Excerpt excerpt(const Source& source, Span line, Span span) {
  const auto whole_character = [&](std::uint32_t at) {
    while (at < line.end && (static_cast<unsigned char>(source.text()[at]) & 0xc0) == 0x80) ++at;
    return at;
  };
  const auto shown = [&](Span part) { return replace_each(printable(source.slice(part)), '\t', "    "); };
  const std::uint32_t begin = std::clamp(span.begin, line.begin, line.end);
  const std::uint32_t from =
      begin - line.begin > shown_before ? whole_character(begin - shown_before) : line.begin;
  const std::uint32_t to = whole_character(std::min(line.end, begin + shown_after));
  const std::uint32_t end = std::clamp(span.end, begin, to);
  return {(from > line.begin ? "…" : "") + shown({from, begin}), shown({begin, end}),
          shown({end, to}) + (to < line.end ? "…" : "")};
}

// With no `accent`, there is no colour at all.
std::string render_as(const std::string& label, std::string_view accent, const Diagnostic& diagnostic,
                      bool shows_line) {
  const auto paint = [&](std::string_view style, const std::string& text) {
    return accent.empty() ? text : fmt::format("\x1b[{}m{}\x1b[0m", style, text);
  };
  // Later lines are indented, so that text from a page cannot pass for a line of the log.
  const auto indented = [](std::string_view text) {
    return replace_each(printable(text), '\n', "\n       ");
  };

  std::string text = fmt::format("{} {}\n", paint(accent, label), paint("1", indented(diagnostic.message)));
  std::string margin = " ";
  if (const Source* source = diagnostic.source.get()) {
    const auto [line, column] = source->position(diagnostic.span.begin);
    const std::string number = fmt::format("{:>2}", line);
    margin.assign(number.size(), ' ');
    text +=
        fmt::format("{}{} {}:{}:{}\n", margin, paint("34", "-->"), printable(source->name()), line, column);
    if (shows_line) {
      const auto [before, marked, after] = excerpt(*source, source->line(line), diagnostic.span);
      const std::string bar = paint("34", "|");
      text += fmt::format("{} {}\n", margin, bar);
      text += fmt::format("{} {} {}{}{}\n", paint("34", number), bar, before, marked, after);
      text += fmt::format("{} {} {}{}\n", margin, bar, std::string(display_width(before), ' '),
                          paint(accent, std::string(std::max<size_t>(1, display_width(marked)), '^')));
    }
  }
  for (const std::string& hint : diagnostic.hints) {
    text += fmt::format("{} {} {}\n", margin, paint("34", "="), indented(hint));
  }
  return text;
}

}  // namespace

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (!next.is_valid) {
      shown += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if (commands_terminal(next.code)) {
      shown += fmt::format("\\u{{{:x}}}", static_cast<std::uint32_t>(next.code));
    } else {
      shown += text.substr(0, next.size);
    }
    text.remove_prefix(next.size);
  }
  return shown;
}

std::string render(const Diagnostic& diagnostic, bool colour) {
  return render_as("error:", colour ? "1;31" : "", diagnostic, true);
}

std::string render(const Warning& warning, bool colour) {
  return render_as(fmt::format("warning[{}]:", warning.name), colour ? "1;33" : "", warning,
                   warning.shows_line);
}

}  // namespace hag::grammar
