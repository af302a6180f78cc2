// The command line as one table, which the completion script of each shell reads.
//
// A row has four fields, with tabs between them:
//   owner  `hag`, or the first word after it
//   word   a word that may follow the owner, one spelling of a flag, or `*` for the operands
//   takes  what follows a flag, or what the operands are: `-` for nothing, `file`, `folder`, `text`, or `a|b`
//   help
#include <fmt/format.h>

#include <cctype>

#include "cli/manual/manual.hpp"
#include "cli/session/words.hpp"

namespace hag::cli::manual {
namespace {

// `name` is what help calls the value, such as FILE.
std::string kind_named(const std::string& name) {
  const auto has = [&](std::string_view part) { return name.find(part) != std::string::npos; };
  if (name.empty()) return "-";
  if (has("FILE") || has("PATH") || has("RECORDING")) return "file";
  if (has("DIR") || has("FOLDER")) return "folder";
  return has("|") && std::islower(static_cast<unsigned char>(name[0])) != 0 ? name : "text";
}

class Rows {
 public:
  // The first row for a word stands.
  void add(const std::string& owner, const std::string& word, const std::string& takes,
           const std::string& help) {
    const std::string start = fmt::format("\n{}\t{}\t", owner, word);
    if (text_.find(start) == std::string::npos) text_ += fmt::format("{}{}\t{}", start, takes, help);
  }

  void add(const std::string& owner, const std::vector<Flag>& flags) {
    for (const Flag& flag : flags) {
      for (const std::string& spelling : shell::split_at(flag.names, ','))
        add(owner, spelling, kind_named(flag.value), flag.help);
    }
  }

  std::string text() const { return text_.substr(1); }

 private:
  std::string text_;
};

}  // namespace

std::string completion_table() {
  const Flag help = {"--help,-h", "", "Show help and an example"};
  Rows rows;
  rows.add("hag", {help, {"--version", "", "Show the version"}});
  for (const Command& command : commands()) {
    const Positional& operand = command.positional;
    rows.add("hag", command.name, "-", command.summary);
    for (const std::string& word : operand.words) rows.add(command.name, word, "-", "");
    // After one of a few words come the files that it is about.
    rows.add(command.name, "*", operand.words.empty() ? kind_named(operand.name) : "file", "");
    rows.add(command.name, command.flags);
    rows.add(command.name, {help});
  }
  for (const shell::Verb& verb : shell::verbs()) {
    const shell::Words words = shell::split_at(verb.name, ' ');
    const std::string& first = words.front();
    rows.add("hag", first, "-", verb.summary);
    if (words.size() > 1) rows.add(first, words[1], "-", verb.summary);
    if (kind_named(verb.operands) == "file") rows.add(first, "*", "file", "");
    rows.add(first, verb.flags);
    rows.add(first, shell::common_flags());
  }
  rows.add("open", shell::starting_flags());
  return rows.text();
}

}  // namespace hag::cli::manual
