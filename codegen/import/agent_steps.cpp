#include "codegen/import/agent_steps.hpp"

#include "codegen/import/shorthand.hpp"
#include "runtime/core/patterns.hpp"

namespace hag::codegen {

using namespace ir;

void AgentSteps::start_at(const std::string& url) {
  if (is_started_) return;
  if (!url.empty() && !url.starts_with("about:") && !url.starts_with("chrome:")) return open(url);
  is_started_ = true;
  flow_.push_back(importer_.missing_start(options_));
}

void AgentSteps::open(const std::string& url, bool in_new_tab) {
  const bool is_first = !std::exchange(is_started_, true);
  const bool is_replaced = is_first && !options_.start_url.empty();
  add({in_new_tab && !is_first ? "new tab" : "open", {literal(is_replaced ? options_.start_url : url)}});
}

void AgentSteps::add(Act act, const std::string& sentence) {
  act.sentence = sentence;
  flow_.push_back({std::move(act), "", origin_});
}

void AgentSteps::add_script(Term script) {
  flow_.push_back({Let{"", std::move(script)}, "", origin_});
}

void AgentSteps::leave_to_model(AiVerb verb, const Term& instruction) {
  note("needs a model");
  flow_.push_back({AiStep{verb, instruction, verb == AiVerb::extract}, "", origin_});
}

Result<void> AgentSteps::take(const Result<void>& done) {
  if (done) return {};
  if (done.error().kind != ErrorKind::failure) return usage_error(origin_ + ": " + done.error().message);
  flow_.push_back(importer_.cannot_convert(origin_, done.error().message));
  return {};
}

Term AgentSteps::text(const std::string& written, const Pattern& placeholder, bool is_secret) {
  std::vector<Term> pieces;
  const auto take_name = [&](std::string_view before, Groups groups) -> Result<void> {
    const std::string name(groups[1]);
    if (!inputs_.contains(name))
      inputs_[name] = importer_.add_input(name, is_secret || mentions_secret(name));
    pieces.push_back(literal(before));
    pieces.push_back(inputs_[name]);
    return {};
  };
  const std::string_view rest = for_each_match(written, placeholder, take_name).value_or(written);
  if (pieces.size() == 2 && text_in(pieces[0]).empty() && rest.empty()) return pieces[1];
  pieces.push_back(literal(rest));
  return joined_text(std::move(pieces));
}

Result<Imported> AgentSteps::finish(const std::string& description) && {
  return std::move(importer_).finish(std::move(flow_), description);
}

}  // namespace hag::codegen
