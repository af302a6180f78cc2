// --record: keeps what a run did as a recording.
#pragma once

#include <map>
#include <mutex>

#include "cli/settings/command.hpp"
#include "codegen/import/run/journal.hpp"
#include "interpreter/report/reporter.hpp"

namespace hag::cli {

Flag record_flag();

// Does nothing without the flag.
class RunRecording : public interpreter::Reporter {
 public:
  explicit RunRecording(const Arguments& arguments);

  // Whether the file may be written, which is best known before the run.
  Result<void> check() const;

  void on_attempt_started(int lane, const interpreter::TestCase& test,
                          const interpreter::Attempt& attempt) override;
  void on_page_opened(int lane, Page& page) override;

  // Of a run that failed, the steps that succeeded. If there are none, the file is left alone.
  Result<void> save(const std::string& description, bool has_failed) const;

 private:
  std::filesystem::path file_;
  codegen::Journal journal_;
  std::mutex mutex_;
  std::map<int, std::string> names_;                // Of each lane's test.
  std::map<std::string, std::string> first_files_;  // Of the tests with each name.
};

}  // namespace hag::cli
