#include "interpreter/author/rehearsal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "interpreter/author/proofs.hpp"
#include "interpreter/author/rules.hpp"
#include "interpreter/author/secret_reads.hpp"
#include "runtime/agent/done_steps.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/net/url.hpp"

namespace hag::interpreter {
namespace {

constexpr Duration time_to_read_copy = std::chrono::seconds(3);

// A number is typed as its digits.
bool is_same_operand(const Value& one, const Value& other) {
  return one == other || (!spellings_in(one).empty() && spellings_in(one) == spellings_in(other));
}

}  // namespace

Result<Value> Rehearsal::run(const std::string& source) {
  const auto run_code = [&](const LockedCode& code) -> Result<Value> {
    code_ = &code;
    Value answer = HAG_TRY(evaluator().run_once([&] { return evaluator().body_value(*code.block); }));
    if (is_detour(setting_.tape.effects().size(), false)) return answer;
    const grammar::Span last =
        code.block->statements.empty() ? grammar::Span() : code.block->statements.back().span;
    return evaluator().fault(last, stray("the body ends, but " + next_effect_in_words()).value());
  };
  Result<Value> answer = enter([&] { return with_code(source, run_code); });
  setting_.tab.hide();
  return answer;
}

bool Rehearsal::is_of_copy(const Locator& locator) const {
  const Locator::Node& node = locator.node();
  if (node.kind == Locator::Kind::element) return copied_elements_.contains(node.name);
  return std::ranges::any_of(node.parts, [&](const Locator& part) { return is_of_copy(part); });
}

// An element of the live page is on no copy, so it is found there as it was found at first.
Locator Rehearsal::on_copy(const Locator& locator) const {
  Locator::Node node = locator.node();
  if (node.kind == Locator::Kind::element && (is_of_copy(locator) || node.parts.empty())) return locator;
  for (Locator& part : node.parts) part = on_copy(part);
  if (node.kind != Locator::Kind::element) return Locator(std::move(node));
  return node.index > 0 ? node.parts[0].nth(node.index) : node.parts[0];
}

const agent::PageCopy* Rehearsal::page_at(size_t effect) const {
  const std::vector<Effect>& effects = setting_.tape.effects();
  // A call has no copy of its own, and seldom changes the page.
  while (effect < effects.size() && effects[effect].result) ++effect;
  return effect < effects.size() ? effects[effect].page.get() : setting_.last_page;
}

const Readings& Rehearsal::readings_at(size_t effect) const {
  const std::vector<Effect>& effects = setting_.tape.effects();
  return effect < effects.size() ? effects[effect].readings : setting_.tape.last_readings();
}

const PageCopies& Rehearsal::looks_at(size_t effect) const {
  const std::vector<Effect>& effects = setting_.tape.effects();
  return effect < effects.size() ? effects[effect].looks : setting_.tape.last_looks();
}

bool Rehearsal::show_other_look() {
  // With no step before it, a check is about the page that the answer is read from.
  look_ = at_ > 0 && look_ <= looks_at(at_).size() ? look_ + 1 : 0;
  return look_ > 0;
}

// A page that shows a secret is read through its copy, which has none.
bool Rehearsal::is_still() const {
  return setting_.change || is_elsewhere_ || look_ > 0 || at_ < setting_.tape.effects().size() ||
         (setting_.last_page != nullptr && setting_.last_page->shows_secret);
}

Result<Value> Rehearsal::read(Page& page, const Query& query) {
  has_read_ = true;
  has_read_elements_ = has_read_elements_ || query.target;
  if (!is_still() && !(query.target && is_of_copy(*query.target))) {
    setting_.tab.hide();
    return read_warily(page, query, setting_.secret_fields);
  }
  const Readings& readings = readings_at(at_);
  const bool remembers =
      !setting_.change && !is_elsewhere_ && (at_ < setting_.tape.effects().size() ? look_ == 0 : look_ <= 1);
  const auto known = remembers ? readings.find(reading_key(query)) : readings.end();
  return known != readings.end() ? known->second : read_copy(at_, query);
}

Result<Value> Rehearsal::read_copy(size_t effect, Query query) {
  const agent::PageCopy* copy = look_ > 1 ? looks_at(effect)[look_ - 2].get() : page_at(effect);
  if (is_elsewhere_ && (query.kind == Query::Kind::url || query.kind == Query::Kind::title))
    return "about:blank";
  if (copy != nullptr && query.kind == Query::Kind::url) return copy->url;
  if (copy != nullptr && query.kind == Query::Kind::title) return copy->title;
  if (copy != nullptr && query.kind == Query::Kind::dialog) return copy->dialog;
  const agent::Change change =
      is_elsewhere_ ? agent::Change::blank : setting_.change.value_or(agent::Change::none);
  const Result<void> shown =
      copy != nullptr ? setting_.tab.show(*copy, change)
                      : failure("there is no copy of the page as it was then, so keep to what was run");
  lacks_copy_ = lacks_copy_ || !shown;
  HAG_TRY(shown);
  if (query.target) query.target = on_copy(*query.target);
  if (query.if_missing == Query::IfMissing::wait) query.if_missing = Query::IfMissing::fail;
  query.within = time_to_read_copy;
  if (query.target && query.target->node().kind == Locator::Kind::inside &&
      copy->content.find(agent::unread_attribute) != std::string::npos) {
    const Query is_unread{.kind = Query::Kind::attribute,
                          .target = query.target->node().parts[1].first(),
                          .argument = agent::unread_attribute,
                          .if_missing = Query::IfMissing::give_null};
    lacks_copy_ = lacks_copy_ || page().read(is_unread) == Value("");
  }
  Value value = HAG_TRY(page().read(query));
  for (const Value& match : query.kind == Query::Kind::all ? value.list_or_empty() : Value::List())
    copied_elements_.insert(match.as_locator().node().name);
  return value;
}

Result<Value> Rehearsal::consult(const std::string& key, const Evaluator::Work& function) {
  const agent::PageCopy* copy = page_at(at_);
  if (key.starts_with("has_more_pages[") && copy != nullptr) {
    has_met_pager_ = copy->has_more_pages && setting_.change != agent::Change::blank && !is_elsewhere_;
    return has_met_pager_;
  }
  const Readings& readings = readings_at(at_);
  const auto known = readings.find(key);
  setting_.tab.hide();
  return known != readings.end() ? known->second : function();
}

tl::unexpected<Error> Rehearsal::stray(std::string message) {
  has_strayed_ = true;
  return failure(std::move(message));
}

std::string Rehearsal::next_effect_in_words() const {
  const std::vector<Effect>& effects = setting_.tape.effects();
  if (at_ == effects.size()) return "nothing more was done";
  const Effect& next = effects[at_];
  return "what was done next is: " +
         (next.result ? next.step.verb + "(" + to_string(next.step.operands[0]) + ")" : to_string(next.step));
}

// Whether the effects from here up to `end` can be left out.
bool Rehearsal::is_detour(size_t end, bool opens_next) const {
  const auto skipped = std::span(setting_.tape.effects()).subspan(at_, end - at_);
  const auto only_looks = [](const Effect& effect) {
    return !effect.result && has_trait(effect.step.verb, Trait::passive | Trait::points | Trait::scrolls);
  };
  if (std::ranges::all_of(skipped, only_looks)) return true;
  if (std::ranges::any_of(skipped, [](const Effect& effect) { return effect.writes || effect.result; }))
    return false;
  // Steps that left no trace on the page may have had their effect elsewhere.
  const auto is_here = [&](size_t effect) {
    return page_at(at_) != nullptr && page_at(effect) != nullptr &&
           page_at(effect)->digest == page_at(at_)->digest;
  };
  return opens_next || (is_here(end) && !is_here(at_ + 1));
}

Result<bool> Rehearsal::is_same_element(const Locator& locator, size_t effect, size_t operand, size_t rank) {
  const Effect& done = setting_.tape.effects()[effect];
  const bool is_written_alike = done.step.operands[operand] == Value(locator);
  if (is_written_alike && !setting_.change) return true;
  if (done.page == nullptr || !done.page->marks_target(rank)) return is_written_alike;
  const Result<Value> mark = read_copy(
      effect, {.kind = Query::Kind::attribute, .target = locator, .argument = agent::target_attribute});
  // On a changed page, healing may find what the locator does not.
  if (!mark && is_written_alike) return true;
  return HAG_TRY(mark) == Value(std::to_string(rank));
}

Result<bool> Rehearsal::is_same_step(const Step& step, size_t effect) {
  const Effect& done = setting_.tape.effects()[effect];
  if (done.result || done.step.verb != step.verb || done.step.options.with != step.options.with) return false;
  size_t rank = 0;
  for (size_t at = 0; at < std::max(step.operands.size(), done.step.operands.size()); ++at) {
    const Value ours = at < step.operands.size() ? step.operands[at] : Value();
    const Value theirs = at < done.step.operands.size() ? done.step.operands[at] : Value();
    const bool are_elements = ours.is(Value::Type::locator) && theirs.is(Value::Type::locator);
    if (!(are_elements ? HAG_TRY(is_same_element(ours.as_locator(), effect, at, rank++))
                       : is_same_operand(ours, theirs)))
      return false;
  }
  return true;
}

Result<void> Rehearsal::act(const StepRequest& request) {
  const Step& step = request.step;
  const bool opens =
      operand_of(step, OperandRole::address) != nullptr && !has_trait(step.verb, Trait::opens_tab);
  std::optional<Error> first_problem;
  for (size_t effect = at_; effect < setting_.tape.effects().size(); ++effect) {
    if (!is_detour(effect, opens)) continue;
    const Result<bool> is_same = is_same_step(step, effect);
    if (!is_same && !first_problem) first_problem = is_same.error();
    if (is_same != true) continue;
    at_ = effect;
    note_taken(request);
    ++at_;
    return {};
  }
  if (first_problem) return evaluator().fault(request.blamed, std::move(*first_problem));
  if (has_trait(step.verb, Trait::points | Trait::scrolls)) return {};
  return evaluator().fault(
      request.blamed,
      stray(fmt::format("here the body does `{}`, but {}", to_string(step), next_effect_in_words())).value());
}

void Rehearsal::note_taken(const StepRequest& request) {
  // What std/paging does, it checks.
  if (&evaluator().module() != &code_->module) return;
  const Effect& effect = setting_.tape.effects()[at_];
  for (size_t at = 0; at < std::min(effect.fingerprints.size(), request.statement.operands.size()); ++at) {
    const Value& operand = request.step.operands[at];
    if (operand.is(Value::Type::locator) && goes_by_lack_or_state(operand.as_locator())) continue;
    fingerprints_.try_emplace(request.statement.operands[at].get(), effect.fingerprints[at]);
  }
  const Taken taken{&request.statement, at_};
  if (proves_itself(request.step.verb)) last_commit_.reset();
  if (commits(request.step.verb)) last_commit_ = taken;
  if (!effect.writes || !(commits(request.step.verb) || proves_itself(request.step.verb))) return;
  last_write_ = taken;
  writes_.try_emplace(&request.statement, to_string(request.step));
}

Result<Value> Rehearsal::use_tool(const Tool& tool, const Value& arguments, const std::string& description) {
  const std::vector<Effect>& effects = setting_.tape.effects();
  for (size_t effect = at_; effect < effects.size(); ++effect) {
    const Effect& done = effects[effect];
    if (!done.result || done.step.verb != tool.name || !is_detour(effect, false) ||
        agent::without_nulls(done.step.operands[0]) != agent::without_nulls(arguments))
      continue;
    at_ = effect + 1;
    return *done.result;
  }
  return stray(fmt::format("here the body calls {}, but {}", description, next_effect_in_words()));
}

Result<void> Rehearsal::on_check(const grammar::Expression& condition) {
  look_ = 0;
  if (setting_.change) return {};
  const bool had_met_pager = has_met_pager_;
  for (const std::optional<Taken>& taken : {last_commit_, last_write_}) {
    if (!taken || proved_.contains(taken->statement)) continue;
    const Override before(at_, taken->effect);
    const auto was_false = [&](const grammar::Expression* part) {
      lacks_copy_ = false;
      // A confirmed body's own steps have no copy, other than before its checks.
      return evaluator().holds(*part, "`expect`") != true &&
             (!lacks_copy_ || setting_.tape.effects()[taken->effect].is_replayed);
    };
    if (std::ranges::any_of(firm_parts(condition, *code_), was_false)) proved_.insert(taken->statement);
  }
  if (last_write_ && !placed_.contains(last_write_->statement)) {
    const Override elsewhere(is_elsewhere_, true);
    if (evaluator().holds(condition, "`expect`") != true) placed_.insert(last_write_->statement);
  }
  has_met_pager_ = had_met_pager;
  return {};
}

std::string Rehearsal::unplaced_step() const {
  const auto found =
      std::ranges::find_if(writes_, [&](const auto& write) { return !placed_.contains(write.first); });
  return found != writes_.end() ? found->second : "";
}

std::string Rehearsal::unproved_step() const {
  for (const auto& [statement, words] : writes_) {
    if (!proved_.contains(statement)) return words;
  }
  const bool is_open = last_commit_ && !proved_.contains(last_commit_->statement);
  return is_open ? to_string(setting_.tape.effects()[last_commit_->effect].step) : "";
}

}  // namespace hag::interpreter
