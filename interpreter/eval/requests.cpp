// Where a script's own HTTP requests may go, and where they may take a secret.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "interpreter/eval/evaluator.hpp"
#include "runtime/agent/policy.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/files.hpp"

namespace hag::interpreter {
namespace {

// Whether the user wrote the host down: in a script, a param, a secret, or a variable that a script reads.
bool is_spelled_out(const std::string& host, const Program& program, const Globals& globals) {
  const RE2 whole(fmt::format(R"((?i)(?:^|//|[@"'=]){}(?:$|[:/?#"'$]))", RE2::QuoteMeta(host)));
  for (const auto& module : program.modules) {
    if (RE2::PartialMatch(module->source().text(), whole)) return true;
    static const RE2 reading(R"(\benv\(\s*["'](\w+)["'])");
    re2::StringPiece rest(module->source().text());
    for (std::string name; RE2::FindAndConsume(&rest, reading, &name);) {
      if (RE2::PartialMatch(environment_variable(name), whole)) return true;
    }
    const Globals::OfFile* variables = globals.of(module->top_level());
    if (variables == nullptr) continue;
    for (const grammar::Statement& statement : module->script.statements) {
      const auto* param = statement.as<grammar::Param>();
      const auto* secret = statement.as<grammar::Secret>();
      if (param == nullptr && secret == nullptr) continue;
      const auto input = variables->find((param != nullptr ? param->name : secret->name).text);
      if (input != variables->end() && input->second.assignments == 0 &&
          RE2::PartialMatch(input->second.value.text_or_empty(), whole)) {
        return true;
      }
    }
  }
  return false;
}

}  // namespace

Result<void> Evaluator::may_request(const std::string& address, bool has_secret) const {
  const net::Url url = net::parse_url(address).value_or(net::Url());
  const std::optional<net::Url> base = net::parse_typed_url(host_.page_options.base_url);
  if (agent::is_listed(url, host_.allowed_hosts) || (base && base->origin() == url.origin())) return {};
  if (!host_.allowed_hosts.empty())
    return usage_error(fmt::format("{} is not among the allowed hosts", url.host));
  if (!has_secret || is_spelled_out(url.host, program_, globals_)) return {};
  return usage_error(
      fmt::format("a secret may not be sent to {}, which neither the script nor its settings name", url.host),
      {"if that host can be trusted with it, add it to `allowed_hosts`"});
}

}  // namespace hag::interpreter
