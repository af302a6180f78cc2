#include "interpreter/api/replay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/json.hpp>
#include <span>

#include "interpreter/api/terms.hpp"
#include "runtime/core/text.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::library {
namespace {

using ir::Statement;

class Replay {
 public:
  Replay(const Agent& agent, Page& page, const std::vector<Tool>& tools)
      : agent_(agent), terms_{page, tools} {}

  Result<void> check(const ir::Flow& flow) const {
    for (const Statement& statement : flow) {
      const auto* block = statement.as<ir::Block>();
      if (statement.as<ir::If>() || statement.as<ir::Try>() || statement.as<ir::Jump>() ||
          statement.as<ir::Function>() || (block != nullptr && block->kind != ir::Block::Kind::task)) {
        return usage_error(
            "this recording has tests, branches, loops or functions, which replay() does not run",
            {"run it with `hag replay`, or compile it from codegen::to_source(recording, \"cpp\")"});
      }
      if (block != nullptr) HAG_TRY(check(block->flow));
      const auto* call = statement.as<ir::Call>();
      std::string lack = call != nullptr ? terms_.lack_in({*call}) : "";
      ir::for_each_term(statement, [&](const ir::Term& term) {
        if (lack.empty()) lack = terms_.lack_in(term);
      });
      if (!lack.empty()) {
        return usage_error(
            fmt::format("this recording uses `{}`, which the agent does not have", lack),
            {"if it is an action or a server's tool, add it first; else run it with `hag replay`"});
      }
    }
    return {};
  }

  Result<void> bind(const std::vector<ir::Input>& inputs, const Value::Object& given) {
    std::vector<std::string> params;
    for (const ir::Input& input : inputs) {
      if (!input.is_secret) params.push_back(input.name);
    }
    for (const auto& [name, value] : given) {
      if (std::ranges::count(params, name) == 0)
        return usage_error(fmt::format("this recording has no param `{}`", name), did_you_mean(name, params));
    }
    terms_.variables = given;
    const Secrets& secrets = terms_.page.options().secrets;
    for (const ir::Input& input : inputs) {
      if (input.is_secret && std::ranges::count(secret_names(secrets), input.name) > 0) {
        set(input.name, reveal(secrets, stand_in(input.name)));
      } else if (Value(given).find(input.name) != nullptr) {
        continue;
      } else if (input.fallback) {
        set(input.name, HAG_TRY(terms_.value_of(*input.fallback)));
      } else {
        return usage_error(
            fmt::format("this recording needs a value for `{}`", input.name),
            {input.is_secret ? "add it to PageOptions::secrets" : "give it in ReplayOptions::variables"});
      }
    }
    return {};
  }

  Result<void> run(std::span<const Statement> flow) {
    for (const Statement& statement : flow) {
      if (const auto* act = statement.as<ir::Act>()) HAG_TRY(perform(*act));
      if (const auto* step = statement.as<ir::AiStep>()) HAG_TRY(ask_model(*step));
      if (const auto* call = statement.as<ir::Call>()) HAG_TRY(terms_.value_of({*call}));
      if (const auto* let = statement.as<ir::Let>()) set(let->name, HAG_TRY(terms_.value_of(let->value)));
      if (const auto* block = statement.as<ir::Block>()) HAG_TRY(run(block->flow));
      if (const auto* fail = statement.as<ir::Fail>()) return failure(fail->message);
    }
    return {};
  }

 private:
  void set(const std::string& name, Value value) {
    std::erase_if(terms_.variables, [&](const auto& variable) { return variable.first == name; });
    terms_.variables.emplace_back(name, std::move(value));
  }

  Result<void> perform(const ir::Act& act) {
    Page& page = terms_.page;
    if ((act.verb == "expect" || act.verb == "wait until") && !act.operands.empty()) {
      const auto holds = [&] { return terms_.value_of(act.operands[0]).map(&Value::is_true); };
      return page.expect("what held at this point of the recording", holds, act.within);
    }
    Step step{act.verb};
    step.operands = HAG_TRY(terms_.values_of(act.operands));
    if (act.verb == "print" || act.verb == "output" || act.verb == "fail") {
      const Value said = step.operands.empty() ? Value() : step.operands[0];
      const std::string text =
          page.options().secrets.mask(said.is(Value::Type::text) ? said.as_text() : dump_value(said));
      if (act.verb == "fail") return failure(text);
      if (page.options().listener) page.options().listener(Note{text});
      return {};
    }
    step.options.with = HAG_TRY(terms_.fields_of(act.with));
    step.options.within = act.within;
    for (size_t at = 0; at < step.operands.size(); ++at) {
      if (!step.operands[at].is(Value::Type::locator)) continue;
      const ir::Clues clues = at < act.clues.size() ? act.clues[at] : ir::Clues();
      for (const Value& fallback : HAG_TRY(terms_.values_of(clues.fallbacks))) {
        if (fallback.is(Value::Type::locator))
          step.operands[at] = step.operands[at].as_locator() | fallback.as_locator();
      }
      step.options.fingerprints.push_back(fingerprint_from(clues.fingerprint));
    }
    return page.perform(step);
  }

  Fingerprint fingerprint_from(const Value& stored) const {
    Fingerprint made{stored.is_null() ? "" : dump_value(stored), terms_.variables};
    std::erase_if(made.variables, [&](const auto& variable) {
      return made.json.find("${" + variable.first + "}") == std::string::npos;
    });
    return made;
  }

  Result<void> ask_model(const ir::AiStep& step) {
    Page& page = terms_.page;
    const std::string instruction = HAG_TRY(terms_.value_of(step.instruction)).text_or_empty();
    Value answer;
    if (step.verb == ir::AiVerb::ai) answer = HAG_TRY(agent_.ai(page, instruction)).answer;
    if (step.verb == ir::AiVerb::perform) HAG_TRY(agent_.perform(page, instruction));
    if (step.verb == ir::AiVerb::ask) answer = HAG_TRY(agent_.ask(page, instruction));
    if (step.verb == ir::AiVerb::extract) answer = HAG_TRY(agent_.extract(page, instruction));
    return step.outputs_answer ? perform({"output", {ir::term_of(answer)}}) : Result<void>();
  }

  const Agent& agent_;
  Terms terms_;
};

}  // namespace

Result<void> replay(const Agent& agent, Page& page, const ir::Recording& recording,
                    const ReplayOptions& options, const std::vector<Tool>& tools) {
  Replay one(agent, page, tools);
  HAG_TRY(one.check(recording.flow));
  HAG_TRY(one.bind(recording.inputs, options.variables));
  const auto* first = recording.flow.empty() ? nullptr : recording.flow.front().as<ir::Act>();
  const bool skips_first = options.starts_here && first != nullptr && first->verb == "open";
  return one.run(std::span(recording.flow).subspan(skips_first ? 1 : 0));
}

}  // namespace hag::library
