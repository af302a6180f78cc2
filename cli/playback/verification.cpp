#include "cli/playback/verification.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <mutex>

#include "cli/playback/observations.hpp"
#include "cli/playback/playback.hpp"
#include "codegen/import/hiding.hpp"
#include "codegen/import/run/journal.hpp"
#include "codegen/writers.hpp"
#include "grammar/walk.hpp"
#include "interpreter/check/lock_anchors.hpp"
#include "interpreter/runner/progress.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/step_observer.hpp"
#include "runtime/capture/run/track.hpp"
#include "runtime/core/fresh_name.hpp"
#include "runtime/core/text.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli {
namespace {

// A step of the recording that has an element, and what the run found there.
struct Sighting {
  ir::Statement* statement;
  bool is_in_loop;
  int visits = 0;
  std::map<size_t, browser::ElementDescriptor> descriptors;  // By operand.
  std::set<size_t> moved;  // Operands whose element was not found by their own locator, or was known already.
  bool varies = false;     // It came to several elements.
  bool enters_password = false;
};

// By the line of the script.
using Sightings = std::map<int, Sighting>;

void list_steps(ir::Flow& flow, bool is_in_loop, std::vector<Sighting>& steps) {
  using Kind = ir::Block::Kind;
  for (ir::Statement& statement : flow) {
    const auto* act = statement.as<ir::Act>();
    if (act != nullptr && !interpreter::locator_operands(act->verb).empty())
      steps.push_back({&statement, is_in_loop});
    const auto* block = statement.as<ir::Block>();
    const bool loops = block != nullptr && (block->kind == Kind::while_loop || block->kind == Kind::for_loop);
    for_each_flow(statement, [&](ir::Flow& inner) { list_steps(inner, is_in_loop || loops, steps); });
  }
}

// The script has the recording's steps in their order, each on a line of its own.
Sightings steps_by_line(ir::Flow& flow, const interpreter::Module& script) {
  std::vector<Sighting> steps;
  list_steps(flow, false, steps);
  Sightings sightings;
  const auto visit = [&](const grammar::Statement& statement) {
    const auto* step = statement.as<grammar::StepStatement>();
    if (step == nullptr || interpreter::locator_operands(step->step->verb).empty()) return true;
    Sighting& next = steps.at(sightings.size());
    sightings.emplace(script.source().position(statement.span.begin).line, std::move(next));
    return true;
  };
  for (const grammar::Statement& statement : script.script.statements)
    grammar::walk(statement, {.statement = visit});
  return sightings;
}

class Inspector : public browser::StepObserver {
 public:
  explicit Inspector(Sightings sightings) : sightings_(std::move(sightings)) {}

  Sightings& sightings() { return sightings_; }

  void hide_passwords_in(const Secrets& secrets) {
    const std::lock_guard lock(mutex_);
    secrets_ = secrets;
  }

  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override {
    for (size_t at = 0; at < step.operands.size(); ++at) {
      if (!step.operands[at].is(Value::Type::locator)) continue;
      heals.try_emplace(at);
      if (!needs_fallback(page, step, step.operands[at].as_locator())) continue;
      const std::lock_guard lock(mutex_);
      if (const auto found = sightings_.find(step.place.line); found != sightings_.end())
        found->second.moved.insert(at);
    }
  }

  void after_step(Page& /*page*/, const Step& step, const browser::HealRequests& heals) override {
    const std::lock_guard lock(mutex_);
    const auto found = sightings_.find(step.place.line);
    if (found == sightings_.end()) return;
    Sighting& sighting = found->second;
    ++sighting.visits;
    for (const auto& [at, heal] : heals) {
      // An element that agreed with its fingerprint is not described again.
      const browser::ElementDescriptor seen = heal.descriptor.value_or(
          browser::ElementDescriptor{step.operands[at].as_locator(), heal.fingerprint});
      const browser::ElementDescriptor& first = sighting.descriptors.try_emplace(at, seen).first->second;
      sighting.varies = sighting.varies || first.locator != seen.locator;
      if (heal.is_healed || !heal.descriptor) sighting.moved.insert(at);
    }
  }

  void on_password(const Step& step, const PasswordEntry& entry) override {
    const std::lock_guard lock(mutex_);
    hide_password(secrets_, entry);
    if (const auto found = sightings_.find(step.place.line); found != sightings_.end())
      found->second.enters_password = true;
  }

 private:
  std::mutex mutex_;
  Sightings sightings_;
  Secrets secrets_;  // Those of the run.
};

class Inspection : public interpreter::Reporter {
 public:
  explicit Inspection(std::shared_ptr<Inspector> inspector) : inspector_(std::move(inspector)) {}

  void on_page_opened(int /*lane*/, Page& page) override {
    inspector_->hide_passwords_in(page.options().secrets);
    page.context().observer = inspector_;
  }

  void on_verdict(int /*lane*/, const interpreter::Verdict& verdict) override {
    for (const grammar::Diagnostic& problem : verdict.problems) {
      if (problem.source) failed_lines.push_back(problem.source->position(problem.span.begin).line);
    }
  }

  std::vector<int> failed_lines;

 private:
  std::shared_ptr<Inspector> inspector_;
};

// Whether it could be: a locator with a variable in it, or in a loop, may mean another element next time.
bool improve(const Sighting& sighting, const Secrets& secrets) {
  auto& act = std::get<ir::Act>(sighting.statement->form);
  if (sighting.varies || (sighting.is_in_loop && sighting.visits < 2)) return false;
  bool is_whole = true;
  for (const auto& [at, descriptor] : sighting.descriptors) {
    const std::optional<Value> written = constant_of(act.operands.at(at));
    if (!written || descriptor.fingerprint.is_null()) {
      is_whole = false;
      continue;
    }
    const Locator& lasting = sighting.moved.contains(at)
                                 ? descriptor.locator
                                 : recorder::lasting_locator(written->as_locator(), descriptor.locator);
    if (!holds_secret(secrets, to_string(lasting))) act.operands[at] = ir::term_of(lasting);
    act.clues.resize(std::max(act.clues.size(), at + 1));
    act.clues[at] = {.fingerprint = ir::blank_fingerprint(descriptor.fingerprint, {}, secrets)};
    const Value& role = descriptor.fingerprint["role"];
    act.may_select = act.may_select && (role == "combobox" || role == "listbox");
  }
  return is_whole;
}

// The page has shown which fields take passwords, whatever they are called. Gives the notes on that.
Result<std::vector<std::string>> hide_seen_passwords(codegen::Imported& imported,
                                                     const Sightings& sightings) {
  std::set<const ir::Statement*> entering;
  for (const auto& [line, sighting] : sightings) {
    if (sighting.enters_password) entering.insert(sighting.statement);
  }
  std::set<std::string> taken = ir::variables_in(imported.recording.flow);
  for (const ir::Input& input : imported.recording.inputs) taken.insert(input.name);
  std::vector<std::string> notes;
  const auto take_name = [&](std::string_view wanted) {
    std::string name = fresh_name(wanted, [&](const std::string& one) { return taken.contains(one); });
    taken.insert(name);
    notes.push_back(fmt::format("what went into a password field is now `secret {}`", name));
    return name;
  };
  const auto told = std::ssize(imported.notes);
  HAG_TRY(codegen::hide_values(imported, take_name, {.entering_passwords = entering}));
  notes.insert(notes.end(), imported.notes.begin() + told, imported.notes.end());
  return notes;
}

}  // namespace

Result<int> verify(codegen::Imported& imported, const Arguments& arguments) {
  Playback playback = HAG_TRY(prepare_playback(imported, arguments));
  // Standard output is for the result.
  playback.options.write_line = [](std::string_view line) -> Result<void> {
    interpreter::write_error_output(grammar::printable(line) + "\n");
    return {};
  };
  const auto inspector =
      std::make_shared<Inspector>(steps_by_line(imported.recording.flow, playback.program.main()));
  Inspection inspection(inspector);
  interpreter::Progress progress({.quiet = playback.settings.quiet});
  interpreter::Reporters reporters;
  reporters.add(progress);
  reporters.add(inspection);
  const int status = playback.run(reporters);
  if (status > static_cast<int>(ErrorKind::failure)) return status;

  size_t verified = 0;
  size_t unreached = 0;
  std::string report;
  for (const auto& [line, sighting] : inspector->sightings()) {
    const ir::Statement& statement = *sighting.statement;
    const ir::Act& act = *statement.as<ir::Act>();
    const std::string name =
        statement.origin.empty() ? fmt::format("`{}` on line {}", act.verb, line) : statement.origin;
    if (std::ranges::count(inspection.failed_lines, line) > 0) {
      report += fmt::format("{} failed{}\n", name,
                            act.sentence.empty() ? "" : ": " + codegen::comment_text(act.sentence));
    } else if (sighting.visits == 0) {
      ++unreached;
    } else if (!improve(sighting, playback.options.page.secrets)) {
      report += fmt::format("note: {} stays as recorded, since its element may vary\n", name);
    } else if (!sighting.descriptors.empty()) {
      ++verified;
    }
  }
  const std::vector<std::string> notes = HAG_TRY(hide_seen_passwords(imported, inspector->sightings()));
  for (const std::string& note : notes) report += "note: " + note + "\n";
  report += "verified " + counted(verified, "step");
  if (unreached > 0)
    report += fmt::format("; {} not reached, and left as recorded", counted(unreached, "step"));
  if (status != 0 || !playback.settings.quiet)
    interpreter::write_error_output(grammar::printable(playback.options.page.secrets.mask(report)) + "\n");
  return status;
}

}  // namespace hag::cli
