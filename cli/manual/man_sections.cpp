// The sections of the man page that list commands, verbs and flags, in roff.
#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/manual.hpp"
#include "cli/session/words.hpp"
#include "cli/settings/settings.hpp"

namespace hag::cli::manual {
namespace {

// Dashes and quotes stay plain ones, so that they can be searched for and copied.
std::string roff(std::string_view text) {
  static const std::map<char, std::string_view> escapes = {
      {'\\', R"(\e)"}, {'-', R"(\-)"}, {'\'', R"(\(aq)"}, {'`', R"(\(ga)"}, {'"', R"(\(dq)"}};
  std::string escaped = R"(\&)";
  for (const char& c : text) escaped += escapes.contains(c) ? escapes.at(c) : std::string_view(&c, 1);
  return escaped;
}

std::string man_item(const std::string& literal, const std::string& variable, const std::string& help) {
  return fmt::format(".TP\n\\fB{}\\fR{}\\fI{}\\fR\n{}\n", roff(literal),
                     literal.empty() || variable.empty() ? "" : " ", roff(variable), roff(help));
}

std::string man_flags(const std::vector<Flag>& flags) {
  std::string text;
  for (const Flag& flag : flags)
    text +=
        man_item(fmt::format("{}", fmt::join(shell::split_at(flag.names, ','), ", ")), flag.value, flag.help);
  return text;
}

std::string man_example(const Example& example) {
  std::string text = ".PP\n.RS\n.EX\n";
  for (const std::string& line : shell::split_at(example.lines, '\n')) text += roff(line) + "\n";
  return text + ".EE\n.RE\n";
}

std::vector<Flag> all_but(std::vector<Flag> flags, const std::vector<Flag>& others) {
  std::erase_if(flags,
                [&](const Flag& flag) { return std::ranges::count(others, flag.names, &Flag::names) > 0; });
  return flags;
}

std::string man_command(const Command& command) {
  const Positional& operand = command.positional;
  std::string operands = operand.name + (operand.repeats ? "..." : "");
  if (!operand.required && !operands.empty()) operands = "[" + operands + "]";
  const bool has_settings = all_but(settings_flags(), command.flags).empty();

  std::string text =
      fmt::format(".SS hag {} {}\n{}.{}\n", command.name, roff(operands), roff(command.summary),
                  has_settings ? " It also takes the flags under SETTINGS." : "");
  text += man_example(command.example);
  if (!operand.name.empty()) text += man_item("", operand.name, operand.help);
  return text + man_flags(has_settings ? all_but(command.flags, settings_flags()) : command.flags);
}

}  // namespace

std::string man_sections() {
  std::string text = ".SH COMMANDS\n";
  for (const Command& command : commands()) text += man_command(command);

  text += ".SH VERBS\nThese drive a browser that stays open between them.\n";
  for (const shell::Verb& verb : shell::verbs()) {
    text += man_item("hag " + verb.name, verb.operands, verb.summary);
    if (!verb.flags.empty()) text += ".RS\n" + man_flags(verb.flags) + ".RE\n";
  }
  text += ".PP\nEach takes these flags:\n" + man_flags(shell::common_flags());
  text += ".PP\nThe verb that starts a session also takes those under SETTINGS, and:\n" +
          man_flags(all_but(shell::starting_flags(), settings_flags()));
  return text + ".SH SETTINGS\n" + man_flags(settings_flags());
}

}  // namespace hag::cli::manual
