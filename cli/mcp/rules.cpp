#include "cli/mcp/rules.hpp"

#include <fmt/format.h>

#include <set>

#include "cli/scripts/task_request.hpp"
#include "grammar/walk.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "runtime/browser/context/guard.hpp"
#include "runtime/browser/steps/navigate.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli::mcp_server {
namespace {

std::filesystem::path real_path(const std::filesystem::path& path) {
  std::error_code ignored;
  return weakly_canonical(absolute_path(path), ignored);
}

tl::unexpected<Error> only_in_files(std::string_view what, std::string_view when = "") {
  return usage_error(fmt::format("`run` does not take {}{}", what, when),
                     {"write it in a script, and run that with `test`"});
}

tl::unexpected<Error> no_ai_steps() {
  return usage_error("`run` does not take AI steps",
                     {"take the steps yourself; in a script, `test` with `update` asks you for its body"});
}

class StatementCheck {
 public:
  StatementCheck(const stdlib::Library& library, const agent::Policy& policy)
      : library_(library), policy_(policy) {}

  Result<void> of(const grammar::Statement& statement) {
    if (const auto* step = statement.as<grammar::StepStatement>()) {
      if (const auto at = operand_index(step->step->verb, OperandRole::text))
        entered_.insert(step->operands[*at].get());
    }
    if (statement.as<grammar::Test>() != nullptr || statement.as<grammar::Hook>() != nullptr)
      return usage_error("`run` takes a test's steps, without the block around them",
                         {"`save` with `test` then makes a test of them"});
    if (statement.as<grammar::Context>() != nullptr || statement.as<grammar::Session>() != nullptr)
      return only_in_files("a block that needs a page of its own");
    if (statement.as<grammar::McpServer>() != nullptr) return only_in_files("`mcp`");
    if (const auto* import = statement.as<grammar::Import>()) return check_in_project(import->path.text);
    return {};
  }

  Result<void> of(const grammar::Expression& expression) {
    if (expression.as<grammar::AiStep>() != nullptr) return no_ai_steps();
    if (expression.as<grammar::ParallelFor>() != nullptr) return only_in_files("`parallel for`");
    if (expression.as<grammar::JavaScript>() != nullptr) return unless_guarded("`js`");
    if (const auto* call = expression.as<grammar::Call>()) return of(*call);
    if (const auto* text = expression.as<grammar::TextLiteral>()) {
      for (const std::string& name : secret_names(policy_.secrets)) {
        if (text->value == stand_in(name))
          return usage_error("a secret is a variable here",
                             {fmt::format("write {}, with no quotes or braces", name)});
      }
    }
    const auto* variable = expression.as<grammar::Variable>();
    if (variable == nullptr || entered_.contains(&expression) || !secret_called(variable->name, policy_))
      return {};
    return usage_error(fmt::format("the secret `{}` can only be entered, whole", variable->name),
                       {fmt::format(R"(write: fill label "Password" with {})", variable->name)});
  }

 private:
  Result<void> of(const grammar::Call& call) {
    using stdlib::Builtin;
    const std::string name = fmt::format("`{}`", call.function.text);
    if (call.function.text.find('.') != std::string::npos) return only_in_files(name);
    const Builtin* builtin = library_.find(call.function.text);
    if (builtin == nullptr) return {};
    if (builtin->name == "totp" && !call.arguments.empty()) entered_.insert(call.arguments[0].get());
    if (builtin->reach == Builtin::Reach::files || builtin->reach == Builtin::Reach::environment)
      return only_in_files(name);
    return builtin->may_change_page() ? unless_guarded(name) : Result<void>();
  }

  Result<void> unless_guarded(std::string_view what) const {
    if (!has_secrets(policy_.secrets) && policy_.allowed_hosts.empty()) return {};
    return only_in_files(what, " while there are secrets or allowed hosts");
  }

  const stdlib::Library& library_;
  const agent::Policy& policy_;
  std::set<const grammar::Expression*> entered_;  // Where a secret may stand.
};

class StepChecker final : public interpreter::LockPolicy {
 public:
  explicit StepChecker(interpreter::Evaluator& evaluator) : evaluator_(evaluator) {}

  void begin(const grammar::Test* /*test*/) override {}
  Result<void> end() override { return {}; }

  Result<Value> fulfil(interpreter::AiRequest& request) override {
    return evaluator_.fault(request.step.head, no_ai_steps().value());
  }

  Result<void> perform(const interpreter::StepRequest& request) override {
    Page& page = *evaluator_.page_in_use();
    return evaluator_.at(request.blamed,
                         check(page, request.step).and_then([&] { return page.perform(request.step); }));
  }

 private:
  Result<void> check(Page& page, const Step& step) const {
    const interpreter::Host& host = evaluator_.host();
    browser::HealRequests none;
    const browser::StepRun run(page.context(), step, none, false);
    if (const Value* address = operand_of(step, OperandRole::address);
        address != nullptr && !address->is_null()) {
      const agent::Policy places{.allowed_hosts = host.allowed_hosts, .local_folder = real_path(".")};
      HAG_TRY(places.may_load(HAG_TRY(browser::address_of(run, address->as_text()))));
    }
    if (const Value* file = operand_of(step, OperandRole::output_file))
      HAG_TRY(check_in_project(file->as_text()));
    if (const Value* files = operand_of(step, OperandRole::input_file)) {
      for (const std::string& file : browser::texts_of(*files)) {
        HAG_TRY(check_in_project(run.input_path(file)));
        const bool is_sent = operand_of(step, OperandRole::target) != nullptr;
        if (is_sent && holds_secret(host.secrets(), read_file(run.input_path(file)).value_or("")))
          return failure(fmt::format("{} holds a secret, so it cannot be sent", quote(file)));
      }
    }
    const Value* key = operand_of(step, OperandRole::key);
    if (key != nullptr && has_secrets(host.secrets()) && agent::is_paste(key->text_or_empty()))
      return failure("pasting is not allowed while there are secrets; use fill");
    return {};
  }

  interpreter::Evaluator& evaluator_;
};

}  // namespace

Secrets given_secrets(const interpreter::Inputs& inputs) {
  interpreter::Redactor redactor{Secrets()};
  declare_secrets(inputs, redactor);
  constexpr std::string_view prefix = "HAG_SECRET_";
  for (const std::string& entry : current_environment()) {
    const size_t equals = entry.find('=');
    if (entry.starts_with(prefix) && equals != std::string::npos && equals + 1 < entry.size())
      redactor.declared(lower_ascii(entry.substr(prefix.size(), equals - prefix.size())),
                        entry.substr(equals + 1));
  }
  return redactor.secrets();
}

agent::Policy policy_for(const interpreter::RunOptions& run) {
  // The agent chooses what it opens, so that does not name a host, as it would in a script.
  const std::optional<net::Url> base = net::parse_typed_url(run.page.base_url);
  using Hosts = std::vector<std::string>;
  return {.secrets = given_secrets(run.inputs),
          .allowed_hosts = run.agent.allowed_hosts,
          .named_hosts = base ? Hosts{base->host} : Hosts{"localhost", "127.0.0.1", "[::1]"},
          .local_folder = real_path(".")};
}

Result<void> guard_page(Page& page, const agent::Policy& policy) {
  return browser::set_guard(page,
                            {[policy](const std::string& url) { return policy.may_load(url).has_value(); },
                             [policy](const std::string& origin, const std::string& text) {
                               return policy.may_enter(origin, text);
                             }});
}

std::optional<std::string> secret_called(const std::string& word, const agent::Policy& policy) {
  for (const std::string& name : secret_names(policy.secrets)) {
    if (lower_ascii(name) == lower_ascii(word)) return name;
  }
  return std::nullopt;
}

Result<void> check_statement(const grammar::Statement& statement, const stdlib::Library& library,
                             const agent::Policy& policy) {
  StatementCheck check(library, policy);
  Result<void> verdict;
  const auto visit = [&](const auto& part) {
    if (verdict) verdict = check.of(part);
    return verdict.has_value();
  };
  grammar::walk(statement, {visit, visit});
  return verdict;
}

std::unique_ptr<interpreter::LockPolicy> new_step_checker(interpreter::Evaluator& evaluator) {
  return std::make_unique<StepChecker>(evaluator);
}

Result<void> check_in_project(const std::filesystem::path& path) {
  const std::filesystem::path way = real_path(path).lexically_relative(real_path("."));
  if (!way.empty() && *way.begin() != "..") return {};
  return usage_error(
      fmt::format("{} is outside the folder that the server was started in", quote(path.string())),
      {"give a path inside " + real_path(".").string()});
}

}  // namespace hag::cli::mcp_server
