// A whole run, or several that were merged. Its tests wait on disk, so that memory does not grow with them.
#pragma once

#include <cstdio>
#include <functional>
#include <hag/secrets.hpp>
#include <map>
#include <memory>

#include "interpreter/report/model.hpp"
#include "interpreter/report/summary.hpp"

namespace hag::report {

class Report {
 public:
  // Replaces any test of the same key. A full disk shows as an error of for_each().
  void add(const Test& test);

  // Masks the tests so far against secrets that became known after they had ended.
  void mask_again(const Secrets& secrets);

  // In the order of their files, and as written there.
  Result<void> for_each(const std::function<Result<void>(const Test&)>& visit) const;

  Result<Summary> summary() const;
  // From the first start to the last end.
  Duration elapsed() const;
  // `errors`, and a line about any shards that `runs` lacks.
  std::vector<std::string> gaps() const;

  std::vector<Run> runs;
  std::map<std::string, std::string> sources;  // By file.
  std::map<std::string, std::string> files;    // Those of time travel, by name.
  std::vector<std::string> errors;             // What went wrong outside any test.
  bool is_merged = false;

 private:
  struct Record {
    Count rank;
    long offset;
    size_t size;
  };

  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, nullptr};
  long spool_size_ = 0;
  int spool_error_ = 0;
  std::map<Test::Key, Record> records_;
};

// Each of these replaces the file in one step.
Result<void> write_json(const Report& report, const std::filesystem::path& path);
Result<void> write_junit(const Report& report, const std::filesystem::path& path);
Result<void> write_html(const Report& report, const std::filesystem::path& path);

// GitHub's workflow commands, a line each.
Result<std::string> github_annotations(const Report& report);

// The JSON report, a piece at a time.
inline constexpr int json_version = 2;
Result<void> stream_json(const Report& report, const std::function<void(std::string_view)>& write);

// Reads JSON reports into one. Gives a warning for each that repeats another.
Result<std::vector<std::string>> merge(const std::vector<std::filesystem::path>& files, Report& into);

}  // namespace hag::report
