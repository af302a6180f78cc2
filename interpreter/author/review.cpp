#include "interpreter/author/review.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include <re2/re2.h>
#include "grammar/format.hpp"
#include "interpreter/author/proofs.hpp"
#include "interpreter/author/rehearsal.hpp"
#include "interpreter/author/rules.hpp"
#include "interpreter/author/source.hpp"
#include "interpreter/author/value_flow.hpp"
#include "interpreter/author/wordings.hpp"
#include "interpreter/lock/answers.hpp"
#include "interpreter/lock/words.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/spellings.hpp"
#include "runtime/core/text.hpp"
#include "runtime/ir/fingerprints.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

constexpr Duration time_for_last_check = std::chrono::seconds(3);
constexpr size_t most_breaches_told = 6;

std::vector<codegen::Claim> claims_in(const Value& reply, const Secrets& secrets) {
  std::vector<codegen::Claim> claims;
  for (const std::string_view kind : codegen::claim_kinds) {
    std::string field(kind);
    std::ranges::replace(field, '-', '_');
    const Value& given = reply[field];
    for (const Value& text : given.is(Value::Type::list) ? given.as_list() : Value::List{given}) {
      if (!trimmed(text.text_or_empty()).empty())
        claims.push_back({std::string(kind), conceal(secrets, text.as_text())});
    }
  }
  return claims;
}

// Where two answers first differ, or "". Sums may differ in their last bits.
std::string difference(const Value& ours, const Value& theirs, const std::string& path = "answer") {
  if (ours.is(Value::Type::list) && theirs.is(Value::Type::list)) {
    const size_t size = ours.as_list().size();
    if (size != theirs.as_list().size())
      return fmt::format("{} has {} in place of {}", path, counted(size, "item"), theirs.as_list().size());
    std::string found;
    for (size_t at = 0; at < size && found.empty(); ++at)
      found = difference(ours.as_list()[at], theirs.as_list()[at], fmt::format("{}[{}]", path, at));
    return found;
  }
  if (ours.is(Value::Type::object) && theirs.is(Value::Type::object)) {
    for (const auto& [name, field] : theirs.as_object()) {
      if (std::string found = difference(ours[name], field, fmt::format("{}.{}", path, name)); !found.empty())
        return found;
    }
    return "";
  }
  const bool are_near =
      ours.is(Value::Type::number) && theirs.is(Value::Type::number) &&
      std::abs(ours.as_number() - theirs.as_number()) <= 1e-14 * std::abs(theirs.as_number());
  return ours == theirs || are_near
             ? ""
             : fmt::format("{} is {} in place of {}", path, describe(ours), describe(theirs));
}

// An answer that quotes a reworded copy is not wrong for that.
Value as_first_worded(Value value) {
  if (value.is(Value::Type::list)) {
    for (Value& item : value.edit_list()) item = as_first_worded(std::move(item));
  } else if (value.is(Value::Type::object)) {
    for (auto& field : value.edit_object()) field.second = as_first_worded(std::move(field.second));
  } else if (std::string text = value.text_or_empty();
             RE2::GlobalReplace(&text, agent::rewording_mark, "") > 0) {
    return text;
  }
  return value;
}

class Reviewer {
 public:
  Reviewer(const Review& review, const Value& answer)
      : review_(review),
        host_(review.evaluator.host()),
        script_(review.evaluator.module()),
        answer_(answer) {}

  Result<LockEntry> run(const Value& reply) {
    entry_.claims = claims_in(reply, host_.secrets());
    const std::string written = HAG_TRY(as_source(reply["body"].text_or_empty(), host_.secrets()));
    code_ = HAG_TRY(checked(tidied(*HAG_TRY(checked(written)))));
    if (std::ranges::count(entry_.claims, "one-page", &codegen::Claim::kind) == 0)
      code_ = HAG_TRY(checked(with_page_guards(*code_, controls_seen(), entry_.claims)));
    entry_.body = codegen::lines_of(source());

    std::vector<std::string> breaches = breaches_of(offer());
    const Deadline deadline(review_.task.within, host_.page_options.cancellation);
    // The model is told of all that is wrong at once, since each reply costs a call.
    const Result<void> tested = agent::CopyTab::lend(*review_.evaluator.page_in_use(), deadline,
                                                     [&](agent::CopyTab& tab) -> Result<void> {
                                                       HAG_TRY(test_as_it_was(tab));
                                                       return test_on_changed_pages(tab);
                                                     });
    if (!tested && tested.error().kind == ErrorKind::interrupted) return interrupted();
    breaches.resize(std::min(breaches.size(), most_breaches_told));
    if (!tested) {
      breaches.push_back(tested.error().message);
      std::ranges::copy(tested.error().hints, std::back_inserter(breaches));
    }
    if (breaches.empty()) return std::move(entry_);
    return failure(breaches.front(), {breaches.begin() + 1, breaches.end()});
  }

 private:
  const std::string& source() const { return code_->module.source().text(); }

  Offer offer() const { return {review_.task, *code_, entry_.claims, answer_, review_.tape, review_.origin}; }

  // Those that follow a list today. The model has seen them, and took none for a way to more.
  std::set<std::string> controls_seen() const {
    std::vector<const agent::PageCopy*> pages = {review_.last_page};
    for (const Effect& effect : review_.tape.effects()) pages.push_back(effect.page.get());
    std::erase(pages, nullptr);
    std::set<std::string> names;
    for (const agent::PageCopy* page : pages) {
      for (const Value& name : page->controls_after_lists) {
        if (!holds_secret(host_.secrets(), name.as_text())) names.insert(name.as_text());
      }
    }
    return names;
  }

  bool gives_answer() const {
    return review_.task.uses_answer && (code_->answers || !review_.task.answer_is_optional);
  }

  Result<const LockedCode*> checked(const std::string& text) const {
    return script_.lock->code(text, host_.library).map_error([](const Error& error) {
      return Error{ErrorKind::failure, error.message, error.hints};
    });
  }

  // Gives `judge` the rehearsal, and the value that the step would have.
  Result<void> rehearse(
      agent::CopyTab& tab, std::optional<agent::Change> change,
      const std::function<Result<void>(const Rehearsal&, const Result<Value>&)>& judge) const {
    Host quiet = host_;
    quiet.page_options.listener = nullptr;
    quiet.page_options.timeout = std::min(quiet.page_options.timeout, time_for_last_check);
    quiet.named_hosts = review_.evaluator.named_hosts();
    Evaluator evaluator(review_.evaluator.program(), quiet, {});
    evaluator.borrow_page(*review_.evaluator.page_in_use());
    Result<void> verdict;
    HAG_TRY(evaluator.in_module(script_, [&]() -> Result<Value> {
      Rehearsal rehearsal(evaluator, review_.sandbox,
                          {review_.tape, review_.last_page, tab, review_.secret_fields, change});
      Result<Value> value = rehearsal.run(source());
      if (value) value = gives_answer() ? fit_answer(review_.task, *value) : Value();
      if (!value && value.error().kind == ErrorKind::interrupted) return value;
      verdict = judge(rehearsal, value);
      return Value();
    }));
    return verdict;
  }

  std::string difference_from_answer(const Value& value) const {
    return gives_answer() ? difference(host_.redactor.masked(value),
                                       host_.redactor.masked(host_.redactor.noticed(answer_)))
                          : "";
  }

  // One action that leaves the page as it was has nothing to show for itself.
  bool can_be_proved() const {
    const std::vector<Effect>& effects = review_.tape.effects();
    return review_.task.verb != agent::Task::Verb::perform || effects.empty() ||
           effects.back().page == nullptr || review_.last_page == nullptr ||
           effects.back().page->digest != review_.last_page->digest;
  }

  tl::unexpected<Error> lack_of_proof(const std::string& step) const {
    std::vector<std::string> hints;
    if (const std::string loose = loose_check(*code_); !loose.empty())
      hints.push_back(
          fmt::format("`{}` is no proof, since a refusal could pass it too: name what it should find, and "
                      "match a message whole, from ^ to $, with a wildcard only inside quotation marks",
                      loose));
    return failure(
        fmt::format(
            "nothing proves that `{}` worked: follow it with an `expect` that was false just before it",
            step),
        hints);
  }

  Result<void> test_as_it_was(agent::CopyTab& tab) {
    return rehearse(
        tab, std::nullopt, [&](const Rehearsal& rehearsal, const Result<Value>& value) -> Result<void> {
          if (!value && rehearsal.has_met_pager())
            return failure(
                "it reads a list on a page that has a pager: go through `every page`, or say in `one_page` "
                "why the other pages cannot matter");
          if (!value) return failure("it fails when tested: " + value.error().message, value.error().hints);
          if (const std::string found = difference_from_answer(*value); !found.empty())
            return failure("it does not give your answer: its " + found);
          const std::string unproved =
              rehearsal.unproved_step().empty() ? unchecked_step(*code_) : rehearsal.unproved_step();
          if (!unproved.empty() && can_be_proved()) return lack_of_proof(unproved);
          if (const std::string step = rehearsal.unplaced_step(); !step.empty() && can_be_proved())
            return failure(
                fmt::format("the checks after `{}` would also pass on an error page or a sign-in page: "
                            "`expect` something that "
                            "is there, and not only what has gone",
                            step));
          reads_elements_ = rehearsal.has_read_elements();
          reads_ = rehearsal.has_read();
          add_fingerprints(rehearsal);
          return {};
        });
  }

  // On each of these, it has to do the same or stop.
  Result<void> test_on_changed_pages(agent::CopyTab& tab) const {
    const auto passes_wrongly = [&](agent::Change change) -> Result<bool> {
      bool is_wrong = false;
      HAG_TRY(
          rehearse(tab, change, [&](const Rehearsal& rehearsal, const Result<Value>& value) -> Result<void> {
            is_wrong = value ? change == agent::Change::blank ||
                                   !difference_from_answer(as_first_worded(*value)).empty()
                             : rehearsal.has_strayed() || change == agent::Change::none;
            return {};
          }));
      return is_wrong;
    };
    if (review_.tape.effects().empty() && (reads_elements_ || !reads_) &&
        HAG_TRY(passes_wrongly(agent::Change::blank)))
      return failure(
          "it also passes on a blank page: first `expect` what shows that this is the right page, and decide "
          "by what is there");
    // A copy lacks some of what a page has, such as other sites' frames, and then tells nothing.
    if (!reads_elements_ || HAG_TRY(passes_wrongly(agent::Change::none))) return {};
    if (HAG_TRY(passes_wrongly(agent::Change::restyled)))
      return failure(
          "with the page's classes and ids renamed, it goes on to another result: use roles and labels, or "
          "first `expect` that your selector still finds what holds the data");
    if (HAG_TRY(passes_wrongly(agent::Change::columns)))
      return failure(
          "with the table's columns in another order, it goes on to another result: find cells with "
          "`column`");
    for (const agent::Wording& word : deciding_wordings(offer())) {
      tab.choose_wording(word);
      if (HAG_TRY(passes_wrongly(agent::Change::reworded)))
        return failure(fmt::format(
            "with the site's word {} renamed, it goes on to another result: `expect` that "
            "word, or that each value is one that you know; use `optional` for a step that may be left out",
            quote(word.text)));
    }
    return {};
  }

  // Only a control that the body names outright is known by its look. Any other's look is that day's data.
  void add_fingerprints(const Rehearsal& rehearsal) {
    const auto varies = [](const grammar::Expression& part) {
      return part.as<grammar::Variable>() != nullptr || part.as<grammar::Read>() != nullptr ||
             goes_by_position(part);
    };
    for (const auto& [locator, seen] : rehearsal.fingerprints()) {
      if (locator == nullptr || seen.is_null() || has_part(*locator, varies)) continue;
      // What the locator spells out stays as it is, though a variable has the same value by chance.
      const std::string written = grammar::on_one_line(code_->module.script, *locator);
      Value::Object variables = review_.task.variables;
      std::erase_if(variables, [&](const auto& one) { return has_words(written, spelling_of(one.second)); });
      const Value blanked = ir::blank_fingerprint(seen, variables, host_.secrets());
      if (conceal_value(host_.secrets(), blanked) == blanked)
        code_->set_fingerprint(entry_.body, *locator, blanked);
    }
  }

  const Review& review_;
  const Host& host_;
  const Module& script_;
  const Value& answer_;
  const LockedCode* code_ = nullptr;
  LockEntry entry_;
  bool reads_ = false;
  bool reads_elements_ = false;
};

}  // namespace

Result<LockEntry> review_body(const Review& review, const Value& reply, const Value& answer) {
  return Reviewer(review, answer).run(reply);
}

}  // namespace hag::interpreter
