#include "codegen/lock/body_compiler.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "codegen/emit/hag/terms.hpp"
#include "codegen/lock/body_variables.hpp"
#include "grammar/vocabulary.hpp"
#include "runtime/agent/compile/wording.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::codegen {
namespace {

using agent::Reading;
using ir::Operation;
using ir::Term;

// An item or a field of a tool's result, or all of it.
struct ResultPart {
  Term term;
  Value value;
};

// The whole comes first.
void add_parts(const Term& term, const Value& value, std::vector<ResultPart>& parts) {
  constexpr size_t most_parts = 500;
  if (parts.size() == most_parts) return;
  parts.push_back({term, value});
  const auto add = [&](Value key, const Value& part) {
    add_parts({Operation{"[]", {term, Term{std::move(key)}}}}, part, parts);
  };
  const Value::List& items = value.list_or_empty();
  for (size_t at = 0; at < items.size(); ++at) add(static_cast<double>(at), items[at]);
  if (!value.is(Value::Type::object)) return;
  for (const auto& [name, field] : value.as_object()) add(name, field);
}

class BodyCompiler {
 public:
  BodyCompiler(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets,
               const BodySetting& setting)
      : task_(task),
        outcome_(outcome),
        secrets_(secrets),
        setting_(setting),
        variables_(task, outcome.routine, secrets),
        origin_(setting.origin_variable) {
    for (const auto& variable : task.variables) names_.insert(variable.first);
    for (const Tool& tool : task.tools) names_.insert(tool.name.substr(0, tool.name.find('.')));
    for (const std::string& name : secret_names(secrets)) names_.insert(name);
  }

  CompiledBody compile() && {
    const agent::Routine& routine = outcome_.routine;
    body_.needs_model = routine.steps_obstacle;
    for (const agent::Move& move : routine.moves) std::visit([&](const auto& one) { add(one); }, move);
    add_answer();
    name_results();
    if (variables_.has_stray_secret()) give_up("a locator or a text would have to hold a secret");
    // Steps that cannot be replayed are of no use, and may hold what must not be stored.
    if (!body_.needs_model.empty()) return {.needs_model = body_.needs_model};
    if (!body_.answer) body_.needs_model = routine.answer_obstacle;
    body_.used_variables = variables_.used();
    body_.doubted_variables = variables_.doubted();
    for (const Reading& check : routine.end_check) add_end_check(check);
    if (origin_ != setting_.origin_variable) declare_origin();
    return std::move(body_);
  }

 private:
  using Use = BodyVariables::Use;

  struct ToolResult {
    std::string name;
    size_t step = 0;
    size_t made_up_before = 0;
    std::vector<ResultPart> parts;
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
    ir::Act act = ir::act_of(step);
    act.clues.resize(step.operands.size());
    for (size_t at = 0; at < step.operands.size(); ++at) {
      const Value& operand = step.operands[at];
      const auto is = [&](OperandRole role) { return operand_index(step.verb, role) == at; };
      if (operand.is(Value::Type::locator)) {
        act.operands[at] = {variables_.locator(operand.as_locator())};
        act.clues[at].fingerprint =
            ir::blank_fingerprint(move.fingerprints.at(at), variables_.in_fingerprint(), secrets_);
      } else if (is(OperandRole::address)) {
        act.operands[at] = address(operand.text_or_empty());
      } else if (is(OperandRole::text) || is(OperandRole::choice)) {
        act.operands[at] = variables_.term(operand, Use::entry);
      } else if (is(OperandRole::answer)) {
        act.operands[at] = variables_.term(operand, Use::argument);
      } else {
        variables_.keep_constant(spelling_of(operand));
      }
    }
    body_.steps.push_back({std::move(act)});
  }

  void add(const agent::CopyMove& move) {
    const std::string name = fresh_name("copied");
    const Term reading = term_for(move.reading);
    // A replay gets here sooner than the model did, and a `let` does not look again.
    body_.steps.push_back({ir::Act{"expect", {Term{Operation{"!=", {reading, Term{Value("")}}}}}}});
    body_.steps.push_back({ir::Let{name, reading}});
    variables_.learn({ir::Variable{name}}, move.text);
  }

  void add(const agent::ToolMove& move) {
    ir::CallTerm call{move.name, arguments_of(move)};
    const std::string stem = move.name.substr(move.name.find('.') + 1) + "_result";
    ToolResult result{fresh_name(is_plain_name(stem) ? stem : "result"), body_.steps.size(),
                      variables_.made_up().size()};
    if (!move.result.is_null()) add_parts({ir::Variable{result.name}}, move.result, result.parts);
    for (const ResultPart& part : result.parts) variables_.learn(part.term, part.value);
    results_.push_back(std::move(result));
    body_.steps.push_back({std::move(call)});
  }

  std::vector<Term> arguments_of(const agent::ToolMove& move) {
    const auto tool = std::ranges::find(task_.tools, move.name, &Tool::name);
    const bool is_action = move.name.find('.') == std::string::npos && tool != task_.tools.end();
    if (!is_action || setting_.actions_take_an_object)
      return {variables_.term(move.arguments, Use::argument)};
    std::vector<Term> arguments;
    if (const Value& parameters = tool->parameters["properties"]; parameters.is(Value::Type::object)) {
      for (const auto& parameter : parameters.as_object())
        arguments.push_back(variables_.term(move.arguments[parameter.first], Use::argument));
    }
    return arguments;
  }

  // What a model enters after a tool's result may come from it. Unless it is passed on, it would go stale.
  void name_results() {
    for (const ToolResult& result : results_) {
      const bool is_passed_on = std::ranges::any_of(
          result.parts, [&](const ResultPart& part) { return variables_.has_swapped(part.term); });
      if (is_passed_on || result.is_answer) {
        ir::Statement& step = body_.steps[result.step];
        ir::Let named{result.name, {*step.as<ir::CallTerm>()}};
        step.form = std::move(named);
      }
      const std::vector<std::string> told =
          spellings_in(result.parts.empty() ? Value() : result.parts[0].value);
      for (const std::string& text : std::span(variables_.made_up()).subspan(result.made_up_before)) {
        const auto has_it = [&](const std::string& one) { return agent::has_words(one, text); };
        const bool has_figure = text.find_first_of("0123456789") != std::string::npos;
        if (!told.empty() && (!is_passed_on || has_figure || std::ranges::any_of(told, has_it)))
          give_up("the model entered text that it may have worked out from a tool's result");
      }
    }
  }

  // An address on the site where the task began follows that site to another port or host.
  Term address(const std::string& url) {
    const agent::Routine& routine = outcome_.routine;
    const auto is_under = [&](const std::string& root) {
      return !root.empty() && url.starts_with(root + "/");
    };
    const std::optional<net::Url> parsed = net::parse_typed_url(routine.base_url);
    std::string base = parsed ? parsed->origin() + parsed->path : "";
    if (base.ends_with('/')) base.pop_back();
    if (is_under(base)) return variables_.term(url.substr(base.size()), Use::address);

    const size_t path_at = std::min(url.find('/', url.find("//") + 2), url.size());
    const Term path = variables_.term(url.substr(path_at), Use::address);
    if (is_under(routine.origin)) {
      if (origin_.empty()) origin_ = fresh_name("origin");
      return ir::joined_text({Term{ir::Variable{origin_}}, path});
    }
    variables_.keep_constant(url.substr(0, path_at));
    return ir::joined_text({Term{Value(url.substr(0, path_at))}, path});
  }

  void declare_origin() {
    const Term url{ir::Read{Query::Kind::url}};
    const Term origin{ir::CallTerm{"capture", {url, Term{Value(Pattern{R"(^\w+:\/\/[^\/]+)"})}}}};
    body_.steps.insert(body_.steps.begin(), ir::Statement{ir::Let{origin_, origin}});
  }

  // It decides nothing, so it has no say in which variables are used, and a part that holds a secret can go.
  void add_end_check(const Reading& check) {
    const BodyVariables before = variables_;
    const Term condition = term_for(check);
    if (!variables_.has_stray_secret() && !holds_secret(secrets_, hag_expression(condition)))
      body_.end_check.push_back({ir::Act{"expect", {condition}}});
    variables_ = before;
  }

  std::optional<Term> from_tools(const Value& answer) {
    for (auto result = results_.rbegin(); result != results_.rend(); ++result) {
      const auto part = std::ranges::find(result->parts, answer, &ResultPart::value);
      if (part == result->parts.end()) continue;
      result->is_answer = true;
      return part->term;
    }
    if (!answer.is(Value::Type::object)) return std::nullopt;
    ir::ObjectTerm object;
    for (const auto& [name, field] : answer.as_object()) {
      std::optional<Term> part = from_tools(field);
      if (!part) return std::nullopt;
      object.fields.push_back({name, std::move(*part)});
    }
    return Term{std::move(object)};
  }

  void add_answer() {
    const agent::Routine& routine = outcome_.routine;
    if (routine.answer) {
      body_.answer = term_for(*routine.answer);
    } else if (!routine.answer_obstacle.empty()) {
      body_.answer = from_tools(outcome_.answer);
    }
  }

  Term pattern_in(const Reading& reading) {
    static const RE2 escapes(R"(\\[bdsw]|\\)");
    std::string text = reading.argument;
    RE2::GlobalReplace(&text, escapes, "");
    variables_.keep_constant(text);
    return {Value(Pattern{reading.argument})};
  }

  Term target_in(const Reading& reading) {
    const std::optional<Locator>& target = reading.target ? reading.target : setting_.scope;
    if (target) return {variables_.locator(*target)};
    return {ir::LocatorTerm{.kind = Locator::Kind::element}};
  }

  Term read_for(const Reading& reading) {
    using enum Query::Kind;
    ir::Read read{reading.query};
    if (reading.query != url && reading.query != title) read.target.push_back(target_in(reading));
    if (reading.query == attribute) read.argument.push_back({Value(reading.argument)});
    return {std::move(read)};
  }

  Term object_for(const Reading& reading) {
    ir::ObjectTerm object;
    for (const Reading& part : reading.parts) object.fields.push_back({part.field, term_for(part)});
    return {std::move(object)};
  }

  // `each` gives objects only, so anything else is put in one and taken out again.
  Term list_for(const Reading& reading) {
    const Term rows = target_in(reading);
    const Term item = term_for(reading.parts[0]);
    if (item.as<ir::ObjectTerm>() != nullptr) return {Operation{"each", {rows, item}}};
    const Term objects{Operation{"each", {rows, Term{ir::ObjectTerm{{ir::Field{"item", item}}}}}}};
    return {ir::CallTerm{"pluck", {objects, Term{Value("item")}}}};
  }

  Term term_for(const Reading& reading) {
    const auto part = [&](size_t at = 0) { return term_for(reading.parts.at(at)); };
    const Term text{Value(reading.argument)};
    switch (reading.kind) {
      case Reading::Kind::read:
        return read_for(reading);
      case Reading::Kind::number:
        return {ir::CallTerm{"number", {part()}}};
      case Reading::Kind::capture:
        return {ir::CallTerm{"capture", {part(), pattern_in(reading)}}};
      case Reading::Kind::lower:
        return {ir::CallTerm{"lower", {part()}}};
      case Reading::Kind::joined:
        return {ir::CallTerm{"replace", {part(), Term{Value(" ")}, text}}};
      case Reading::Kind::matches:
        return {Operation{"matches", {part(), pattern_in(reading)}}};
      case Reading::Kind::equals:
        return {Operation{"==", {part(), text}}};
      case Reading::Kind::negation:
        return {Operation{"not", {part()}}};
      case Reading::Kind::either:
        return {Operation{"or", {part(), part(1)}}};
      case Reading::Kind::object:
        return object_for(reading);
      case Reading::Kind::each:
        break;
    }
    return list_for(reading);
  }

  const agent::Task& task_;
  const agent::Outcome& outcome_;
  const Secrets& secrets_;
  const BodySetting& setting_;
  BodyVariables variables_;
  std::set<std::string> names_;
  std::vector<ToolResult> results_;
  std::string origin_;  // The name of the variable for it, once there is one.
  CompiledBody body_;
};

}  // namespace

CompiledBody compile_body(const agent::Task& task, const agent::Outcome& outcome, const Secrets& secrets,
                          const BodySetting& setting) {
  return BodyCompiler(task, outcome, secrets, setting).compile();
}

bool is_plain_name(const std::string& name) {
  static const RE2 word("[A-Za-z_][A-Za-z0-9_]*");
  return RE2::FullMatch(name, word) && !grammar::is_reserved(name) && !grammar::is_joining_word(name);
}

}  // namespace hag::codegen
