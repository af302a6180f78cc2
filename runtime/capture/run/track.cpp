#include "runtime/capture/run/track.hpp"

#include <algorithm>
#include <array>

#include "runtime/browser/steps/navigate.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/url.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::recorder {
namespace {

bool has_part(const Locator& locator, Locator::Kind kind) {
  return locator.node().kind == kind ||
         std::ranges::any_of(locator.node().parts, [&](const Locator& part) { return has_part(part, kind); });
}

// Whether it counts its way through the markup.
bool goes_by_position(const Locator& locator) {
  const Locator::Node& node = locator.node();
  if (node.kind == Locator::Kind::nth) return has_part(locator, Locator::Kind::css);
  const auto* selector =
      node.kind == Locator::Kind::css && node.text ? std::get_if<std::string>(&*node.text) : nullptr;
  return (selector != nullptr && selector->find(":nth-") != std::string::npos) ||
         std::ranges::any_of(node.parts, goes_by_position);
}

// The characters that the step enters.
std::string entered_by(const Step& step) {
  if (step.operands.empty()) return "";
  if (step.verb == "fill" || step.verb == "type") {
    const Value& text = step.verb == "fill" ? step.operands.back() : step.operands.front();
    return text.is(Value::Type::number) ? format_number(text.as_number()) : text.text_or_empty();
  }
  if (step.verb != "press") return "";
  const std::string& key = step.operands.front().text_or_empty();
  return code_points(key).size() == 1 && key != "\n" && key != "\r" ? key : "";
}

bool has_target(const Step& step) {
  return std::ranges::any_of(step.operands, [](const Value& one) { return one.is(Value::Type::locator); });
}

bool is_password_focused(Page& page) {
  const Locator field = css("input[type=password i]:focus");
  return std::ranges::any_of(std::array{field, field.in(css("iframe, frame"))}, [&](const Locator& where) {
    return page.read({.kind = Query::Kind::visible, .target = where}).value_or(Value()).is_true();
  });
}

// Another run may have another base URL and another folder.
void make_absolute(Page& page, Step& step) {
  if (step.operands.empty() || step.operands[0].is_null()) return;
  browser::HealRequests none;
  const browser::StepRun run(page.context(), step, none, false);
  Value& operand = step.operands[0];
  const bool is_secret = operand.is_secret();
  if (opens_address(step.verb)) {
    operand = browser::address_of(run, operand.as_text()).value_or(operand.as_text());
  } else if (reads_files(step.verb)) {
    Value::List paths;
    for (const std::string& path : browser::texts_of(operand))
      paths.emplace_back(run.input_path(path).string());
    operand = operand.is(Value::Type::list) ? Value(paths) : paths[0];
  }
  if (is_secret) operand.mark_secret();
}

std::string password_in_address(const Step& step) {
  if (!opens_address(step.verb) || step.operands.empty()) return "";
  const std::string credentials =
      net::parse_url(step.operands[0].text_or_empty()).value_or(net::Url()).credentials;
  const size_t colon = credentials.find(':');
  return colon == std::string::npos ? "" : net::percent_decode(credentials.substr(colon + 1));
}

}  // namespace

const Locator& lasting_locator(const Locator& given, const Locator& described) {
  using enum Locator::Kind;
  if (has_part(given, element) || has_part(given, either)) return described;
  const auto frailty = [](const Locator& locator) {
    return std::tuple(has_part(locator, xpath), goes_by_position(locator), has_part(locator, css));
  };
  return frailty(described) < frailty(given) ? described : given;
}

void Track::before_step(Page& page, const Step& step, browser::HealRequests& heals) {
  has_password_focus_ = !has_target(step) && !entered_by(step).empty() && is_password_focused(page);
  for (size_t at = 0; at < step.operands.size(); ++at) {
    if (!step.operands[at].is(Value::Type::locator) || heals.contains(at)) continue;
    // A secret that names the element must stand whole in its locator, where a variable can replace it.
    browser::HealRequest& heal = heals[at];
    for (const std::string& name : secret_names(secrets_))
      heal.variables.push_back(reveal(secrets_, stand_in(name)).as_text());
  }
}

void Track::after_step(Page& page, const Step& step, const browser::HealRequests& heals) {
  StepDone done{{step.verb, step.operands, {.with = step.options.with}, step.place},
                std::vector<Value>(step.operands.size())};
  // A script's steps all come with a limit, which is only worth keeping if it is a longer one.
  if (step.options.within > page.options().timeout && step.options.within != page.options().load_timeout)
    done.step.options.within = std::chrono::ceil<std::chrono::seconds>(*step.options.within);
  bool is_password = has_password_focus_;
  for (const auto& [at, heal] : heals) {
    if (!step.operands[at].is(Value::Type::locator)) continue;
    done.fingerprints[at] = heal.descriptor ? heal.descriptor->fingerprint : heal.fingerprint;
    is_password = is_password || done.fingerprints[at]["role"] == "password";
    if (!heal.descriptor) continue;
    const Locator& described = heal.descriptor->locator;
    done.step.operands[at] =
        heal.is_healed ? described : lasting_locator(step.operands[at].as_locator(), described);
  }
  make_absolute(page, done.step);
  done.password = is_password ? entered_by(step) : password_in_address(done.step);
  if (step.verb == "press" && !done.password.empty()) done.step.verb = "type";
  add(std::move(done));
}

void Track::after_script(const Query& query) {
  add(query);
}

void Track::after_call(const std::string& name, const Value::List& arguments) {
  add(CallDone{name, arguments});
}

// A password that is typed in pieces is one secret.
void Track::add(Action action) {
  const std::lock_guard lock(mutex_);
  const auto typing = [](Action& one) {
    auto* done = std::get_if<StepDone>(&one);
    return done != nullptr && done->step.verb == "type" && !done->password.empty() ? done : nullptr;
  };
  StepDone* next = typing(action);
  StepDone* last = next != nullptr && !actions_.empty() ? typing(actions_.back()) : nullptr;
  if (last != nullptr &&
      (!has_target(next->step) || next->step.operands.back() == last->step.operands.back())) {
    last->password += next->password;
    last->step.operands[0] = last->password;
  } else {
    actions_.push_back(std::move(action));
  }
}

std::vector<Action> Track::actions() const {
  const std::lock_guard lock(mutex_);
  return actions_;
}

size_t Track::size() const {
  const std::lock_guard lock(mutex_);
  return actions_.size();
}

void Track::clear() {
  const std::lock_guard lock(mutex_);
  actions_.clear();
}

}  // namespace hag::recorder
