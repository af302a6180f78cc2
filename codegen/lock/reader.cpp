// Reads the text of a lock file.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "codegen/lock/lock.hpp"
#include "grammar/parse.hpp"
#include "runtime/core/json.hpp"

namespace hag::codegen {
namespace {

template <class T>
using Parsed = tl::expected<T, grammar::Diagnostic>;

std::string_view without_blanks(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

std::optional<int> count_in(std::string_view text) {
  int count = 0;
  const char* end = text.data() + text.size();
  if (std::from_chars(text.data(), end, count).ptr != end || count < 1) return std::nullopt;
  return count;
}

class LockReader {
 public:
  explicit LockReader(std::shared_ptr<const grammar::Source> source)
      : source_(std::move(source)),
        last_(source_->position(static_cast<std::uint32_t>(source_->text().size())).line) {}

  Parsed<LockEntries> read() {
    for (int number = 1; number <= last_; ++number) {
      if (line(number).starts_with("<<<<<<<") || line(number).starts_with(">>>>>>>")) {
        return wrong(number, "this lock file has a merge conflict",
                     "resolve it; either side of an entry will do, since a stale one is repaired");
      }
    }
    int number = next_heading(1);
    if (number > last_ && std::ranges::all_of(source_->text(), [](char c) { return c == '\n' || c == '\r'; }))
      return LockEntries();
    HAG_TRY(read_version(std::min(number, last_)));
    for (int stray = number + 1; stray < next_heading(number + 1); ++stray) {
      if (!is_blank(stray)) return wrong(stray, "this line belongs to no entry");
    }
    LockEntries entries;
    for (number = next_heading(number + 1); number <= last_;) {
      const int end = next_heading(number + 1);
      auto [key, entry] = HAG_TRY(read_entry(number, end));
      if (!entries.emplace(std::move(key), std::move(entry)).second)
        return wrong(number, "this step has two entries", "delete one of them");
      number = end;
    }
    return entries;
  }

 private:
  std::string_view line(int number) const { return source_->slice(source_->line(number)); }

  bool is_blank(int number) const {
    const std::string_view text = without_blanks(line(number));
    return text.empty() || text.starts_with('#');
  }

  int next_heading(int number) const {
    while (number <= last_ && (is_blank(number) || line(number).find_first_of(" \t") == 0)) ++number;
    return number;
  }

  tl::unexpected<grammar::Diagnostic> wrong(
      int number, std::string message,
      std::string hint = "restore the lock file, or delete it to start afresh") const {
    return tl::unexpected(
        grammar::Diagnostic{std::move(message), source_, source_->line(number), {std::move(hint)}});
  }

  Parsed<void> read_version(int number) const {
    constexpr std::string_view lead = "version ";
    const std::string_view text = without_blanks(line(number));
    const auto version = text.starts_with(lead) ? count_in(text.substr(lead.size())) : std::nullopt;
    if (!version) return wrong(number, "a lock file must start with its version");
    if (*version <= lock_version) return {};
    return wrong(
        number, fmt::format("this lock file has version {}, which is newer than this hag can read", *version),
        "upgrade hag");
  }

  Parsed<Value> read_data(int number, std::string_view text, Value::Type wanted) const {
    const Result<Value> value = parse_value(text);
    if (value && (value->is(wanted) || value->is_null())) return *value;
    return wrong(number,
                 wanted == Value::Type::object ? "expected a JSON object" : "expected text in quotes");
  }

  Parsed<void> read_note(int number, std::string_view name, std::string_view rest, LockKey& key,
                         LockEntry& entry) const {
    const std::map<std::string_view, std::string*> texts = {
        {"@in", &key.owner}, {"@type", &key.type}, {"@from", &key.caller}, {"@now", &entry.replacement}};
    const std::map<std::string_view, bool*> flags = {
        {"@computed", &key.is_computed}, {"@repeats", &entry.repeats}, {"@recorded", &entry.is_recorded}};
    if (texts.contains(name) && !rest.empty()) {
      *texts.at(name) = rest;
    } else if (flags.contains(name) && rest.empty()) {
      *flags.at(name) = true;
    } else if (const auto count = count_in(rest); count && (name == "@rank" || name == "@visit")) {
      (name == "@rank" ? key.rank : key.visit) = *count;
    } else if (name == "@only") {
      key.values = lock_json(HAG_TRY(read_data(number, rest, Value::Type::object)));
    } else if (name == "@or" && !rest.empty()) {
      entry.fallbacks.emplace_back(rest);
    } else if (name == "@said") {
      entry.sentence = HAG_TRY(read_data(number, rest, Value::Type::text)).text_or_empty();
    } else if (name == "@needs-model") {
      entry.needs_model = HAG_TRY(read_data(number, rest, Value::Type::text)).text_or_empty();
    } else if (name == "@element" && !key.is_ai_step()) {
      entry.fingerprint = HAG_TRY(read_data(number, rest, Value::Type::object));
    } else {
      return wrong(number, "this line of the lock file cannot be read");
    }
    return {};
  }

  Parsed<std::pair<LockKey, LockEntry>> read_entry(int heading, int end) const {
    LockKey key{.step = std::string(without_blanks(line(heading)))};
    LockEntry entry;
    std::string code;  // With a line for each of the entry's, so that their numbers follow.
    std::map<int, Value> fingerprints;
    bool has_code = false;
    for (int number = heading + 1; number < end; ++number, code += '\n') {
      const std::string_view text = without_blanks(line(number));
      const std::string_view name = text.substr(0, text.find(' '));
      const std::string_view rest = without_blanks(text.substr(name.size()));
      if (!text.starts_with('@')) {
        code += line(number).substr(line(number).starts_with("  ") ? 2 : 0);
        has_code = has_code || !is_blank(number);
      } else if (name == "@element" && has_code) {
        fingerprints[number] = HAG_TRY(read_data(number, rest, Value::Type::object));
      } else {
        HAG_TRY(read_note(number, name, rest, key, entry));
      }
    }
    if (!key.is_ai_step() && (has_code || (entry.fingerprint.is_null() && !entry.is_recorded)))
      return wrong(heading, "this is the entry of neither an AI step nor a locator");
    if (has_code) entry.body = HAG_TRY(read_body(heading, std::move(code), fingerprints));
    return std::pair(std::move(key), std::move(entry));
  }

  Parsed<std::vector<LockLine>> read_body(int heading, std::string code,
                                          const std::map<int, Value>& fingerprints) const {
    const auto source = std::make_shared<const grammar::Source>(source_->name(), std::move(code));
    const auto number_of = [&](grammar::Span span) {
      return std::min(last_, heading + source->position(span.begin).line);
    };
    const auto script = grammar::parse(source);
    if (!script) return wrong(number_of(script.error().span), script.error().message);
    std::vector<LockLine> body;
    body.reserve(script->statements.size());
    for (const grammar::Statement& statement : script->statements)
      body.push_back({std::string(source->slice(statement.span)), {}, number_of(statement.span)});
    for (const auto& [number, fingerprint] : fingerprints)
      std::prev(std::ranges::upper_bound(body, number, {}, &LockLine::number))
          ->fingerprints.push_back(fingerprint);
    return body;
  }

  std::shared_ptr<const grammar::Source> source_;
  int last_;  // The number of the last line.
};

}  // namespace

Parsed<LockEntries> parse_lock(const std::shared_ptr<const grammar::Source>& source) {
  return LockReader(source).read();
}

}  // namespace hag::codegen
