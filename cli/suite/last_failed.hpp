// hag run --last-failed: which tests did not get through when they were last selected in this folder.
#pragma once

#include "interpreter/report/reporter.hpp"

namespace hag::cli {

// Each such test has an empty file, so that runs side by side lose none of each other's.
class FailureMemory : public interpreter::Reporter {
 public:
  void on_verdict(int lane, const interpreter::Verdict& verdict) override;
};

// Also true if its file failed before hag knew the tests in it.
bool failed_last_time(const interpreter::TestCase& test);

}  // namespace hag::cli
