// Warns of what works today and fails tomorrow.
#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "interpreter/check/lock.hpp"
#include "interpreter/check/scopes.hpp"
#include "interpreter/check/warnings/rules.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::interpreter {
namespace {

bool is_absolute_xpath(const grammar::Selector& selector) {
  if (selector.by != grammar::Selector::By::xpath) return false;
  static const RE2 from_root(R"((?i)^[\s(]*(/[^/]|//(html|body)[/\[]))");
  // Every page has these two, so a path that names no more depends on no layout.
  static const RE2 only_root(R"((?i)^[\s(]*/?(/(html|body)(\[1\])?)+(//|\s*$))");
  const auto* literal = selector.operand->as<grammar::TextLiteral>();
  const auto* joined = selector.operand->as<grammar::Interpolation>();
  if (literal == nullptr && joined == nullptr) return false;
  const std::string& path = literal != nullptr ? literal->value : joined->texts.front();
  return RE2::PartialMatch(path, from_root) && !RE2::PartialMatch(path, only_root);
}

class FlakinessRules {
 public:
  explicit FlakinessRules(Findings& findings) : findings_(findings), lock_(findings.module.lock.get()) {
    if (lock_ != nullptr) entries_ = lock_->entries();
  }

  void apply() const { findings_.walk(visitor_); }

 private:
  bool visit(const grammar::Statement& statement) {
    const auto* step = statement.as<grammar::StepStatement>();
    if (step != nullptr && has_trait(step->step->verb, Trait::pauses)) {
      findings_.add("fixed-wait", statement.span,
                    "a fixed wait is too short on a slow day, and too long on any other",
                    "steps wait for their element; to wait for anything else, use `wait until` or `expect`");
    }
    return true;
  }

  bool visit(const grammar::Expression& part) {
    const auto* binary = part.as<grammar::Binary>();
    if (binary != nullptr && binary->op == grammar::Operator::either) {
      grammar::walk(*binary->left, visitor_);
      // A path is as good a last resort as any.
      const Override in_fallback(is_in_fallback_, true);
      grammar::walk(*binary->right, visitor_);
      return false;
    }
    const auto* selector = part.as<grammar::Selector>();
    if (selector != nullptr && !is_in_fallback_ && is_absolute_xpath(*selector)) {
      findings_.add("absolute-xpath", part.span, "an absolute XPath breaks when the page's layout changes",
                    R"(name the element as a person would: button "Save", label "Email")");
    }
    if (const auto* step = part.as<grammar::AiStep>(); step != nullptr && !step->body) check_lock(*step);
    return true;
  }

  std::vector<Locked> entries_of(const grammar::AiStep& step) const {
    if (entries_.empty()) return {};
    const AiAnchor& anchor = lock_->anchors().of(step);
    if (!anchor.key.is_computed) return lock_->find_all(anchor.key);
    std::vector<Locked> owned;
    for (const auto& [key, entry] : entries_) {
      if (anchor.owns(key)) owned.push_back({key, entry});
    }
    return owned;
  }

  void check_lock(const grammar::AiStep& step) {
    const std::vector<Locked> entries = entries_of(step);
    const auto replays = [](const Locked& one) {
      return one.entry.needs_model.empty() && !one.entry.is_unconfirmed;
    };
    if (std::ranges::any_of(entries, replays)) return;
    const auto warn = [&](std::string_view problem, const std::string& hint) {
      findings_.add(
          "unlocked-ai-step", step.head,
          fmt::format("this `{}` {}, so it fails in CI and with --frozen", spelling(step.verb), problem),
          hint);
    };
    if (entries.empty())
      return warn("has no body and no lock entry",
                  "run it once with a model and commit the lock, or give it a body");
    if (entries.front().entry.is_unconfirmed) {
      return warn("has a lock entry that is not confirmed",
                  "read it with `hag lock show` and run `hag lock accept`, or run it once with a model");
    }
    warn("needs a model each time",
         entries.front().entry.needs_model + "; give it a body, or run it in CI with --update");
  }

  Findings& findings_;
  Lock* lock_;
  codegen::LockEntries entries_;
  bool is_in_fallback_ = false;
  const grammar::Visitor visitor_{[this](const grammar::Statement& statement) { return visit(statement); },
                                  [this](const grammar::Expression& part) { return visit(part); }};
};

}  // namespace

void warn_of_flakiness(Findings& findings) {
  FlakinessRules(findings).apply();
}

}  // namespace hag::interpreter
