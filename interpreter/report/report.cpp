#include "interpreter/report/report.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "interpreter/report/codec.hpp"
#include "interpreter/report/late_secrets.hpp"
#include "runtime/core/json.hpp"

namespace hag::report {

void Report::add(const Test& test) {
  if (!spool_) {
    spool_ = {std::tmpfile(), [](std::FILE* file) { return std::fclose(file); }};
    if (spool_) ::fcntl(::fileno(spool_.get()), F_SETFD, FD_CLOEXEC);
  }
  for (const Attempt& attempt : test.attempts) {
    if (attempt.travel) files.insert(attempt.travel->files.begin(), attempt.travel->files.end());
  }
  const std::string json = dump_value(encode(test));
  if (!spool_ || std::fwrite(json.data(), 1, json.size(), spool_.get()) != json.size() ||
      std::fflush(spool_.get()) != 0) {
    spool_error_ = errno;
    return;
  }
  records_[test.key()] = {test.is_set_up ? -1 : test.rank, spool_size_, json.size()};
  spool_size_ += std::ssize(json);
}

Result<void> Report::for_each(const std::function<Result<void>(const Test&)>& visit) const {
  const auto lost = [](int code) {
    return failure("cannot keep the report in a temporary file: " + std::generic_category().message(code));
  };
  if (spool_error_ != 0) return lost(spool_error_);
  std::vector<const decltype(records_)::value_type*> order;
  order.reserve(records_.size());
  for (const auto& entry : records_) order.push_back(&entry);
  std::ranges::stable_sort(
      order, {}, [](const auto* entry) { return std::tie(std::get<0>(entry->first), entry->second.rank); });
  for (const auto* entry : order) {
    std::string json(entry->second.size, '\0');
    if (::pread(::fileno(spool_.get()), json.data(), json.size(), entry->second.offset) != std::ssize(json))
      return lost(errno);
    Test test;
    decode(HAG_TRY(parse_value(json)), test);
    HAG_TRY(visit(test));
  }
  return {};
}

void Report::mask_again(const Secrets& secrets) {
  const Result<void> read = for_each([&](Test test) {
    report::mask_again(test, files, secrets);
    add(test);
    return Result<void>();
  });
  if (!read && spool_error_ == 0) spool_error_ = EIO;
  for (auto& [file, text] : sources) text = secrets.mask(text);
}

Result<Summary> Report::summary() const {
  Summary totals;
  HAG_TRY(for_each([&](const Test& test) {
    totals.add(test);
    return Result<void>();
  }));
  return totals;
}

Duration Report::elapsed() const {
  if (runs.empty()) return {};
  Count end = 0;
  for (const Run& run : runs) end = std::max(end, run.started_ms + run.duration_ms);
  return Duration(end - std::ranges::min(runs, {}, &Run::started_ms).started_ms);
}

std::vector<std::string> Report::gaps() const {
  constexpr size_t most_named = 20;
  std::vector<std::string> lines = errors;
  // A shard's own report is whole.
  if (!is_merged) return lines;
  std::map<Run::Suite, std::set<Count>> present;
  for (const Run& run : runs) present[run.suite()].insert(run.shard);
  for (const auto& [suite, shards] : present) {
    const auto& [projects, count] = suite;
    std::vector<std::string> missing;
    for (Count shard = 1; shard <= count && missing.size() <= most_named; ++shard) {
      if (!shards.contains(shard))
        missing.push_back(missing.size() < most_named ? fmt::format("{}/{}", shard, count) : "…");
    }
    if (missing.size() == 1)
      lines.push_back(fmt::format("shard {}{} is missing, so its tests are not in this report", missing[0],
                                  of_projects(projects)));
    if (missing.size() > 1)
      lines.push_back(fmt::format("shards {}{} are missing, so their tests are not in this report",
                                  fmt::join(missing, ", "), of_projects(projects)));
  }
  return lines;
}

}  // namespace hag::report
