#include "interpreter/api/task_recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/recording.hpp>

#include "runtime/agent/compile/wording.hpp"
#include "runtime/ir/file.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag {

Recording::Recording() : Recording(ir::Recording()) {}

Recording::Recording(ir::Recording content)
    : content_(std::make_shared<const ir::Recording>(std::move(content))) {}

namespace library {
namespace {

using agent::Reading;
using ir::Act;
using ir::Call;
using ir::Operation;
using ir::Term;

class TaskRecorder {
 public:
  TaskRecorder(const agent::Task& task, const Secrets& secrets) : task_(task), secrets_(secrets) {
    for (const auto& [name, value] : task.variables) {
      const Value shown = conceal_value(secrets, value);
      if (shown != value) continue;
      known_.push_back({name, value});
      made_.inputs.push_back({.name = name, .fallback = ir::term_of(value)});
    }
    for (const std::string& name : secret_names(secrets)) known_.push_back({name, stand_in(name), true});
  }

  ir::Recording write(const agent::Routine& routine, const std::string& start_url) && {
    made_.description = conceal(secrets_, task_.instruction);
    if (!start_url.starts_with("about:")) add(agent::PageMove{{"open", {conceal(secrets_, start_url)}}});
    const size_t opening = made_.flow.size();
    obstacle_ = routine.steps_obstacle;
    for (const agent::Move& move : routine.moves)
      std::visit([this](const auto& one) { this->add(one); }, move);
    // The end check decides nothing, so a part that holds a secret can go.
    for (const Reading& check : routine.end_check) {
      const ir::Statement statement{Act{"expect", {term_for(check)}}};
      if (!leaks({statement})) made_.flow.push_back(statement);
    }
    if (leaks(made_.flow)) obstacle_ = "a locator or a text would have to hold a secret";
    if (!obstacle_.empty()) {
      made_.flow.resize(opening);
      if (leaks(made_.flow)) made_.flow.clear();
      made_.flow.push_back(
          {ir::AiStep{task_.verb, term_for(made_.description)}, "Needs a model: " + obstacle_});
    }
    const std::set<std::string> used = ir::variables_in(made_.flow);
    for (const std::string& name : secret_names(secrets_)) {
      if (used.contains(name) || !obstacle_.empty())
        made_.inputs.push_back({.name = name, .is_secret = true});
    }
    return std::move(made_);
  }

 private:
  bool leaks(const ir::Flow& flow) const {
    return holds_secret(secrets_, ir::dump_recording({.flow = flow}));
  }

  Term term_for(const Value& value) const { return ir::term_of(concealed(value), known_); }

  Value concealed(const Value& value) const {
    if (!value.is(Value::Type::locator)) return conceal_value(secrets_, value);
    Locator::Node node = value.as_locator().node();
    if (auto* text = node.text ? std::get_if<std::string>(&*node.text) : nullptr)
      *text = conceal(secrets_, *text);
    for (Locator& part : node.parts) part = concealed(part).as_locator();
    return Locator(std::move(node));
  }

  Term term_for(const Reading& reading) const {
    const auto part = [&](size_t at = 0) { return term_for(reading.parts.at(at)); };
    const auto text = [&] { return term_for(Value(reading.argument)); };
    const auto pattern = [&] { return Term{Value(Pattern{reading.argument})}; };
    switch (reading.kind) {
      case Reading::Kind::number:
        return {Call{"number", {part()}}};
      case Reading::Kind::capture:
        return {Call{"capture", {part(), pattern()}}};
      case Reading::Kind::lower:
        return {Call{"lower", {part()}}};
      case Reading::Kind::joined:
        return {Call{"replace", {part(), Term{Value(" ")}, text()}}};
      case Reading::Kind::matches:
        return {Operation{"matches", {part(), pattern()}}};
      case Reading::Kind::equals:
        return {Operation{"==", {part(), text()}}};
      case Reading::Kind::negation:
        return {Operation{"not", {part()}}};
      case Reading::Kind::either:
        return {Operation{"or", {part(), part(1)}}};
      default:  // Only an answer has lists and objects.
        break;
    }
    ir::Read read{reading.query};
    if (const auto& target = reading.target ? reading.target : task_.scope;
        target && reading.query != Query::Kind::url && reading.query != Query::Kind::title)
      read.target = {term_for(Value(*target))};
    if (reading.query == Query::Kind::attribute) read.argument = {Term{Value(reading.argument)}};
    return {std::move(read)};
  }
  Term term_for(const std::string& text) const { return term_for(Value(text)); }

  void add(const agent::PageMove& move) {
    Act act = ir::act_of(move.step);
    for (size_t at = 0; at < act.operands.size(); ++at) {
      const Value& operand = move.step.operands[at];
      const bool is_key = move.step.verb == "press" && at == 0;
      if (!is_key && !operand.is(Value::Type::number)) act.operands[at] = term_for(operand);
      if (operand.is(Value::Type::text) && !is_key) check_origin_of(act.operands[at], operand.as_text());
    }
    for (const Value& seen : move.fingerprints)
      act.clues.push_back({.fingerprint = ir::blank_fingerprint(seen, task_.variables, secrets_)});
    if (move.step.verb == "open") name_base(act.operands[0], move.step.operands[0].as_text());
    made_.flow.push_back({std::move(act)});
  }

  // So that a replay can be pointed at another copy of the site.
  void name_base(Term& address, const std::string& written) {
    const std::optional<net::Url> url = net::parse_url(written);
    if (!url || !url->scheme.starts_with("http")) return;
    if (base_.empty() && !is_taken("base")) {
      base_ = url->origin();
      made_.inputs.insert(made_.inputs.begin(), {.name = "base", .fallback = Term{Value(base_)}});
    }
    if (base_.empty() || !written.starts_with(base_ + "/")) return;
    address = ir::joined_text({Term{ir::Variable{"base"}}, term_for(written.substr(base_.size()))});
  }

  // What the model made of a tool's result would go stale.
  void check_origin_of(const Term& term, const std::string& text) {
    const bool is_given = task_.instruction.find(text) != std::string::npos;
    if (has_tool_results_ && term.as<Value>() != nullptr && !is_given)
      obstacle_ = "the model entered text that it may have worked out from a tool's result";
  }

  void add(const agent::CopyMove& move) {
    const Term reading = term_for(move.reading);
    // A replay gets here sooner than the model did, and a `let` does not look again.
    made_.flow.push_back({Act{"expect", {Term{Operation{"!=", {reading, Term{Value("")}}}}}}});
    declare("copied", reading, move.text);
  }

  void add(const agent::ToolMove& move) {
    const Term call{Call{move.name, {term_for(move.arguments)}}};
    if (move.result.is_null()) {
      made_.flow.push_back({*call.as<Call>()});
      return;
    }
    has_tool_results_ = true;
    const std::string name = declare("result", call, move.result);
    if (!move.result.is(Value::Type::object)) return;
    for (const auto& [key, part] : move.result.as_object())
      declare(name + "_part", {Operation{"[]", {Term{ir::Variable{name}}, Term{Value(key)}}}}, part);
  }

  bool is_taken(const std::string& name) const {
    return std::ranges::count(known_, name, &ir::Known::name) > 0;
  }

  std::string declare(const std::string& stem, Term term, const Value& value) {
    std::string name = stem;
    for (int rank = 2; is_taken(name); ++rank) name = fmt::format("{}_{}", stem, rank);
    made_.flow.push_back({ir::Let{name, std::move(term)}});
    known_.push_back({name, conceal_value(secrets_, value)});
    return name;
  }

  const agent::Task& task_;
  const Secrets& secrets_;
  std::vector<ir::Known> known_;
  ir::Recording made_;
  std::string base_;
  std::string obstacle_;
  bool has_tool_results_ = false;
};

}  // namespace

ir::Recording recording_of(const agent::Task& task, const agent::Routine& routine,
                           const std::string& start_url, const Secrets& secrets) {
  return TaskRecorder(task, secrets).write(routine, start_url);
}

}  // namespace library
}  // namespace hag
