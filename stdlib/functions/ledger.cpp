#include "stdlib/functions/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

#include "grammar/source.hpp"
#include "runtime/core/text.hpp"

namespace hag::stdlib {
namespace {

constexpr std::uint64_t ledger_block_bytes = 65536;

// At most one block, and less where the file ends.
std::string block_of(std::ifstream& in, std::uint64_t begin, std::uint64_t end) {
  std::string block(std::min(end - begin, ledger_block_bytes), '\0');
  in.seekg(static_cast<std::streamoff>(begin)).read(block.data(), std::ssize(block));
  block.resize(static_cast<size_t>(in.gcount()));
  return block;
}

bool has_rows_between(const Addition& next, std::uint64_t begin, std::uint64_t end) {
  if (begin >= end) return false;
  std::ifstream in(next.file, std::ios::binary);
  std::string text = block_of(in, begin, end);
  if (text.starts_with(grammar::byte_order_mark)) text.erase(0, grammar::byte_order_mark.size());
  if (begin == 0 && next.format == NewRows::Format::csv) {
    const int header_lines = text.starts_with("sep=") ? 2 : 1;
    for (int line = 0; line < header_lines; ++line)
      text.erase(0, text.find_first_of("\r\n", text.find_first_not_of(" \r\n")));
  }
  return !trimmed(text).empty();
}

}  // namespace

void Ledger::Part::extend(std::string_view text) {
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  end += text.size();
}

bool Ledger::Part::is_in(const std::filesystem::path& file) const {
  std::ifstream in(file, std::ios::binary);
  Part found(begin);
  while (in && found.end < end) found.extend(block_of(in, found.end, end));
  return found.end == end && found.hash == hash;
}

void Ledger::note(const std::filesystem::path& file, std::uint64_t offset, std::string_view text) {
  Parts& parts = files_[file];
  if (parts.all.empty() || parts.all.back().end != offset) parts.all.emplace_back(offset);
  parts.all.back().extend(text);
  parts.last = Part(offset);
  parts.last.extend(text);
}

void Ledger::include(const Ledger& other) {
  for (const auto& [file, parts] : other.files_)
    std::ranges::copy(parts.all, std::back_inserter(files_[file].all));
}

bool Ledger::has_other_rows(const Addition& next) const {
  std::vector<Part> parts = knows(next.file) ? files_.at(next.file).all : std::vector<Part>();
  std::ranges::sort(parts, {}, &Part::begin);
  std::uint64_t covered = 0;
  for (const Part& part : parts) {
    if (has_rows_between(next, covered, part.begin)) return true;
    covered = std::max(covered, part.end);
  }
  return has_rows_between(next, covered, next.offset);
}

bool Ledger::has_last_part(const std::filesystem::path& file) const {
  return !knows(file) || files_.at(file).last.is_in(file);
}

std::filesystem::path Ledger::first_changed() const {
  for (const auto& [file, parts] : files_) {
    for (const Part& part : parts.all) {
      if (!part.is_in(file)) return file;
    }
  }
  return {};
}

RunOutput& RunOutput::of_thread() {
  thread_local RunOutput output;
  return output;
}

Result<void> RunOutput::check_not_repeated(const Addition& next) const {
  if (resumed_checkpoint.empty() || !ledger.has_other_rows(next)) return {};
  return usage_error(
      fmt::format("{} has rows from an earlier run, which this one may repeat, as it has gone on from {}",
                  next.path.string(), resumed_checkpoint),
      {"append inside a loop that has a checkpoint, or replace the file with `write_csv` or `write_json`"});
}

}  // namespace hag::stdlib
