// hag run --list: writes the plan to standard output.
#pragma once

#include "interpreter/report/reporter.hpp"

namespace hag::cli {

class Listing : public interpreter::Reporter {
 public:
  explicit Listing(Cancellation interruption) : interruption_(std::move(interruption)) {}

  void on_plan(const interpreter::Plan& plan) override;
  void on_verdict(int lane, const interpreter::Verdict& verdict) override;

  // Gives how many tests it named, unless it could not write them.
  Result<size_t> outcome() const;

 private:
  Cancellation interruption_;
  size_t count_ = 0;
  Result<void> written_;
};

}  // namespace hag::cli
