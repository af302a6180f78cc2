#include "cli/session/live_session.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "cli/scripts/task_request.hpp"
#include "cli/session/selector.hpp"
#include "cli/session/words.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/capture/run/track.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/core/working_folder.hpp"
#include "runtime/secrets/lengths.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::cli::shell {
namespace {

// The flags that are neither the verb's own nor common to all verbs.
Arguments starting_part(const Arguments& arguments) {
  Arguments part;
  for (const auto& [name, values] : arguments.flags) {
    if (is_starting_flag(name)) part.flags.emplace(name, values);
  }
  return part;
}

bool may_differ_by_verb(const std::string& flag) {
  return includes(flag, Pattern{"^--(model|agent|max-|system-message|secrets-file|debug)"});
}

bool needs_opened_page(const Verb& verb) {
  return verb.needs == Needs::same_page || verb.needs == Needs::page;
}

Value masked_value(const Secrets& secrets, const Value& value) {
  if (value.is(Value::Type::text)) return secrets.mask(value.as_text());
  Value masked = value;
  if (value.is(Value::Type::list)) {
    for (Value& item : masked.edit_list()) item = masked_value(secrets, item);
  } else if (value.is(Value::Type::object)) {
    for (auto& [name, field] : masked.edit_object()) field = masked_value(secrets, field);
  }
  return masked;
}

}  // namespace

// Passes each step on to the journal and the other observers, and tells the caller of it.
class LiveSession::Relay : public browser::StepObserver {
 public:
  Relay(LiveSession& session, std::shared_ptr<browser::StepObserver> journal)
      : session_(session), journal_(std::move(journal)) {}

  void before_step(Page& page, const Step& step, browser::HealRequests& heals) override {
    journal_->before_step(page, step, heals);
    for (const auto& observer : session_.observers_) observer->before_step(page, step, heals);
  }

  void on_password(const Step& step, const PasswordEntry& entry) override {
    journal_->on_password(step, entry);
    for (const auto& observer : session_.observers_) observer->on_password(step, entry);
  }

  void after_step(Page& page, const Step& step, const browser::HealRequests& heals) override {
    journal_->after_step(page, step, heals);
    for (const auto& observer : session_.observers_) observer->after_step(page, step, heals);
    Step shown = step;
    for (const auto& [at, heal] : heals) {
      if (heal.descriptor)
        shown.operands[at] =
            recorder::lasting_locator(step.operands[at].as_locator(), heal.descriptor->locator);
    }
    session_.tell("✓ " + to_string(shown));
  }

  void before_ai_step() override { journal_->before_ai_step(); }
  void after_ai_step(const ir::Recording* step) override { journal_->after_ai_step(step); }

 private:
  LiveSession& session_;
  std::shared_ptr<browser::StepObserver> journal_;
};

Result<Answer> LiveSession::run(const Verb& verb, const Arguments& arguments, Say say) {
  say_ = std::move(say);
  is_quiet_ = arguments.has("--quiet") || arguments.has("--json");
  const Secrets& secrets = options_.page.secrets;
  // A password is hidden only once its verbs are over: one key must not become a secret, and a model that is
  // still at work has to go on seeing its instruction.
  const auto end_typing = [&] {
    if (has_trait(verb.step, Trait::strikes_keys) || operand_index(verb.step, OperandRole::key)) return;
    if (!is_running()) return;
    for (const std::string& password : page_->context().passwords.entered()) {
      if (password.size() >= shortest_secret) secrets.add("", password);
    }
  };
  end_typing();
  Result<Answer> answer = attempt(verb, arguments);
  // The browser may have died a moment before, with the news still on its way.
  const bool is_harmless = verb.needs == Needs::page || verb.needs == Needs::browser;
  if (!answer && is_harmless && is_running() && !browser_->is_connected()) answer = attempt(verb, arguments);
  end_typing();

  if (is_running() && browser_->is_connected()) after_verb(arguments.interruption.is_cancelled());
  say_ = nullptr;
  if (!answer) {
    Error& error = answer.error();
    error.message = secrets.mask(error.message);
    for (std::string& hint : error.hints) hint = secrets.mask(hint);
  } else if (has_anything_to_hide(secrets) && !answer->is_clean) {
    if (answer->text) answer->text = secrets.mask(*answer->text);
    answer->data = masked_value(secrets, answer->data).as_object();
  }
  return answer;
}

Result<Answer> LiveSession::attempt(const Verb& verb, const Arguments& arguments) {
  limit_ = HAG_TRY(duration_flag(arguments, "--timeout"));
  if (verb.needs == Needs::session && !is_running())
    return usage_error(fmt::format("the session {} is not running", quote(name_)),
                       {"start it with: hag open URL"});
  if (verb.needs != Needs::nothing) {
    HAG_TRY(is_running() ? check_same_start(starting_part(arguments)) : configure(starting_part(arguments)));
    if (needs_opened_page(verb) && !has_opened_page_)
      return unavailable(fmt::format("the session {} has no page open", quote(name_)), advice_.with_no_page);
    if (!is_running()) HAG_TRY(launch());
    if (verb.needs == Needs::same_page || verb.needs == Needs::any_page) {
      // Once it has begun to act, a dead browser would leave it unknown whether it had.
      const auto limit = std::max<Duration>(limit_.value_or(options_.page.timeout), std::chrono::seconds(1));
      const Result<void> pulse = page_->context().check_pulse({limit, arguments.interruption});
      if (!pulse && browser_->is_connected()) return tl::unexpected(pulse.error());
    }
    if (verb.needs != Needs::session && !browser_->is_connected()) HAG_TRY(recover(verb));
    PageOptions& options = page_->context().options();
    options.cancellation = arguments.interruption;
    options.timeout = limit_.value_or(options_.page.timeout);
    options.load_timeout = limit_.value_or(options_.page.load_timeout);
  }
  return verb.run({*this, verb, arguments});
}

void LiveSession::after_verb(bool was_interrupted) {
  for (const auto& observer : observers_) observer->after_verb(*page_);
  browser::Context& context = page_->context();
  const Result<browser::TabPtr> tab = context.tab();
  if (!tab) return;
  // Or the next verb would wait for the same page.
  if (was_interrupted) context.driver().tell(**tab, protocol::TabCommand::stop_loading);
  last_url_ = context.state_of(browser::top_of(*tab)).value_or(protocol::Frame()).url;
  has_opened_page_ = has_opened_page_ || (!last_url_.empty() && last_url_ != "about:blank");
}

Result<void> LiveSession::configure(const Arguments& arguments) {
  start_ = arguments;
  start_.interruption = stop_;
  idle_limit_ = HAG_TRY(duration_flag(arguments, "--idle-timeout")).value_or(idle_limit_);
  options_ = HAG_TRY(read_settings(start_, HAG_TRY(settings_file_for(".", start_)))).run;
  interpreter::Redactor redactor(options_.page.secrets);
  declare_secrets(options_.inputs, redactor);
  options_.page.listener = [this](const Event& event) {
    if (const auto* note = std::get_if<Note>(&event)) tell(note->text);
  };
  // A later verb may come from another folder.
  BrowserOptions& browser = options_.browser;
  if (!browser.user_data_dir.empty()) browser.user_data_dir = absolute_path(browser.user_data_dir);
  if (browser.executable.find('/') != std::string::npos)
    browser.executable = absolute_path(browser.executable);
  return {};
}

Result<void> LiveSession::check_same_start(const Arguments& arguments) const {
  const BrowserOptions& browser = options_.browser;
  for (const auto& [flag, values] : arguments.flags) {
    const bool is_in_force = flag == "--headless" ? (values.back() == "false") == browser.headed
                             : flag == "--headed" ? browser.headed
                             : flag == "--engine"
                                 ? (values.back() == "lightpanda") == (browser.engine == Engine::lightpanda)
                                 : start_.all(flag) == values;
    if (is_in_force || may_differ_by_verb(flag)) continue;
    return usage_error(
        fmt::format("the session {} is running, and did not start with this {}", quote(name_), flag),
        {"end it with `hag close`, or start another with --session NAME"});
  }
  return {};
}

Result<void> LiveSession::launch() {
  const Browser started = HAG_TRY(Browser::start(options_.browser));
  Page page = HAG_TRY(started.new_page(options_.page));
  if (page_) {
    page.context().next_ref = page_->context().next_ref;  // No reference is given out twice.
    page.context().passwords = page_->context().passwords;
    page.context().passwords.finish();
  }
  for (const auto& observer : observers_) observer->leave(*page_);
  page_ = std::move(page);
  browser_ = started;
  journal_.follow(*page_);
  std::shared_ptr<browser::StepObserver>& slot = page_->context().observer;
  slot = std::make_shared<Relay>(*this, slot);
  for (const auto& observer : observers_) observer->follow(*page_);
  return {};
}

Result<void> LiveSession::recover(const Verb& verb) {
  HAG_TRY(launch());
  const bool reopens = verb.needs != Needs::browser && includes(last_url_, Pattern{"^(https?|file):"});
  say_("warning: the browser had ended, so a new one was started, without what its pages held");
  has_opened_page_ = false;
  if (reopens) HAG_TRY(page_->open(last_url_));
  if (verb.needs == Needs::browser) return {};
  return unavailable(
      fmt::format("`{}` was not done, since the page is not the one that it was meant for", verb.name),
      {advice_.with_new_browser});
}

void LiveSession::close() {
  observers_.clear();
  page_.reset();
  browser_.reset();
  has_opened_page_ = false;
}

Result<void> LiveSession::perform(Step step) {
  step.options.within = limit_;
  HAG_TRY(page_->perform(step));
  // A blank page counts if it was asked for.
  has_opened_page_ = has_opened_page_ || operand_index(step.verb, OperandRole::address).has_value();
  return {};
}

void LiveSession::tell(const std::string& line) const {
  if (say_ && !is_quiet_) say_(options_.page.secrets.mask(line));
}

Result<Settings> LiveSession::settings_for(const Arguments& arguments) const {
  Arguments merged = starting_part(arguments);
  merged.flags.insert(start_.flags.begin(), start_.flags.end());
  return read_settings(merged, HAG_TRY(settings_file_for(".", merged)));
}

Result<Locator> LiveSession::locate(const std::string& selector, bool may_be_gone) {
  Locator locator = HAG_TRY(read_selector(selector));
  if (locator.node().kind != Locator::Kind::element) return locator;
  const std::string& hint = advice_.with_old_reference;
  const auto shown = references_.find(locator.node().name);
  if (shown == references_.end())
    return failure(fmt::format("no snapshot of this session has shown {}", to_string(locator)), {hint});
  // An element that has gone will not come back, so there is nothing to wait for.
  const Query probe{
      .kind = Query::Kind::focused, .target = shown->second, .if_missing = Query::IfMissing::give_null};
  if (may_be_gone || !HAG_TRY(page_->read(probe)).is_null()) return shown->second;
  return failure(fmt::format("{} is no longer on the page that the snapshot showed", to_string(locator)),
                 {hint});
}

void LiveSession::attach(std::unique_ptr<SessionObserver> observer) {
  observer->follow(*page_);
  observers_.push_back(std::move(observer));
}

}  // namespace hag::cli::shell
