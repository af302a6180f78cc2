// Runs a body against the tape of what was done. Its reads get what was read then, or else go to a copy of
// the page as it was. Its steps are not taken, but have to be the ones on the tape.
#pragma once

#include "interpreter/lock/sandbox.hpp"

namespace hag::interpreter {

class Rehearsal final : public LockSandbox {
 public:
  struct Setting {
    const Tape& tape;
    const agent::PageCopy* last_page;  // May be null.
    agent::CopyTab& tab;
    const std::set<std::string>& secret_fields;
    // If set, every read goes to a copy that is changed in this way, and none to the live page.
    std::optional<agent::Change> change;
  };

  // The evaluator must be one that tells no listener of its steps.
  Rehearsal(Evaluator& evaluator, Options options, Setting setting)
      : LockSandbox(evaluator, {}, std::move(options)), setting_(setting) {}

  Result<Value> run(const std::string& source);

  // Whether it failed by doing something other than the tape has. Any other failure is a refusal.
  bool has_strayed() const { return has_strayed_; }
  bool has_read_elements() const { return has_read_elements_; }
  bool has_read() const { return has_read_; }
  // Whether it was stopped by the guard against a list of several pages.
  bool has_met_pager() const { return has_met_pager_; }
  // A step that needs a check which was false just before it, and got none. Else "".
  std::string unproved_step() const;
  // One that wrote, and whose checks would all pass if the site had gone to some other page. Else "".
  std::string unplaced_step() const;
  // The fingerprint of each locator's element, as it was the first time.
  const std::map<const grammar::Expression*, Value>& fingerprints() const { return fingerprints_; }

  Result<Value> read(Page& page, const Query& query) override;
  Result<void> on_check(const grammar::Expression& condition) override;
  bool show_other_look() override;
  bool is_still() const override;

 private:
  // A step of the body, and its place on the tape.
  struct Taken {
    const grammar::StepStatement* statement;
    size_t effect;
  };

  Result<void> act(const StepRequest& request) override;
  Result<Value> consult(const std::string& key, const Evaluator::Work& function) override;
  Result<Value> use_tool(const Tool& tool, const Value& arguments, const std::string& description) override;

  const agent::PageCopy* page_at(size_t effect) const;
  const PageCopies& looks_at(size_t effect) const;
  const Readings& readings_at(size_t effect) const;
  bool is_of_copy(const Locator& locator) const;
  Locator on_copy(const Locator& locator) const;
  Result<Value> read_copy(size_t effect, Query query);
  bool is_detour(size_t end, bool opens_next) const;
  Result<bool> is_same_step(const Step& step, size_t effect);
  Result<bool> is_same_element(const Locator& locator, size_t effect, size_t operand, size_t rank);
  void note_taken(const StepRequest& request);
  tl::unexpected<Error> stray(std::string message);
  std::string next_effect_in_words() const;

  Setting setting_;
  const LockedCode* code_ = nullptr;
  size_t at_ = 0;  // The next effect on the tape.
  // While a check is tried again. With 1, it gets what was read where it had the page, and the reverse.
  // From 2, it gets the tape's other looks.
  size_t look_ = 0;
  bool has_strayed_ = false;
  bool has_read_ = false;
  bool has_read_elements_ = false;
  bool has_met_pager_ = false;
  bool lacks_copy_ = false;
  bool is_elsewhere_ = false;  // Reads get a blank page at another address, which stands for a sign-in page.
  std::set<std::string> copied_elements_;  // The references of those that were found on a copy.
  std::map<const grammar::Expression*, Value> fingerprints_;
  std::optional<Taken> last_commit_;
  std::optional<Taken> last_write_;
  std::map<const grammar::StepStatement*, std::string> writes_;  // In words.
  std::set<const grammar::StepStatement*> proved_;
  std::set<const grammar::StepStatement*> placed_;  // A check after it is false elsewhere.
};

}  // namespace hag::interpreter
