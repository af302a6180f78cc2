// Reads the text of a lock file.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "codegen/lock/lock.hpp"
#include "codegen/lock/migration.hpp"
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

  Parsed<LockFile> read() {
    for (int number = 1; number <= last_; ++number) {
      if (line(number).starts_with("<<<<<<<") || line(number).starts_with(">>>>>>>")) {
        return wrong(number, "this lock file has a merge conflict",
                     "resolve it; either side of an entry will do, since a stale one is repaired");
      }
    }
    int number = next_heading(1);
    if (number > last_ && std::ranges::all_of(source_->text(), [](char c) { return c == '\n' || c == '\r'; }))
      return LockFile{source_};
    const int version = HAG_TRY(read_version(std::min(number, last_)));
    for (int stray = number + 1; stray < next_heading(number + 1); ++stray) {
      if (!is_blank(stray)) return wrong(stray, "this line belongs to no entry");
    }
    LockFile file{.source = source_, .head = comments_in(1, number)};
    int end = number + 1;
    for (number = next_heading(end); number <= last_; number = next_heading(end)) {
      std::vector<std::string> above = comments_in(end, number);
      end = end_of_entry(number);
      auto [key, entry] = HAG_TRY(read_entry(number, end));
      entry.comments.insert(entry.comments.begin(), above.begin(), above.end());
      if (version == 1) migrate_from_version_1(key, entry);
      if (!file.entries.emplace(std::move(key), std::move(entry)).second)
        return wrong(number, "this step has two entries", "delete one of them");
    }
    file.tail = comments_in(end, last_ + 1);
    return file;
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

  // Past its last indented line. Comments at the margin after that belong to what follows.
  int end_of_entry(int heading) const {
    int end = next_heading(heading + 1);
    while (end - 1 > heading && (without_blanks(line(end - 1)).empty() || line(end - 1).starts_with('#')))
      --end;
    return end;
  }

  std::vector<std::string> comments_in(int first, int end) const {
    std::vector<std::string> comments;
    for (int number = first; number < end; ++number) {
      if (const auto text = without_blanks(line(number)); text.starts_with('#')) comments.emplace_back(text);
    }
    return comments;
  }

  tl::unexpected<grammar::Diagnostic> wrong(
      int number, std::string message,
      std::string hint = "restore the lock file, or delete it to start afresh") const {
    return tl::unexpected(
        grammar::Diagnostic{std::move(message), source_, source_->line(number), {std::move(hint)}});
  }

  Parsed<int> read_version(int number) const {
    constexpr std::string_view lead = "version ";
    const std::string_view text = without_blanks(line(number));
    const auto version = text.starts_with(lead) ? count_in(text.substr(lead.size())) : std::nullopt;
    if (!version) return wrong(number, "a lock file must start with its version");
    if (*version <= lock_version) return *version;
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
    const std::map<std::string_view, bool*> flags = {{"@computed", &key.is_computed},
                                                     {"@repeats", &entry.repeats},
                                                     {"@recorded", &entry.is_recorded},
                                                     {"@unconfirmed", &entry.is_unconfirmed}};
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
    } else if (std::ranges::count(claim_kinds, name.substr(1)) > 0) {
      const Value text = HAG_TRY(read_data(number, rest, Value::Type::text));
      entry.claims.push_back({std::string(name.substr(1)), text.text_or_empty()});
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
    std::optional<size_t> last_code;  // In the body.
    for (int number = heading + 1; number < end; ++number) {
      const std::string_view text = without_blanks(line(number));
      const std::string_view name = text.substr(0, text.find(' '));
      const std::string_view rest = without_blanks(text.substr(name.size()));
      if (name == "@element" && last_code) {
        entry.body[*last_code].fingerprints.push_back(HAG_TRY(read_data(number, rest, Value::Type::object)));
      } else if (text.starts_with('@')) {
        HAG_TRY(read_note(number, name, rest, key, entry));
      } else if (!text.empty() || !entry.body.empty()) {
        if (!is_blank(number)) last_code = entry.body.size();
        const std::string_view code = line(number).substr(line(number).starts_with("  ") ? 2 : 0);
        entry.body.push_back({std::string(text.empty() ? text : code), {}, number});
      }
    }
    while (!entry.body.empty() && entry.body.back().text.empty()) entry.body.pop_back();
    if (key.is_ai_step()) return std::pair(std::move(key), std::move(entry));
    if (last_code || (entry.fingerprint.is_null() && !entry.is_recorded))
      return wrong(heading, "this is the entry of neither an AI step nor a locator");
    entry.body.clear();
    entry.comments = comments_in(heading + 1, end);
    return std::pair(std::move(key), std::move(entry));
  }

  std::shared_ptr<const grammar::Source> source_;
  int last_;  // The number of the last line.
};

}  // namespace

Parsed<LockFile> parse_lock(const std::shared_ptr<const grammar::Source>& source) {
  return LockReader(source).read();
}

}  // namespace hag::codegen
