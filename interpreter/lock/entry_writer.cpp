#include "interpreter/lock/entry_writer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codegen/lock/body.hpp"
#include "grammar/format.hpp"
#include "interpreter/lock/placeholders.hpp"
#include "runtime/agent/compile/reading.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"

namespace hag::interpreter {
namespace {

using codegen::LockLine;

LockLine line_for(const codegen::BodyLine& written, const LockedCode& code) {
  LockLine line{written.source};
  if (code.role != LockedCode::Role::step) return line;
  for (const size_t at : locator_operands(code.statement().as<grammar::StepStatement>()->step->verb))
    line.fingerprints.push_back(at < written.fingerprints.size() ? written.fingerprints[at] : Value());
  while (!line.fingerprints.empty() && line.fingerprints.back().is_null()) line.fingerprints.pop_back();
  return line;
}

// A failure says why the step will need a model.
Result<std::vector<LockLine>> lines_of(const codegen::Body& body, const agent::Task& task,
                                       const Value& answer, Lock& lock, const stdlib::Library& library) {
  if (!body.needs_model.empty()) return failure(body.needs_model);
  std::vector<codegen::BodyLine> written = body.steps;
  written.insert(written.end(), body.end_check.begin(), body.end_check.end());
  if (body.answer && task.verb == agent::Task::Verb::ask) {
    written.push_back({fmt::format("if {} {{ return {} }}", *body.answer, answer.is_true())});
  } else if (body.answer && task.uses_answer) {
    written.push_back({"return " + *body.answer});
  }
  std::vector<LockLine> lines;
  for (codegen::BodyLine& line : written) {
    line.source = grammar::laid_out_statement(std::move(line.source));
    const Result<const LockedCode*> code = lock.code(line.source, library);
    if (!code) return failure("what the model did cannot be written as code: " + code.error().message);
    lines.push_back(line_for(line, **code));
  }
  return lines;
}

// The variables that the new body does not follow, so that it is right only for the values that they have.
Variables pinned_variables(Lock& lock, const stdlib::Library& library, const agent::Task& task,
                           const codegen::Body& body, const std::vector<LockLine>& added,
                           const OldEntry& old) {
  const Value pinned_before =
      old.lines_to_keep.empty() ? Value() : parse_value(old.known->key.values).value_or(Value());
  Variables pinned = task.variables;
  std::erase_if(pinned, [&](const auto& variable) {
    const auto uses_it = [&](const LockLine& line) {
      return lock.code(line.source, library).value()->names.contains(variable.first);
    };
    const auto spells_it = [&](const LockLine& line) {
      return agent::has_words(line.source, spelling_of(variable.second));
    };
    const bool is_used_before = task.verb != agent::Task::Verb::ask &&
                                std::ranges::any_of(old.lines_to_keep, uses_it) &&
                                std::ranges::none_of(added, spells_it);
    return pinned_before.find(variable.first) == nullptr &&
           (is_used_before || body.used_variables.contains(variable.first));
  });
  return pinned;
}

}  // namespace

void add_end_check(agent::Routine& routine, const agent::Task& task, Page& page) {
  if (!routine.end_check.empty() || task.already_done.empty() || task.verb != agent::Task::Verb::ai) return;
  const std::vector<std::string> texts = texts_that_vary(task.variables);
  const Value start = Value::Object{{"url", ""},
                                    {"texts", Value::List()},
                                    {"data", Value::List()},
                                    {"varying", Value::List(texts.begin(), texts.end())},
                                    {"followsData", !texts.empty()}};
  const Deadline deadline(page.options().timeout, page.options().cancellation);
  const Value signs = browser::observe(page, std::nullopt, "endSigns", start, deadline).value_or(Value());
  for (const Value& sign : signs.list_or_empty()) {
    agent::Reading check = agent::reading_from_wire(sign);
    if (agent::evaluate(page, check, std::nullopt, deadline) == Value(true))
      routine.end_check.push_back(std::move(check));
  }
}

Result<void> write_entry(Lock& lock, const Host& host, const agent::Task& task, const agent::Outcome& outcome,
                         const OldEntry& old) {
  const Secrets& secrets = host.secrets();
  const std::optional<Locked>& known = old.known;
  const codegen::Body body = codegen::write_body(task, outcome, secrets);
  const Result<std::vector<LockLine>> added = lines_of(body, task, outcome.answer, lock, host.library);
  const bool is_ask = task.verb == agent::Task::Verb::ask;
  if (!added && is_ask && !old.lines_to_keep.empty()) return {};  // The other answer can still be replayed.

  const std::optional<std::string> values = values_key(
      added ? pinned_variables(lock, host.library, task, body, *added, old) : task.variables, secrets);
  LockKey key = old.key;
  key.values = values.value_or("");
  LockEntry entry;
  if (added && values) {
    entry.body = old.lines_to_keep;
    const bool leads = is_ask && outcome.answer.is_true();
    entry.body.insert(leads ? entry.body.begin() : entry.body.end(), added->begin(), added->end());
  } else if (known && !known->entry.needs_model.empty()) {
    entry.needs_model = known->entry.needs_model;
    key.values = known->key.values;
  } else {
    entry.needs_model =
        added ? "it depends on a value that is computed from a secret" : secrets.mask(added.error().message);
    // Where other values have a body that works, the mark is for these only.
    if (!known) key.values.clear();
  }

  if (known && !known->key.values.empty()) lock.put(known->key, std::nullopt);
  if (!known || !(known->entry == entry)) {
    host.emit(Note{entry.needs_model.empty()
                       ? fmt::format("{} in {}", known ? "updated" : "kept", lock.path().string())
                       : "this step will need a model each time: " + entry.needs_model});
  }
  lock.put(key, std::move(entry));
  return lock.save();
}

}  // namespace hag::interpreter
