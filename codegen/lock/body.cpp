#include "codegen/lock/body.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <map>
#include <span>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/lock/body_variables.hpp"
#include "codegen/writers.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::codegen {
namespace {

using agent::Reading;

bool is_plain_name(const std::string& name) {
  static const RE2 word("[A-Za-z_][A-Za-z0-9_]*");
  return RE2::FullMatch(name, word) && !grammar::is_reserved(name) && !grammar::is_joining_word(name);
}

std::string statement_source(ir::Statement statement) {
  std::string source = hag_statements({std::move(statement)});
  source.pop_back();
  return source;
}

// An expression for each part of `value`, the whole first.
void add_parts(const std::string& expression, const Value& value,
               std::vector<std::pair<std::string, Value>>& parts) {
  constexpr size_t most_parts = 500;
  if (parts.size() == most_parts) return;
  parts.emplace_back(expression, value);
  const Value::List& items = value.list_or_empty();
  for (size_t at = 0; at < items.size(); ++at)
    add_parts(fmt::format("{}[{}]", expression, at), items[at], parts);
  if (!value.is(Value::Type::object)) return;
  for (const auto& [name, field] : value.as_object())
    add_parts(is_plain_name(name) ? fmt::format("{}.{}", expression, name)
                                  : fmt::format("{}[{}]", expression, quote(name)),
              field, parts);
}

class BodyWriter {
 public:
  BodyWriter(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets)
      : task_(task), outcome_(outcome), secrets_(secrets), variables_(task, outcome.routine, secrets) {
    for (const auto& variable : task.variables) names_.insert(variable.first);
    for (const Tool& tool : task.tools) names_.insert(tool.name.substr(0, tool.name.find('.')));
    for (const std::string& name : secret_names(secrets)) names_.insert(name);
  }

  Body write() && {
    const agent::Routine& routine = outcome_.routine;
    body_.needs_model = routine.steps_obstacle;
    for (const agent::Move& move : routine.moves) std::visit([&](const auto& one) { add(one); }, move);
    add_answer();
    name_results();
    if (variables_.has_stray_secret()) give_up("a locator or a text would have to hold a secret");
    // Lines that cannot be replayed are of no use, and may hold what must not be stored.
    if (!body_.needs_model.empty()) return {.needs_model = body_.needs_model};
    if (!body_.answer) body_.needs_model = routine.answer_obstacle;
    body_.used_variables = variables_.used();

    // The end check decides nothing, so it has no say in which variables are used.
    for (const Reading& check : routine.end_check) {
      const BodyVariables before = variables_;
      const std::string line = "expect " + source(check);
      if (!variables_.has_stray_secret() && !holds_secret(secrets_, line)) body_.end_check.push_back({line});
      variables_ = before;
    }
    if (!origin_.empty())
      body_.steps.insert(body_.steps.begin(),
                         {fmt::format(R"(let {} = capture(page.url, /^\w+:\/\/[^\/]+/))", origin_)});
    return std::move(body_);
  }

 private:
  using Use = BodyVariables::Use;

  struct ToolResult {
    std::string name;
    size_t line = 0;
    size_t made_up_before = 0;
    std::vector<std::pair<std::string, Value>> parts;
    bool is_answer = false;
  };

  void give_up(const std::string& reason) {
    if (body_.needs_model.empty()) body_.needs_model = reason;
  }

  // A repaired body keeps the lines that went before, and their names.
  std::string fresh_name(const std::string& stem) {
    for (size_t rank = task_.already_done.size() + 1;; ++rank) {
      std::string name = rank == 1 ? stem : fmt::format("{}_{}", stem, rank);
      if (names_.insert(name).second) return name;
    }
  }

  void add(const agent::PageMove& move) {
    const Step& step = move.step;
    const bool opens = step.verb == "open" || step.verb == "new tab";
    const bool enters = step.verb == "fill" || step.verb == "type" || step.verb == "select";
    ir::Act act = ir::act_of(step);
    std::vector<Value> fingerprints(step.operands.size());
    for (size_t at = 0; at < step.operands.size(); ++at) {
      const Value& operand = step.operands[at];
      if (operand.is(Value::Type::locator)) {
        act.operands[at] = {variables_.locator(operand.as_locator())};
        fingerprints[at] =
            ir::blank_fingerprint(move.fingerprints.at(at), variables_.in_fingerprint(), secrets_);
      } else if (opens) {
        act.operands[at] = address(operand.text_or_empty());
      } else if (enters || step.verb == "dialog accept") {
        act.operands[at] = variables_.term(operand, enters ? Use::entry : Use::argument);
      } else {
        variables_.keep_constant(spelling_of(operand));
      }
    }
    body_.steps.push_back({statement_source({std::move(act)}), std::move(fingerprints)});
  }

  void add(const agent::CopyMove& move) {
    const std::string name = fresh_name("copied");
    const std::string reading = source(move.reading);
    // A replay gets here sooner than the model did, and a `let` does not look again.
    body_.steps.push_back({fmt::format(R"(expect {} != "")", reading)});
    body_.steps.push_back({fmt::format("let {} = {}", name, reading)});
    variables_.learn(name, move.text);
  }

  // An MCP server's tool takes an object, and an action its parameters in order.
  void add(const agent::ToolMove& move) {
    ir::Call call{move.name};
    const auto tool = std::ranges::find(task_.tools, move.name, &Tool::name);
    const size_t dot = move.name.find('.');
    if (dot != std::string::npos || tool == task_.tools.end()) {
      call.arguments.push_back(variables_.term(move.arguments, Use::argument));
    } else if (const Value& parameters = tool->parameters["properties"]; parameters.is(Value::Type::object)) {
      for (const auto& parameter : parameters.as_object())
        call.arguments.push_back(variables_.term(move.arguments[parameter.first], Use::argument));
    }
    const std::string stem = move.name.substr(dot + 1) + "_result";
    ToolResult result{fresh_name(is_plain_name(stem) ? stem : "result"), body_.steps.size(),
                      variables_.made_up().size()};
    if (!move.result.is_null()) add_parts(result.name, move.result, result.parts);
    for (const auto& [expression, value] : result.parts) variables_.learn(expression, value);
    results_.push_back(std::move(result));
    body_.steps.push_back({statement_source({std::move(call)})});
  }

  // What a model enters after a tool's result may come from it. Unless it is passed on, it would go stale.
  void name_results() {
    for (const ToolResult& result : results_) {
      const bool is_passed_on = std::ranges::any_of(
          result.parts, [&](const auto& part) { return variables_.has_swapped(part.first); });
      if (is_passed_on || result.is_answer)
        body_.steps[result.line].source.insert(0, "let " + result.name + " = ");
      const std::vector<std::string> told =
          spellings_in(result.parts.empty() ? Value() : result.parts[0].second);
      for (const std::string& text : std::span(variables_.made_up()).subspan(result.made_up_before)) {
        const auto has_it = [&](const std::string& one) { return agent::has_words(one, text); };
        const bool has_figure = text.find_first_of("0123456789") != std::string::npos;
        if (!told.empty() && (!is_passed_on || has_figure || std::ranges::any_of(told, has_it)))
          give_up("the model entered text that it may have worked out from a tool's result");
      }
    }
  }

  // An address on the site where the task began follows that site to another port or host.
  ir::Term address(const std::string& url) {
    const agent::Routine& routine = outcome_.routine;
    const auto is_under = [&](const std::string& root) {
      return !root.empty() && url.starts_with(root + "/");
    };
    const std::optional<net::Url> parsed = net::parse_typed_url(routine.base_url);
    std::string base = parsed ? parsed->origin() + parsed->path : "";
    if (base.ends_with('/')) base.pop_back();
    if (is_under(base)) return variables_.term(url.substr(base.size()), Use::address);

    const size_t path_at = std::min(url.find('/', url.find("//") + 2), url.size());
    ir::Term term = variables_.term(url.substr(path_at), Use::address);
    auto& pieces = std::get<ir::Interpolation>(term.form).pieces;
    if (is_under(routine.origin)) {
      if (origin_.empty()) origin_ = fresh_name("origin");
      pieces.emplace(pieces.begin(), ir::Variable{origin_});
    } else {
      variables_.keep_constant(url.substr(0, path_at));
      std::get<std::string>(pieces.front()).insert(0, url.substr(0, path_at));
    }
    return term;
  }

  std::optional<std::string> from_tools(const Value& answer) {
    for (auto result = results_.rbegin(); result != results_.rend(); ++result) {
      const auto part = std::ranges::find(result->parts, answer, &std::pair<std::string, Value>::second);
      if (part == result->parts.end()) continue;
      result->is_answer = true;
      return part->first;
    }
    if (!answer.is(Value::Type::object)) return std::nullopt;
    std::vector<std::string> fields;
    for (const auto& [name, field] : answer.as_object()) {
      const std::optional<std::string> part = from_tools(field);
      if (!part) return std::nullopt;
      fields.push_back(key_source(name) + ": " + *part);
    }
    return fmt::format("{{{}}}", fmt::join(fields, ", "));
  }

  void add_answer() {
    const agent::Routine& routine = outcome_.routine;
    if (routine.answer) {
      body_.answer = source(*routine.answer);
    } else if (!routine.answer_obstacle.empty()) {
      body_.answer = from_tools(outcome_.answer);
    }
  }

  static std::string key_source(const std::string& name) { return is_plain_name(name) ? name : quote(name); }

  std::string pattern_source(const Reading& reading) {
    static const RE2 escapes(R"(\\[bdsw]|\\)");
    std::string text = reading.argument;
    RE2::GlobalReplace(&text, escapes, "");
    variables_.keep_constant(text);
    return to_string(Value(Pattern{reading.argument}));
  }

  std::string target_source(const Reading& reading) {
    return reading.target ? hag_expression({variables_.locator(*reading.target)}) : "it";
  }

  std::string read_source(const Reading& reading, bool is_negated) {
    using enum Query::Kind;
    static const std::map<Query::Kind, std::pair<std::string_view, std::string_view>> states = {
        {visible, {"visible", "hidden"}},
        {enabled, {"enabled", "disabled"}},
        {checked, {"checked", "not checked"}}};
    if (reading.query == url || reading.query == title)
      return reading.query == url ? "page.url" : "page.title";
    const std::string target = target_source(reading);
    if (const auto state = states.find(reading.query); state != states.end())
      return fmt::format("{} is {}", target, is_negated ? state->second.second : state->second.first);
    if (reading.query == attribute) return fmt::format("attr {} of {}", quote(reading.argument), target);
    return fmt::format("{} of {}",
                       reading.query == count   ? "count"
                       : reading.query == value ? "value"
                                                : "text",
                       target);
  }

  std::string object_source(const Reading& object) {
    std::string fields;
    for (const Reading& part : object.parts)
      fields += fmt::format("{}: {},\n", key_source(part.field), source(part));
    return "{\n" + fields + "}";
  }

  std::string source(const Reading& reading) {
    const auto part = [&] { return source(reading.parts[0]); };
    switch (reading.kind) {
      case Reading::Kind::read:
        return read_source(reading, false);
      case Reading::Kind::number:
        return fmt::format("number({})", part());
      case Reading::Kind::capture:
        return fmt::format("capture({}, {})", part(), pattern_source(reading));
      case Reading::Kind::lower:
        return fmt::format("lower({})", part());
      case Reading::Kind::joined:
        return fmt::format(R"(replace({}, " ", {}))", part(), quote(reading.argument));
      case Reading::Kind::matches:
        return fmt::format("{} matches {}", part(), pattern_source(reading));
      case Reading::Kind::equals:
        return fmt::format("{} == {}", part(), quote(reading.argument));
      case Reading::Kind::negation:
        if (reading.parts[0].kind == Reading::Kind::read) return read_source(reading.parts[0], true);
        return fmt::format("not ({})", part());
      case Reading::Kind::either:
        return part() + " or " + source(reading.parts[1]);
      case Reading::Kind::object:
        return object_source(reading);
      case Reading::Kind::each:
        break;
    }
    const std::string rows = target_source(reading);
    if (reading.parts[0].kind == Reading::Kind::object) return fmt::format("each {} {}", rows, part());
    return fmt::format(R"(pluck(each {} {{item: {}}}, "item"))", rows, part());
  }

  const agent::Task& task_;
  const agent::Outcome& outcome_;
  const Secrets& secrets_;
  BodyVariables variables_;
  std::set<std::string> names_;
  std::vector<ToolResult> results_;
  std::string origin_;  // The name of the variable for it, once an address needs one.
  Body body_;
};

}  // namespace

Body write_body(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets) {
  return BodyWriter(task, outcome, secrets).write();
}

}  // namespace hag::codegen
