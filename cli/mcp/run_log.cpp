#include "cli/mcp/run_log.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "grammar/format.hpp"
#include "interpreter/check/lock.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::mcp_server {
namespace {

constexpr size_t most_failures_in_full = 3;
constexpr size_t most_detail_bytes = 20'000;

std::string place_text(const std::string& file, int line) {
  return fmt::format("{}:{}", std::filesystem::path(file).lexically_normal().string(), line);
}

std::string_view word_for(interpreter::Verdict::Status status) {
  using enum interpreter::Verdict::Status;
  switch (status) {
    case passed:
      return "passed";
    case flaky:
      return "flaky";
    case failed:
      return "failed";
    case skipped:
      return "skipped";
    case interrupted:
      return "interrupted";
    case not_run:
      break;
  }
  return "not run";
}

std::filesystem::path evidence_file(const interpreter::Attempt& attempt) {
  return attempt.results_folder / "failure.txt";
}

// Empty if its body serves.
std::string need_of(const interpreter::AiAnchor& anchor, const codegen::LockEntries& entries,
                    const std::string* failure) {
  if (anchor.step->body)
    return failure != nullptr ? "its body is in the script, so mend it there; it failed: " + *failure : "";
  std::string need = "no body";
  for (const auto& [key, entry] : entries) {
    if (!anchor.owns(key)) continue;
    if (entry.needs_model.empty() && !entry.is_unconfirmed)
      return failure != nullptr ? "broken: " + *failure : "";
    need = entry.is_unconfirmed ? "its body is unconfirmed" : "no body: " + entry.needs_model;
  }
  return need;
}

}  // namespace

void RunLog::add(const std::string& lines) {
  const std::lock_guard lock(mutex_);
  untold_ += lines;
}

std::string RunLog::take() {
  const std::lock_guard lock(mutex_);
  return std::exchange(untold_, {});
}

void RunLog::add_detail(const std::string& lines) {
  if (detail_bytes_ > most_detail_bytes) return;
  detail_bytes_ += lines.size();
  add(lines + (detail_bytes_ > most_detail_bytes ? "Further prints and heals are left out.\n" : ""));
}

std::string RunLog::totals() const {
  std::vector<std::string> parts;
  parts.reserve(counts_.size());
  for (const auto& [word, count] : counts_) parts.push_back(fmt::format("{} {}", count, word));
  return parts.empty() ? "No test ran.\n" : fmt::format("{}.\n", fmt::join(parts, ", "));
}

void RunLog::on_attempt_started(int /*lane*/, const interpreter::TestCase& /*test*/,
                                const interpreter::Attempt& attempt) {
  // An earlier run's must not pass for this one's.
  std::error_code ignored;
  remove(evidence_file(attempt), ignored);
}

void RunLog::on_event(int /*lane*/, const Event& event) {
  if (const auto* finished = std::get_if<GroupFinished>(&event);
      finished != nullptr && finished->group.kind == GroupStarted::Kind::ai) {
    const std::string place = place_text(finished->group.place.file, finished->group.place.line);
    if (!finished->error && !needs_agent_) project_.failed_steps.erase(place);
    if (!finished->error && needs_agent_)
      project_.failed_steps[place] = "the step passed only with your help";
    if (finished->error && finished->error->kind == ErrorKind::failure)
      project_.failed_steps[place] = finished->error->message;
    model_.begin_step();
  } else if (std::holds_alternative<GroupStarted>(event) || std::holds_alternative<ModelCalled>(event)) {
    needs_agent_ = std::holds_alternative<ModelCalled>(event);
  } else if (const auto* done = std::get_if<AiStepDone>(&event);
             done != nullptr && done->by != AiStepDone::By::lock) {
    needs_agent_ = done->by == AiStepDone::By::model;
    const std::string step =
        fmt::format("{}: {}", place_text(done->place.file, done->place.line), done->step);
    add(done->by == AiStepDone::By::model_locking
            ? labelled("locked:", step) + set_off(done->body)
            : error_lines("done, but not locked:", step, {done->reason}));
  } else if (const auto* heal = std::get_if<Healed>(&event)) {
    add_detail(labelled("healed:", fmt::format("{}: {} → {}", place_text(heal->place.file, heal->place.line),
                                               heal->old_locator, heal->new_locator)));
  }
}

void RunLog::on_output(int /*lane*/, std::string_view line) {
  add_detail(labelled("printed:", quote(line)));
}

void RunLog::on_verdict(int /*lane*/, const interpreter::Verdict& verdict) {
  using enum interpreter::Verdict::Status;
  ++counts_[word_for(verdict.status)];
  if (verdict.status == passed || verdict.status == not_run) return;
  const interpreter::TestCase& test = verdict.test;
  add(labelled(fmt::format("{}:", word_for(verdict.status)),
               interpreter::with_project(
                   place_text(test.file, test.line) + (test.name.empty() ? "" : " " + quote(test.name)),
                   test.project) +
                   (verdict.reason.empty() ? "" : ": " + verdict.reason)));
  if (verdict.status != failed) return;

  const std::filesystem::path file = verdict.attempts.empty() ? "" : evidence_file(verdict.attempts.back());
  const Result<std::string> evidence = read_file(file);
  if (++failures_ > most_failures_in_full) {
    if (!verdict.problems.empty()) add_detail(labelled(" error:", verdict.problems.front().message));
    if (evidence) add_detail(labelled(" evidence:", file.string()));
  } else if (evidence) {
    add(set_off(*evidence));
  } else {
    for (const grammar::Diagnostic& problem : verdict.problems) add(set_off(grammar::render(problem)));
  }
}

std::string steps_in_need(const std::vector<Batch>& batches, const Project& project) {
  std::string lines;
  std::set<std::string> listed;  // Several scripts may import one file.
  const auto list = [&](const interpreter::Module& module) {
    const codegen::LockEntries entries = module.lock->entries();
    for (const interpreter::AiAnchor& anchor : module.lock->anchors().ai_steps) {
      const std::string place =
          place_text(module.source().name(), module.source().position(anchor.step->head.begin).line);
      const auto failed = project.failed_steps.find(place);
      const std::string need =
          need_of(anchor, entries, failed != project.failed_steps.end() ? &failed->second : nullptr);
      const std::string line = labelled(
          "-", fmt::format("{}: {}: {}", place, grammar::on_one_line(module.script, *anchor.step), need));
      if (!need.empty() && listed.insert(line).second) lines += line;
    }
  };
  for (const Batch& batch : batches) {
    for (const interpreter::Program& program : batch.programs) {
      for (const auto& module : program.modules) {
        if (module->lock) list(*module);
      }
    }
  }
  return lines;
}

}  // namespace hag::cli::mcp_server
