#include "interpreter/runner/jobs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "grammar/walk.hpp"
#include "interpreter/check/options.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/patterns.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/operators.hpp"

namespace hag::interpreter {
namespace {

using grammar::Statement;

constexpr size_t max_tests_in_a_file = 100'000;

template <class... Forms>
bool is_one_of(const auto& node) {
  return ((node.template as<Forms>() != nullptr) || ...);
}

bool is_literal(const grammar::Child& expression) {
  bool holds = true;
  const auto inspect = [&](const grammar::Expression& part) {
    holds = holds && is_one_of<grammar::TextLiteral, grammar::NumberLiteral, grammar::DurationLiteral,
                               grammar::BooleanLiteral, grammar::NullLiteral, grammar::ListLiteral,
                               grammar::ObjectLiteral>(part);
    return holds;
  };
  if (expression) grammar::walk(*expression, {.expression = inspect});
  return holds;
}

bool is_computed_test(const Statement& statement) {
  const auto* test = statement.as<grammar::Test>();
  return test != nullptr && !(is_literal(test->name) && is_literal(test->rows) && is_literal(test->options) &&
                              is_literal(test->within));
}

bool begins_in_browser(const std::vector<Statement>& statements, const Module& module, int depth) {
  return depth < 3 && std::ranges::any_of(statements, [&](const Statement& statement) {
           if (const auto* step = statement.as<grammar::StepStatement>()) {
             return !has_trait(step->step->verb, Trait::pauses) &&
                    browser::find_verb(step->step->verb) != nullptr;
           }
           if (const auto* test = statement.as<grammar::Test>()) {
             return begins_in_browser(test->block.statements, module, depth);
           }
           const auto* alone = statement.as<grammar::ExpressionStatement>();
           const auto* call = alone != nullptr ? alone->expression->as<grammar::Call>() : nullptr;
           if (call == nullptr || !module.functions.contains(call->function.text)) return false;
           const auto& [function, owner] = module.functions.at(call->function.text);
           return begins_in_browser(function->block.statements, *owner, depth + 1);
         });
}

Result<void> take_options(const Value& options, const Redactor& redactor, Job& job) {
  if (!options.is(Value::Type::object)) return wrong_type("`using`", "an object", options);
  for (const auto& field : options.as_object())
    HAG_TRY(check_option("test", field.first, test_option_names()));
  if (const Value& retries = options["retries"]; !retries.is_null()) {
    const double count = retries.number_or(-1);
    if (count < 0 || count > max_retries || count != std::trunc(count))
      return wrong_type("`retries`", fmt::format("a whole number from 0 to {}", max_retries), retries);
    job.retries = static_cast<int>(count);
  }
  const Value& tags = options["tags"];
  if (tags.is_null()) return {};
  for (const Value& tag : tags.is(Value::Type::list) ? tags.as_list() : Value::List{tags}) {
    if (!tag.is(Value::Type::text) || tag.as_text().find_first_of(", \t\r\n") != std::string::npos)
      return wrong_type("a tag", "text with no space or comma", tag);
    const std::string word = redactor.shown(tag).substr(tag.as_text().starts_with('@') ? 1 : 0);
    // A spreadsheet's empty cell is no tag.
    if (!word.empty()) job.about.tags.push_back(word);
  }
  return {};
}

// Reads the first lines of one file's tests.
class Heads {
 public:
  Heads(const Job& top, Evaluator& evaluator, const Redactor& redactor)
      : top_(top), module_(top.program->main()), evaluator_(evaluator), redactor_(redactor) {}

  Result<void> add(const grammar::Test& test, std::vector<Job>& jobs) {
    if (!test.rows) {
      jobs.push_back(HAG_TRY(job_for(test, Value())));
      return {};
    }
    const Value rows = HAG_TRY(evaluator_.evaluate_in(module_, *test.rows));
    if (!rows.is(Value::Type::list)) return refuse(test.rows, wrong_type("a test's `for`", "a list", rows));
    if (rows.as_list().empty()) return refuse(test.rows, usage_error("there are no rows to test"));
    if (jobs.size() + rows.as_list().size() > max_tests_in_a_file)
      return refuse(test.rows,
                    usage_error(fmt::format("a file can have {} tests at most", max_tests_in_a_file)));
    for (Value row : rows.as_list()) {
      if (rows.is_secret()) row.mark_secret();
      Result<Job> job = job_for(test, row);
      if (!job) job.error().hints.push_back("for the row " + redactor_.shown(row));
      jobs.push_back(HAG_TRY(std::move(job)));
    }
    return {};
  }

 private:
  tl::unexpected<Error> refuse(const grammar::Child& part, const tl::unexpected<Error>& error) const {
    return error_at(module_, part->span, error.value());
  }

  Result<Job> job_for(const grammar::Test& test, const Value& row) {
    const auto value_of = [&](const grammar::Child& part) {
      return evaluator_.evaluate_for_row(test, row, *part);
    };
    Job job = top_;
    job.test = &test;
    job.row = row;
    job.about.is_set_up = false;
    job.about.name = redactor_.shown(HAG_TRY(value_of(test.name)));
    if (job.about.name.empty()) job.about.name = "(no name)";
    const auto [line, column] = module_.source().position(test.name->span.begin);
    job.about.line = line;
    job.about.column = column;
    if (test.options) {
      const Result<void> taken = take_options(HAG_TRY(value_of(test.options)), redactor_, job);
      if (!taken) return refuse(test.options, tl::unexpected(taken.error()));
    }
    if (test.within) {
      const Value limit = HAG_TRY(value_of(test.within));
      if (!limit.is(Value::Type::duration) || limit.as_duration() <= Duration::zero())
        return refuse(test.within, wrong_type("`within`", "a duration above zero", limit));
      job.time_limit = limit.as_duration();
    }
    return job;
  }

  const Job& top_;
  const Module& module_;
  Evaluator& evaluator_;
  const Redactor& redactor_;
};

// Readers of reports keep only one test of each name.
void number_namesakes(std::vector<Job>& jobs) {
  std::unordered_map<std::string, int> uses;
  for (const Job& job : jobs) ++uses[job.about.name];
  std::unordered_map<std::string, int> last_numbers;
  for (Job& job : jobs) {
    const std::string shared = job.about.name;
    if (uses[shared] == 1) continue;
    do {
      job.about.name = fmt::format("{} ({})", shared, ++last_numbers[shared]);
    } while (uses.contains(job.about.name));
  }
}

bool matches_any(const TestCase& test, const std::vector<Pattern>& patterns) {
  return std::ranges::any_of(patterns, [&](const Pattern& pattern) {
    const auto is_in = [&](const std::string& text) { return has_match(text, pattern).value_or(false); };
    return is_in(test.name.empty() ? test.file : test.name) ||
           std::ranges::any_of(test.tags, [&](const std::string& tag) { return is_in("@" + tag); });
  });
}

bool carries_any(const TestCase& test, const std::vector<std::string>& tags) {
  return std::ranges::any_of(tags, [&](const std::string& tag) {
    return std::ranges::find(test.tags, lower_ascii(tag), lower_ascii) != test.tags.end();
  });
}

}  // namespace

FileKind kind_of(const Program& program) {
  const std::vector<Statement>& statements = program.main().script.statements;
  if (std::ranges::any_of(statements, is_computed_test)) return FileKind::computed_tests;
  if (count_test_declarations(program) > 0) return FileKind::plain_tests;
  const bool declares = std::ranges::any_of(statements, [](const Statement& statement) {
    return is_one_of<grammar::Function, grammar::Schema, grammar::McpServer>(statement);
  });
  return declares && !has_top_level_code(program) ? FileKind::library : FileKind::script;
}

size_t count_test_declarations(const Program& program) {
  return std::ranges::count_if(program.main().script.statements, &Statement::as<grammar::Test>);
}

bool has_top_level_code(const Program& program) {
  return !std::ranges::all_of(program.main().script.statements, [](const Statement& statement) {
    return is_one_of<grammar::Test, grammar::Hook, grammar::TestsInOrder, grammar::Param, grammar::Secret,
                     grammar::Import, grammar::Schema, grammar::Function, grammar::McpServer>(statement);
  });
}

bool has_tests_in_order(const Program& program) {
  return std::ranges::any_of(program.main().script.statements, &Statement::as<grammar::TestsInOrder>);
}

std::vector<const Statement*> hooks_of(const Program& program, grammar::Hook::When when) {
  std::vector<const Statement*> hooks;
  for (const Statement& statement : program.main().script.statements) {
    const auto* hook = statement.as<grammar::Hook>();
    if (hook != nullptr && hook->when == when) hooks.push_back(&statement);
  }
  return hooks;
}

bool plainly_uses_browser(const Program& program) {
  return begins_in_browser(program.main().script.statements, program.main(), 0);
}

Result<std::vector<Job>> tests_of(const Job& top, Evaluator& evaluator, const Redactor& redactor) {
  std::vector<Job> jobs;
  Heads heads(top, evaluator, redactor);
  for (const Statement& statement : top.program->main().script.statements) {
    if (const auto* test = statement.as<grammar::Test>()) HAG_TRY(heads.add(*test, jobs));
  }
  number_namesakes(jobs);
  for (int rank = 0; Job & job : jobs) job.about.rank = rank++;
  return jobs;
}

const std::string* standing_skip(const Job& job) {
  static const std::string has_nothing = "the file has no statements";
  if (job.program->main().script.statements.empty()) return &has_nothing;
  if (job.test == nullptr || job.test->block.statements.empty()) return nullptr;
  const auto* step = job.test->block.statements.front().as<grammar::StepStatement>();
  if (step == nullptr || !has_trait(step->step->verb, Trait::skips)) return nullptr;
  const auto* reason = step->operands[0]->as<grammar::TextLiteral>();
  return reason != nullptr ? &reason->value : nullptr;
}

std::vector<Job> selected_of(std::vector<Job> tests, const Selection& selection) {
  const auto is_wanted = [&](const Job& job) {
    const TestCase& test = job.about;
    return (!selection.admits || selection.admits(test)) &&
           (selection.patterns.empty() || matches_any(test, selection.patterns)) &&
           (selection.tags.empty() || carries_any(test, selection.tags));
  };
  std::erase_if(tests, [&](const Job& job) {
    return matches_any(job.about, selection.unwanted_patterns) ||
           carries_any(job.about, selection.unwanted_tags);
  });
  if (!tests.empty() && has_tests_in_order(*tests.front().program)) {
    while (!tests.empty() && !is_wanted(tests.back())) tests.pop_back();
  } else {
    std::erase_if(tests, std::not_fn(is_wanted));
  }
  return tests;
}

}  // namespace hag::interpreter
