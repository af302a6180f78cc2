#include "cli/mcp/reply.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "grammar/diagnostic.hpp"
#include "interpreter/report/model.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::mcp_server {
namespace {

constexpr size_t longest_line = 8000;

std::string with_line_breaks_as(std::string_view text, const char* replacement) {
  static const RE2 line_break(R"(\r?\n|[\r\x{85}\x{2028}\x{2029}])");
  std::string shown = grammar::printable(text);
  RE2::GlobalReplace(&shown, line_break, replacement);
  return shown;
}

}  // namespace

std::string labelled(std::string_view label, std::string_view text) {
  return fmt::format("{} {}\n", label, report::shortened(with_line_breaks_as(text, " "), longest_line));
}

std::string error_lines(std::string_view label, std::string_view message,
                        const std::vector<std::string>& hints) {
  std::string lines = labelled(label, message);
  for (const std::string& hint : hints) lines += labelled(" hint:", hint);
  return lines;
}

std::string set_off(std::string_view text) {
  return "| " + with_line_breaks_as(trimmed(text), "\n| ") + "\n";
}

}  // namespace hag::cli::mcp_server
