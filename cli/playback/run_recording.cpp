#include "cli/playback/run_recording.hpp"

#include <fmt/format.h>

#include "cli/playback/playback.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/ir/file.hpp"

namespace hag::cli {

Flag record_flag() {
  return {"--record", "FILE", "Keep the steps as a recording, for `hag replay` and `hag gen`"};
}

RunRecording::RunRecording(const Arguments& arguments) : file_(arguments.last("--record").value_or("")) {}

Result<void> RunRecording::check() const {
  std::error_code ignored;
  if (is_directory(file_, ignored)) return usage_error(file_.string() + " is a folder");
  if (is_script_name(file_) || file_.extension() == ".lock") {
    return usage_error(
        fmt::format("--record writes JSON, and {} is named like a script or its lock", file_.string()),
        {"record to NAME.json; `hag gen NAME.json -o NAME.hag` then makes a script of it"});
  }
  if (!is_regular_file(file_, ignored) || is_empty(file_, ignored) ||
      ir::is_hag_recording(read_file(file_)
                               .and_then([](const std::string& text) { return parse_value(text); })
                               .value_or(Value())))
    return {};
  return usage_error(fmt::format("{} is not a recording of hag's, so it is not replaced", file_.string()),
                     {"give --record another name, or remove the file"});
}

void RunRecording::on_attempt_started(int lane, const interpreter::TestCase& test,
                                      const interpreter::Attempt& /*attempt*/) {
  const std::lock_guard lock(mutex_);
  std::string name = test.name.empty() ? test.file : test.name;
  if (first_files_.try_emplace(name, test.file).first->second != test.file) name += " in " + test.file;
  if (test.repeat > 1) name += fmt::format(" (repeat {})", test.repeat);
  name = interpreter::with_project(std::move(name), test.project);
  journal_.forget(name);
  names_[lane] = std::move(name);
}

void RunRecording::on_page_opened(int lane, Page& page) {
  const std::lock_guard lock(mutex_);
  if (!file_.empty()) journal_.follow(page, names_[lane]);
}

Result<void> RunRecording::save(const std::string& description, bool has_failed) const {
  if (file_.empty()) return {};
  const ir::Recording kept =
      journal_.recording(description + (has_failed ? " (it failed, so steps may be missing)" : ""),
                         file_.has_parent_path() ? file_.parent_path() : ".");
  if (has_failed && kept.flow.empty()) return {};
  return write_file(file_, ir::dump_recording(kept));
}

}  // namespace hag::cli
