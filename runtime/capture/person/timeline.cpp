#include "runtime/capture/person/timeline.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <span>

#include "runtime/core/fresh_name.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/ir/fingerprints.hpp"

namespace hag::recorder {
namespace {

// The frame goes around the locator's outermost scope.
Locator in_frame(const Locator& locator, const Locator& frame) {
  const Locator::Node& node = locator.node();
  return node.kind == Locator::Kind::inside ? node.parts[0].in(in_frame(node.parts[1], frame))
                                            : locator.in(frame);
}

using ir::Act;
using ir::Operation;
using ir::Term;

bool has_element(const Entry& entry) {
  return std::ranges::any_of(entry.step.operands,
                             [](const Value& one) { return one.is(Value::Type::locator); });
}

bool only_moves_focus(const Entry& entry) {
  const Step& step = entry.step;
  return operand_index(step.verb, OperandRole::key) == 0 && !has_element(entry) && entry.dialogs.empty() &&
         (step.operands[0] == "Tab" || step.operands[0] == "Shift+Tab");
}

bool begins_secret_of(const Entry& earlier, const Entry& later) {
  return !earlier.secret.empty() && earlier.step.operands[0] == later.step.operands[0] &&
         later.step.operands[1] != earlier.step.operands[1] &&
         later.step.operands[1].text_or_empty().starts_with(earlier.step.operands[1].text_or_empty());
}

// Without the closing of the window, the Tabs on the way to an element that a step then names, and the first
// half of a password that was typed in two goes.
std::vector<const Entry*> entries_that_matter(std::span<const Entry> all) {
  while (!all.empty() && has_trait(all.back().step.verb, Trait::closes_tab)) all = all.first(all.size() - 1);
  std::vector<const Entry*> kept;
  for (const Entry& entry : all) {
    const bool takes_focus = has_element(entry) && !has_trait(entry.step.verb, Trait::checks | Trait::points);
    while (takes_focus && !kept.empty() && only_moves_focus(*kept.back())) kept.pop_back();
    if (!entry.secret.empty())
      std::erase_if(kept, [&](const Entry* one) { return begins_secret_of(*one, entry); });
    kept.push_back(&entry);
  }
  return kept;
}

Term condition_of(const std::string& read, const std::vector<Term>& operands) {
  const auto read_of = [&](Query::Kind kind) { return Term{ir::Read{kind, {operands[0]}}}; };
  if (read == "checked") return read_of(Query::Kind::checked);
  if (read == "unchecked") return {Operation{"not", {read_of(Query::Kind::checked)}}};
  if (read == "value") return {Operation{"==", {read_of(Query::Kind::value), operands[1]}}};
  if (read == "text") return {Operation{"contains", {read_of(Query::Kind::text), operands[1]}}};
  return read_of(Query::Kind::visible);
}

class Transcript {
 public:
  explicit Transcript(const std::filesystem::path& folder) : folder_(folder) {}

  // A page may show a secret before the step that types it again.
  void learn_secrets(const Entry& entry) {
    static const RE2 in_address(R"(^\w+://[^/?#@:]*:([^/?#]+)@)");
    const Value::List& operands = entry.step.operands;
    if (!entry.secret.empty()) learn(entry.secret, operands[1].text_or_empty());
    std::string password;
    const Value* address = operand_of(entry.step, OperandRole::address);
    if (address != nullptr && RE2::PartialMatch(address->text_or_empty(), in_address, &password))
      learn("password", password);
  }

  void add(const Entry& entry) {
    if (!has_trait(entry.step.verb, Trait::opens_tab) && !recording_.flow.empty() && entry.tab != tab_)
      add({"switch tab", {entry.tab_number}});
    tab_ = entry.tab;
    if (!entry.dialogs.empty()) add(entry.dialogs.front());
    if (std::ranges::any_of(entry.frames, [](const FrameName& name) { return !name->has_value(); })) {
      recording_.flow.push_back({ir::Fail{
          fmt::format("a `{}` happened here, in a frame that could not be named", entry.step.verb)}});
      return;
    }
    recording_.flow.push_back({act_for(entry)});
    if (entry.dialogs.size() > 1) {
      recording_.flow.back().comment = fmt::format(
          "This brought up {} dialogs. After the first, alerts are accepted and others dismissed.",
          entry.dialogs.size());
    }
  }

  ir::Recording finish() && { return std::move(recording_); }

 private:
  void add(const Step& step) { recording_.flow.push_back({ir::act_of(step, known_)}); }

  void learn(const std::string& stem, const std::string& text) {
    if (text.empty() || std::ranges::count(known_, Value(text), &ir::Known::value) > 0) return;
    const std::string name = fresh_name(
        stem, [&](const std::string& one) { return std::ranges::count(known_, one, &ir::Known::name) > 0; });
    known_.push_back({name, text, true});
    secrets_.add(name, text);
    recording_.inputs.push_back({.name = name, .is_secret = true});
  }

  Value nearby(Value files) const {
    for (Value& file : files.edit_list()) {
      const std::filesystem::path relative =
          std::filesystem::path(file.as_text()).lexically_relative(folder_);
      if (!relative.empty() && *relative.begin() != "..") file = relative.string();
    }
    return files.as_list().size() == 1 ? files.as_list().front() : files;
  }

  Act act_for(const Entry& entry) const {
    Step step = entry.step;
    for (Value& operand : step.operands) {
      if (!operand.is(Value::Type::locator)) continue;
      for (const FrameName& frame : entry.frames) operand = in_frame(operand.as_locator(), **frame);
    }
    if (Value* files = operand_of(step, OperandRole::input_file)) *files = nearby(*files);
    Act act = ir::act_of(step, known_);
    if (has_trait(step.verb, Trait::checks)) return {"expect", {condition_of(entry.read, act.operands)}};
    for (const Value& seen : entry.fingerprints)
      act.clues.push_back({.fingerprint = ir::blank_fingerprint(seen, {}, secrets_)});
    return act;
  }

  const std::filesystem::path& folder_;
  ir::Recording recording_;
  std::vector<ir::Known> known_;
  Secrets secrets_;
  std::string tab_;  // The one that a replay would be in by now.
};

}  // namespace

ir::Recording recording_of(const Timeline& timeline, const std::filesystem::path& folder) {
  const std::vector<const Entry*> entries = entries_that_matter(timeline);
  Transcript transcript(folder);
  for (const Entry* entry : entries) transcript.learn_secrets(*entry);
  for (const Entry* entry : entries) transcript.add(*entry);
  return std::move(transcript).finish();
}

}  // namespace hag::recorder
