#include "runtime/capture/run/track.hpp"

#include <algorithm>
#include <array>

#include "runtime/browser/steps/navigate.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/verb_traits.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::recorder {
namespace {

// Whether it counts its way through the markup.
bool goes_by_position(const Locator& locator) {
  const Locator::Node& node = locator.node();
  if (node.kind == Locator::Kind::nth) return has_part(locator, Locator::Kind::css);
  const auto* selector =
      node.kind == Locator::Kind::css && node.text ? std::get_if<std::string>(&*node.text) : nullptr;
  return (selector != nullptr && selector->find(":nth-") != std::string::npos) ||
         std::ranges::any_of(node.parts, goes_by_position);
}

// Another run may have another base URL and another folder.
void make_absolute(Page& page, Step& step) {
  if (step.operands.empty() || step.operands[0].is_null()) return;
  browser::HealRequests none;
  const browser::StepRun run(page.context(), step, none, false);
  Value& operand = step.operands[0];
  const bool is_secret = operand.is_secret();
  if (operand_index(step.verb, OperandRole::address) == 0) {
    operand = browser::address_of(run, operand.as_text()).value_or(operand.as_text());
  } else if (operand_index(step.verb, OperandRole::input_file) == 0) {
    Value::List paths;
    for (const std::string& path : browser::texts_of(operand))
      paths.emplace_back(run.input_path(path).string());
    operand = operand.is(Value::Type::list) ? Value(paths) : paths[0];
  }
  if (is_secret) operand.mark_secret();
}

std::string password_in_address(const Step& step) {
  if (operand_index(step.verb, OperandRole::address) != 0 || step.operands.empty()) return "";
  const std::string credentials =
      net::parse_url(step.operands[0].text_or_empty()).value_or(net::Url()).credentials;
  const size_t colon = credentials.find(':');
  return colon == std::string::npos ? "" : net::percent_decode(credentials.substr(colon + 1));
}

}  // namespace

const Locator& lasting_locator(const Locator& given, const Locator& described) {
  using enum Locator::Kind;
  if (has_part(given, element) || has_part(given, either)) return described;
  // Not every generator can write these.
  if (picks_by_rule(given)) return described;
  const auto frailty = [](const Locator& locator) {
    return std::tuple(has_part(locator, xpath), goes_by_position(locator), has_part(locator, css));
  };
  return frailty(described) < frailty(given) ? described : given;
}

void Track::before_step(Page& /*page*/, const Step& step, browser::HealRequests& heals) {
  entry_.reset();
  for (size_t at = 0; at < step.operands.size(); ++at) {
    if (!step.operands[at].is(Value::Type::locator) || heals.contains(at)) continue;
    // A secret that names the element must stand whole in its locator, where a variable can replace it.
    browser::HealRequest& heal = heals[at];
    for (const std::string& name : secret_names(secrets_))
      heal.variables.push_back(reveal(secrets_, stand_in(name)).as_text());
  }
}

void Track::on_password(const Step& /*step*/, const PasswordEntry& entry) {
  entry_ = entry;
}

void Track::after_step(Page& page, const Step& step, const browser::HealRequests& heals) {
  StepDone done{{step.verb, step.operands, {.with = step.options.with}, step.place},
                std::vector<Value>(step.operands.size())};
  // A script's steps all come with a limit, which is only worth keeping if it is a longer one.
  if (step.options.within > page.options().timeout && step.options.within != page.options().load_timeout)
    done.step.options.within = std::chrono::ceil<std::chrono::seconds>(*step.options.within);
  for (const auto& [at, heal] : heals) {
    if (!step.operands[at].is(Value::Type::locator)) continue;
    done.fingerprints[at] = heal.descriptor ? heal.descriptor->fingerprint : heal.fingerprint;
    if (!heal.descriptor) continue;
    const Locator& described = heal.descriptor->locator;
    done.step.operands[at] =
        heal.is_healed ? described : lasting_locator(step.operands[at].as_locator(), described);
  }
  make_absolute(page, done.step);
  if (entry_) return add_password(std::move(done), *entry_);
  done.password = password_in_address(done.step);
  add(std::move(done));
}

// A password that is typed in pieces is one secret, and so one step.
void Track::add_password(StepDone done, const PasswordEntry& entry) {
  const std::lock_guard lock(mutex_);
  auto* last = entry.goes_on && !actions_.empty() ? std::get_if<StepDone>(&actions_.back()) : nullptr;
  if (last != nullptr && !last->password.empty()) {
    if (const auto text = operand_index(last->step.verb, OperandRole::text)) {
      last->step.operands[*text] = last->password = entry.whole.substr(password_start_);
      return;
    }
  }
  password_start_ = entry.whole.size() - entry.piece.size();
  done.password = entry.piece;
  if (operand_index(done.step.verb, OperandRole::key)) {
    // A key's name is no text that a secret could stand for.
    if (!entry.piece.empty()) done.step.verb = "type";
    done.step.operands[0] = entry.piece.empty() ? done.step.operands[0].as_text() : entry.piece;
  }
  actions_.emplace_back(std::move(done));
}

void Track::after_script(const Query& query) {
  add(query);
}

void Track::on_session(browser::SessionStage stage, const std::string& name) {
  using enum browser::SessionStage;
  if (stage == restored) return add(ir::Statement{ir::Block{ir::Block::Kind::session, "", {Value(name)}}});
  const std::lock_guard lock(mutex_);
  if (stage == signing_in) sign_in_start_ = actions_.size();
  const auto start = actions_.begin() + static_cast<std::ptrdiff_t>(sign_in_start_);
  if (stage == signed_in) sign_ins_[name].assign(start, actions_.end());
  actions_.erase(start, actions_.end());
}

void Track::on_context(const std::string& name) {
  const std::lock_guard lock(mutex_);
  if (std::exchange(context_, name) == name) return;
  actions_.emplace_back(ir::Statement{ir::Block{ir::Block::Kind::context, "", {Value(name)}}});
}

void Track::after_call(const std::string& name, const Value::List& arguments) {
  add(CallDone{name, arguments});
}

void Track::on_unseen_steps(const std::string& whose) {
  add(ir::Statement{ir::Fail{"the steps of " + whose + " were not recorded"}});
}

void Track::before_ai_step() {
  const std::lock_guard lock(mutex_);
  ai_starts_.push_back(actions_.size());
}

void Track::after_ai_step(const ir::Recording* step) {
  const std::lock_guard lock(mutex_);
  const auto start =
      actions_.begin() + static_cast<std::ptrdiff_t>(std::min(ai_starts_.back(), actions_.size()));
  ai_starts_.pop_back();
  // What a model did before it failed is as particular to that day as the rest.
  std::move(start, actions_.end(), std::back_inserter(set_aside_));
  const bool has_acted = start != actions_.end();
  actions_.erase(start, actions_.end());
  if (step != nullptr) actions_.insert(actions_.end(), step->flow.begin(), step->flow.end());
  if (step == nullptr && has_acted)
    actions_.emplace_back(ir::Statement{ir::Fail{"an AI step failed here, part way"}});
}

std::vector<Action> Track::set_aside() const {
  const std::lock_guard lock(mutex_);
  return set_aside_;
}

void Track::add(Action action) {
  const std::lock_guard lock(mutex_);
  actions_.push_back(std::move(action));
}

std::vector<Action> Track::actions() const {
  const std::lock_guard lock(mutex_);
  return actions_;
}

std::map<std::string, std::vector<Action>> Track::sign_ins() const {
  const std::lock_guard lock(mutex_);
  return sign_ins_;
}

size_t Track::size() const {
  const std::lock_guard lock(mutex_);
  return actions_.size();
}

void Track::clear() {
  const std::lock_guard lock(mutex_);
  actions_.clear();
  context_.clear();
}

}  // namespace hag::recorder
