#include "stdlib/functions/appending.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <thread>

#include "grammar/characters.hpp"
#include "grammar/source.hpp"
#include "runtime/core/deadline.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"
#include "stdlib/functions/csv.hpp"

namespace hag::stdlib {
namespace {

using RowFormat = NewRows::Format;

constexpr size_t sampled_start_bytes = 65536;
constexpr size_t most_files_remembered = 256;
constexpr std::chrono::seconds longest_wait_for_file{10};

// What a file's further rows must go by.
struct FileEnd {
  CsvLayout layout;  // JSON Lines has only its `line_end`.
  bool lacks_line_end = false;
};

bool is_utf8_text(std::string_view text) {
  while (!text.empty()) {
    const grammar::Character next = grammar::first_character(text);
    if (!next.is_valid || next.code == 0) return false;
    text.remove_prefix(next.size);
  }
  return true;
}

struct FileSample {
  std::string start;      // Whole lines.
  std::string last_line;  // The last that is not blank.
  bool lacks_line_end = false;
  bool has_odd_quotes = false;
};

// A line at a time, so that a file of any size will do.
Result<FileSample> sample_of(const std::filesystem::path& path) {
  std::ifstream in(in_working_folder(path), std::ios::binary);
  FileSample sample;
  size_t number = 0;
  for (std::string line; std::getline(in, line);) {
    if (++number == 1 && line.starts_with(grammar::byte_order_mark))
      line.erase(0, grammar::byte_order_mark.size());
    if (!is_utf8_text(line))
      return failure(fmt::format("it is not UTF-8 text (see line {})", number), {"save it as UTF-8"});
    if (sample.start.size() < sampled_start_bytes) sample.start.append(line).append(in.eof() ? "" : "\n");
    sample.lacks_line_end = in.eof() && !line.empty() && !line.ends_with('\r');
    sample.has_odd_quotes = sample.has_odd_quotes != (std::ranges::count(line, '"') % 2 == 1);
    if (!trimmed(line).empty()) sample.last_line = line;
  }
  return sample;
}

Result<FileEnd> read_end_of(const std::filesystem::path& path, RowFormat format) {
  const FileSample sample = HAG_TRY(sample_of(path));
  FileEnd end{.lacks_line_end = sample.lacks_line_end};
  if (format == RowFormat::csv) {
    if (sample.lacks_line_end && sample.has_odd_quotes)
      return failure("its last row has a quote that is never closed", {"finish that row, or remove it"});
    end.layout = HAG_TRY(csv_layout_of(sample.start));
    return end;
  }
  if (!sample.last_line.empty() && !parse_value(sample.last_line))
    return failure("its last line is not JSON", {"each line must be a whole value; finish it, or remove it"});
  if (sample.start.find("\r\n") != std::string::npos) end.layout.line_end = "\r\n";
  return end;
}

// Spares a loop from reading the whole file for each row. An entry holds while nothing else changes its file.
class KnownEnds {
 public:
  static KnownEnds& get() {
    static KnownEnds known;
    return known;
  }

  std::optional<FileEnd> take(const GrowingFile& file, RowFormat format) {
    const std::lock_guard lock(mutex_);
    auto entry = ends_.extract({file.stamp(), format});
    return entry ? std::optional(std::move(entry.mapped())) : std::nullopt;
  }

  void put(const GrowingFile& file, RowFormat format, FileEnd end) {
    const std::lock_guard lock(mutex_);
    if (ends_.size() >= most_files_remembered) ends_.clear();
    ends_[{file.stamp(), format}] = std::move(end);
  }

 private:
  std::mutex mutex_;
  std::map<std::pair<std::string, RowFormat>, FileEnd> ends_;
};

// A file that is locked, and what is to be added to it.
class PendingRows {
 public:
  PendingRows(GrowingFile file, RowFormat format) : file_(std::move(file)), format_(format) {}

  Result<Addition> prepare(const std::filesystem::path& real, const Value::List& rows) {
    Result<std::string> text = lock().and_then([&] { return text_for(rows); });
    if (text) return Addition{format_, file_.path(), real, file_.size(), std::move(*text)};
    text.error().message =
        fmt::format("cannot append to {}: {}", file_.path().string(), text.error().message);
    return tl::unexpected(std::move(text.error()));
  }

  Result<void> write(const Addition& addition) {
    HAG_TRY(file_.append(addition.text));
    KnownEnds::get().put(file_, format_, std::move(end_));
    return {};
  }

 private:
  Result<void> lock() const {
    const auto end = Clock::now() + longest_wait_for_file;
    while (!file_.try_lock()) {
      if (Clock::now() > end) return failure("something else keeps it locked");
      std::this_thread::sleep_for(Duration(1));
    }
    return {};
  }

  Result<std::string> text_for(const Value::List& rows) {
    std::optional<FileEnd> known = KnownEnds::get().take(file_, format_);
    end_ = known ? std::move(*known) : HAG_TRY(read_end_of(file_.path(), format_));
    std::string text = std::exchange(end_.lacks_line_end, false) ? end_.layout.line_end : "";
    if (format_ == RowFormat::csv) {
      text += HAG_TRY(format_csv_rows(rows, end_.layout));
    } else {
      for (const Value& row : rows) text.append(dump_value(row)).append(end_.layout.line_end);
    }
    if (!is_utf8_text(text)) return failure("a row is not UTF-8 text");
    return text;
  }

  GrowingFile file_;
  RowFormat format_;
  FileEnd end_;
};

// In one order for all writers, so that two never wait for each other's locks.
Result<std::map<std::filesystem::path, NewRows>> rows_by_file(std::span<const NewRows> batches) {
  std::map<std::filesystem::path, NewRows> files;
  for (const NewRows& batch : batches) {
    NewRows& all = files.try_emplace(real_path(batch.path), NewRows{batch.format, batch.path}).first->second;
    if (all.format != batch.format)
      return usage_error(fmt::format("{} cannot be both CSV and JSON Lines", batch.path.string()));
    all.rows.insert(all.rows.end(), batch.rows.begin(), batch.rows.end());
  }
  return files;
}

}  // namespace

std::string shown_path(const std::filesystem::path& file) {
  return file.lexically_proximate(real_path("."));
}

Result<void> append_rows(std::span<const NewRows> batches,
                         const std::function<Result<void>(std::span<const Addition>)>& announce) {
  const std::map<std::filesystem::path, NewRows> files = HAG_TRY(rows_by_file(batches));
  std::vector<PendingRows> pending;
  std::vector<Addition> additions;
  for (const auto& [file, batch] : files) {
    pending.emplace_back(HAG_TRY(GrowingFile::open(batch.path)), batch.format);
    additions.push_back(HAG_TRY(pending.back().prepare(file, batch.rows)));
  }
  if (announce) HAG_TRY(announce(additions));
  for (size_t at = 0; at < pending.size(); ++at) HAG_TRY(pending[at].write(additions[at]));
  return {};
}

std::vector<NewRows>*& held_rows() {
  thread_local std::vector<NewRows>* rows = nullptr;
  return rows;
}

void AttemptRows::drop() const {
  if (held_rows() != nullptr) held_rows()->resize(before_);
}

}  // namespace hag::stdlib
