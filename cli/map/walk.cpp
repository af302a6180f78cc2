#include "cli/map/walk.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "cli/map/outline.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/browser/steps/verbs.hpp"

namespace hag::cli::map {
namespace {

constexpr size_t max_screenshot_bytes = 128 << 20;

// These only look at the page or wait, so they are no part of a way through the site.
bool is_idle(const Step& step) {
  return has_trait(step.verb, Trait::passive);
}

// A change that a timer brings can come after the page seemed settled. The next step's element is a sign of
// it.
void await_target(Page& page, const Step& step) {
  const auto target = std::ranges::find(step.operands, Value::Type::locator, &Value::type);
  // A file input is often hidden.
  if (target == step.operands.end() || operand_index(step.verb, OperandRole::input_file)) return;
  const Deadline deadline(std::chrono::seconds(3), page.options().cancellation);
  const Query query{.kind = Query::Kind::visible, .target = target->as_locator()};
  while (page.read(query) == Value(false) && !deadline.is_over() && browser::wait_for_change(page, deadline))
    continue;
}

}  // namespace

// A trail of breadcrumbs gains a link with each page, which is no new state where it crosses the edge of a
// bucket.
std::string Atlas::fold(const State& state) {
  constexpr int many_links = 20;
  static const RE2 link(R"((?m)^ *- link\b)");
  std::string outline = state.outline;
  const int links = RE2::GlobalReplace(&outline, link, "- generic");
  const std::string rest = state_id(state.pattern, outline);
  auto near = by_links_.find({rest, links - 1});
  if (near == by_links_.end()) near = by_links_.find({rest, links + 1});
  const bool is_near = links >= many_links && near != by_links_.end();
  return by_links_[{rest, links}] =
             folded_.try_emplace(state.id, is_near ? near->second : state.id).first->second;
}

Result<std::pair<std::string, std::string>> Atlas::visit(Page& page, Duration patience) {
  const Deadline settling(patience, page.options().cancellation);
  if (HAG_TRY(page.read({.kind = Query::Kind::url, .within = patience})) == "about:blank")
    return failure("the page is blank");
  HAG_TRY(browser::wait_until_settled(page, settling));
  const agent::Snapshot snapshot = HAG_TRY(agent::take_snapshot(page, {}, settling.at_least(2 * patience)));
  State state{
      .url = snapshot.url, .outline = outline_of(snapshot), .pattern = patterns_.pattern_of(snapshot.url)};
  state.id = state_id(state.pattern, state.outline);
  state.controls = controls_in(state.outline);

  std::unique_lock lock(mutex_);
  state.id = fold(state);
  const std::pair seen(state.id, state.url);
  if (const auto known = entries_.find(state.id); known != entries_.end()) {
    add_visit(known->second.state.controls, state.controls);
    return seen;
  }
  if (entries_.size() >= max_states) return failure("the map is full");
  const bool has_room = screenshot_bytes_ < max_screenshot_bytes;
  lock.unlock();
  state.title = HAG_TRY(page.read({.kind = Query::Kind::title, .within = patience})).text_or_empty();
  std::string screenshot =
      has_room
          ? agent::take_screenshot(page, agent::Marks::none, {}, settling.at_least(2 * patience)).value_or("")
          : "";
  lock.lock();
  screenshot_bytes_ += screenshot.size();
  entries_.try_emplace(seen.first, Entry{std::move(state), std::move(screenshot)});
  return seen;
}

const Atlas::Entry& Atlas::at(const std::string& id) const {
  const std::lock_guard lock(mutex_);
  return entries_.at(id);
}

void Walk::follow(Page& page) {
  other_ = std::exchange(page.context().observer, shared_from_this());
}

// A later look with no action in between replaces the earlier, so a slow change is credited to what caused
// it.
void Walk::note_state(Page& page, Duration patience) {
  const auto seen = atlas_->visit(page, patience);
  if (!seen) return;
  if (!stops_.empty() && stops_.back().actions == track_.size()) stops_.pop_back();
  stops_.push_back({track_.size(), seen->first, seen->second});
}

void Walk::begin_task(const std::string& name) {
  tasks_.push_back({name, track_.size()});
}

bool Walk::end_task(const std::string& name) {
  const auto open = std::find_if(tasks_.rbegin(), tasks_.rend(),
                                 [&](const Stretch& task) { return task.name == name && !task.end; });
  if (open != tasks_.rend()) open->end = track_.size();
  return open != tasks_.rend();
}

void Walk::drop_open_tasks() {
  std::erase_if(tasks_, [](const Stretch& task) { return !task.end; });
}

void Walk::before_step(Page& page, const Step& step, browser::HealRequests& heals) {
  if (other_) other_->before_step(page, step, heals);
  if (is_idle(step)) return;
  await_target(page, step);
  note_state(page);
  track_.before_step(page, step, heals);
}

void Walk::on_password(const Step& step, const PasswordEntry& entry) {
  if (other_) other_->on_password(step, entry);
  track_.on_password(step, entry);
}

void Walk::after_step(Page& page, const Step& step, const browser::HealRequests& heals) {
  if (other_) other_->after_step(page, step, heals);
  if (!is_idle(step)) track_.after_step(page, step, heals);
}

void Walk::after_script(const Query& query) {
  if (other_) other_->after_script(query);
  track_.after_script(query);
}

// A sign-in has a walk of its own.
void Walk::on_session(browser::SessionStage stage, const std::string& name) {
  if (other_) other_->on_session(stage, name);
}

void Walk::on_context(const std::string& name) {
  if (other_) other_->on_context(name);
}

void Walk::after_call(const std::string& name, const Value::List& arguments) {
  if (other_) other_->after_call(name, arguments);
  track_.after_call(name, arguments);
}

void Walk::before_ai_step() {
  if (other_) other_->before_ai_step();
}

void Walk::after_ai_step(const ir::Recording* step) {
  if (other_) other_->after_ai_step(step);
}

}  // namespace hag::cli::map
