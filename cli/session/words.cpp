#include "cli/session/words.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/settings/settings.hpp"
#include "grammar/parse.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

std::string first_of(const std::string& text, char separator) {
  return text.substr(0, text.find(separator));
}

const Flag* flag_spelt(const std::string& spelling, const Verb* verb) {
  static const std::vector<Flag> none;
  for (const auto* flags : {verb != nullptr ? &verb->flags : &none, &common_flags(), &starting_flags()}) {
    for (const Flag& flag : *flags) {
      if (("," + flag.names + ",").find("," + spelling + ",") != std::string::npos) return &flag;
    }
  }
  return nullptr;
}

// "-5", "-" and "- a note" are text.
bool is_flag_word(const std::string& word) {
  const size_t letter = word.starts_with("--") ? 2 : 1;
  return word.starts_with('-') && word.size() > letter &&
         std::isalpha(static_cast<unsigned char>(word[letter])) != 0;
}

// Whether the word after the flag at `at` is its value.
bool takes_next(const Flag& flag, const Words& words, size_t at) {
  if (words[at].find('=') != std::string::npos || at + 1 == words.size()) return false;
  return !flag.value.empty() ||
         (words[at] == "--headless" && (words[at + 1] == "true" || words[at + 1] == "false"));
}

// Flags may come before the verb.
size_t verb_position(const Words& words) {
  size_t at = 0;
  for (; at < words.size() && is_flag_word(words[at]); ++at) {
    const Flag* flag = flag_spelt(first_of(words[at], '='), nullptr);
    if (flag != nullptr && takes_next(*flag, words, at)) ++at;
  }
  return at;
}

const Verb* verb_at(const Words& words, size_t at) {
  for (const std::string& name :
       {words[at] + " " + (at + 1 < words.size() ? words[at + 1] : ""), words[at]}) {
    if (const auto found = std::ranges::find(verbs(), name, &Verb::name); found != verbs().end())
      return &*found;
  }
  return nullptr;
}

std::string usage_of(const Verb& verb) {
  return fmt::format("hag {}{}{}", verb.name, verb.operands.empty() ? "" : " ", verb.operands);
}

std::vector<const Verb*> family_of(const std::string& word) {
  std::vector<const Verb*> family;
  for (const Verb& verb : verbs()) {
    if (first_of(verb.name, ' ') == word) family.push_back(&verb);
  }
  return family;
}

std::vector<std::string> ways_to_write(const std::string& word) {
  std::vector<std::string> hints;
  for (const Verb* verb : family_of(word)) hints.push_back("write: " + usage_of(*verb));
  return hints;
}

std::string flag_lines(const std::vector<Flag>& flags, std::string_view indent) {
  std::string lines;
  for (const Flag& flag : flags)
    lines += fmt::format("{:<34} {}\n", fmt::format("{}{} {}", indent, flag.names, flag.value), flag.help);
  return lines;
}

std::string help_for(const std::string& word) {
  std::string help = "Usage:\n";
  for (const Verb* verb : family_of(word))
    help += fmt::format("  {:<32} {}\n{}", usage_of(*verb), verb->summary, flag_lines(verb->flags, "    "));
  if (help.find("SELECTOR") != std::string::npos) {
    help +=
        "\nA SELECTOR is @e2 from a snapshot, CSS, //xpath, text=Submit, text*=Sub, 'role=link "
        "name=Issues',\n"
        "or a locator such as 'button \"Save\"'.\n";
  }
  help += "\n" + example_section(example_of_verb(word)) + "\n";
  help += "\nOptions:\n" + flag_lines(common_flags(), "  ");
  if (word != "open") return help + "\n`hag open --help` lists the options that start a session.\n";
  return help + "\nOptions that start a session:\n" + flag_lines(starting_flags(), "  ");
}

tl::unexpected<Error> unknown_flag(const std::string& spelling, const Verb& verb) {
  std::vector<std::string> known;
  for (const auto* flags : {&verb.flags, &common_flags(), &starting_flags()}) {
    for (const Flag& flag : *flags) known.push_back(first_of(flag.names, ','));
  }
  std::vector<std::string> hints = did_you_mean(spelling, known);
  if (hints.empty()) hints.emplace_back("text that starts with a dash goes after `--`");
  hints.push_back(fmt::format("see: hag {} --help", first_of(verb.name, ' ')));
  // What is typed may be a password.
  const bool may_be_text = verb.operands.find("TEXT") != std::string::npos && hints[0].starts_with("text");
  return usage_error(may_be_text ? "unknown option" : fmt::format("unknown option `{}`", spelling), hints);
}

Result<Arguments> arguments_in(const Words& words, const Verb& verb) {
  Arguments arguments;
  bool flags_are_over = false;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    if (word == "--" && !std::exchange(flags_are_over, true)) continue;
    if (flags_are_over || !is_flag_word(word)) {
      arguments.positional.push_back(word);
      continue;
    }
    const std::string spelling = first_of(word, '=');
    const Flag* flag = flag_spelt(spelling, &verb);
    if (flag == nullptr) return unknown_flag(spelling, verb);
    std::string value = "true";
    if (takes_next(*flag, words, at)) {
      value = words[++at];
    } else if (spelling != word) {
      value = word.substr(spelling.size() + 1);
    } else if (!flag->value.empty()) {
      return usage_error(fmt::format("{} needs a {}", spelling, flag->value));
    }
    arguments.flags[first_of(flag->names, ',')].push_back(std::move(value));
  }
  return arguments;
}

Result<void> fit_operands(Words& given, const Verb& verb) {
  const Words slots = split_at(verb.operands, ' ');
  const auto least = static_cast<size_t>(
      std::ranges::count_if(slots, [](const std::string& slot) { return !slot.starts_with('['); }));
  // Without quotes around them, role=link and name="Issues" arrive as two words.
  for (size_t at = 0; at + 1 < given.size() && given.size() > least; ++at) {
    const std::string& next = given[at + 1];
    if (!given[at].starts_with("role=") || !(next.starts_with("name=") || next.starts_with("name*=")))
      continue;
    given[at] += " " + next;
    given.erase(given.begin() + static_cast<std::ptrdiff_t>(at) + 1);
  }
  if (given.size() >= least && (given.size() <= slots.size() || verb.operands.ends_with("..."))) return {};
  std::vector<std::string> hints = ways_to_write(first_of(verb.name, ' '));
  if (given.size() < least)
    return usage_error(fmt::format("`hag {}` needs {}", verb.name, verb.operands), hints);
  if (!slots.empty()) hints.emplace_back("put a selector or a text that has spaces in single quotes");
  return usage_error(fmt::format("`hag {}` has too many operands", verb.name), hints);
}

bool has_flag_word(const Words& words, std::string_view spelling) {
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, spelling) != end;
}

}  // namespace

Words split_at(std::string_view text, char separator) {
  Words pieces;
  for (size_t start = 0, end = 0; start < text.size(); start = end + 1) {
    end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(text.substr(start, end - start));
  }
  return pieces;
}

const std::vector<Flag>& common_flags() {
  static const std::vector<Flag> flags = {
      {"--session", "NAME", "Which session (default: HAG_SESSION, or `default`)"},
      {"--json", "", "Print the result or the error as one JSON object"},
      {"--timeout", "DURATION", "The time limit of this verb; a bare number is milliseconds"},
      {"--quiet,-q", "", "Show only results and errors"},
      {"--help,-h", "", "Show this"},
  };
  return flags;
}

const std::vector<Flag>& starting_flags() {
  static const std::vector<Flag> flags = [] {
    std::vector<Flag> all = settings_flags();
    std::erase_if(all, [](const Flag& flag) {
      return std::ranges::count(common_flags(), flag.names, &Flag::names) > 0;
    });
    all.push_back(
        {"--idle-timeout", "DURATION", "End the session after this long without a verb (default 60m)"});
    return all;
  }();
  return flags;
}

bool is_for_a_verb(const Words& words) {
  const size_t at = verb_position(words);
  if (at >= words.size() || family_of(words[at]).empty()) return false;
  if (verb_at(words, at) != nullptr) return true;
  // A command may share its word with verbs.
  const std::vector<Command> others = commands();
  return std::ranges::find(others, words[at], &Command::name) == others.end();
}

Result<Line> read_line(const Words& words) {
  const size_t at = verb_position(words);
  if (at >= words.size() || family_of(words[at]).empty()) return usage_error("there is no such verb");
  if (has_flag_word(words, "--help") || has_flag_word(words, "-h")) return Line{.help = help_for(words[at])};
  const Verb* verb = verb_at(words, at);
  if (verb == nullptr)
    return usage_error(fmt::format("`hag {}` needs one of its own words next", words[at]),
                       ways_to_write(words[at]));

  Words rest = words;
  const auto name = rest.begin() + static_cast<std::ptrdiff_t>(at);
  rest.erase(name, name + std::ssize(split_at(verb->name, ' ')));
  Arguments arguments = HAG_TRY(arguments_in(rest, *verb));
  HAG_TRY(fit_operands(arguments.positional, *verb));
  if (const std::string session = session_named_in(words); !is_session_name(session)) {
    return usage_error(quote(session) + " cannot name a session",
                       {"use up to 64 letters, digits, dots, dashes and underscores"});
  }
  return Line{verb, std::move(arguments)};
}

bool asks_for_json(const Words& words) {
  return has_flag_word(words, "--json");
}

bool is_starting_flag(const std::string& name) {
  return std::ranges::any_of(starting_flags(),
                             [&](const Flag& flag) { return first_of(flag.names, ',') == name; });
}

std::optional<Duration> duration_in(const std::string& word) {
  const bool is_bare = word.find_first_not_of("0123456789") == std::string::npos;
  return grammar::parse_duration(is_bare ? word + "ms" : word);
}

Result<std::optional<Duration>> duration_flag(const Arguments& arguments, const std::string& flag) {
  const std::optional<std::string> word = arguments.last(flag);
  if (!word) return std::nullopt;
  if (const auto duration = duration_in(*word); duration && *duration > Duration::zero()) return duration;
  return usage_error(fmt::format("{} needs a duration, not {}", flag, quote(*word)),
                     {"write it as 500 for milliseconds, or as 5s or 1m"});
}

std::vector<std::string> verb_words() {
  std::vector<std::string> words;
  for (const Verb& verb : verbs()) {
    const std::string word = first_of(verb.name, ' ');
    if (std::ranges::find(words, word) == words.end()) words.push_back(word);
  }
  return words;
}

std::string verb_overview() {
  constexpr size_t width = 96;
  std::string overview =
      "Verbs, which drive a browser that stays open between them (see `hag VERB --help`):\n ";
  for (const std::string& word : verb_words()) {
    if (overview.size() - overview.rfind('\n') + word.size() > width) overview += "\n ";
    overview += " " + word;
  }
  return overview;
}

}  // namespace hag::cli::shell
