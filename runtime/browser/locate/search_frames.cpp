// The part of Search that splits a locator at the frame elements which it looks into.
#include <charconv>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/context/users.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/locators.hpp"

namespace hag::browser {
namespace {

using Kind = Locator::Kind;

bool may_cross_frames(const Locator& locator) {
  return has_part(locator, Kind::inside) || has_part(locator, Kind::element);
}

// The frame in which a reference was given out, or "".
std::string frame_of(const Context& context, const std::string& reference) {
  int number = 0;
  if (reference.size() > 1)
    std::from_chars(reference.data() + 1, reference.data() + reference.size(), number);
  const auto after = context.ref_owners.upper_bound(number);
  return after == context.ref_owners.begin() ? "" : std::prev(after)->second;
}

bool is_bound_elsewhere(const Context& context, const Locator& locator, const std::string& frame) {
  const Locator::Node& node = locator.node();
  if (node.kind == Kind::element) return frame_of(context, node.name) != frame;
  return std::ranges::any_of(node.parts,
                             [&](const Locator& part) { return is_bound_elsewhere(context, part, frame); });
}

}  // namespace

Result<std::vector<Local>> Search::locals() {
  const Local top{top_of(HAG_TRY(context_.tab()))};
  HAG_TRY(await_loaded(context_, top.frame, deadline_));
  // Most locators stay in the top frame, and the page says when one does not.
  crosses_frames_ = crosses_frames_ || is_bound_elsewhere(context_, locator_, top.frame.id);
  if (!crosses_frames_) return std::vector<Local>{{top.frame, locator_}};
  return resolve(locator_, top);
}

Result<std::vector<Local>> Search::frames() {
  std::vector<Local> inner = HAG_TRY(enter(HAG_TRY(local())));
  std::erase_if(inner, [](const Local& one) { return one.locator.has_value(); });
  if (inner.empty()) return failure(ErrorCode::not_ready, "no frame matches " + subject_);
  return inner;
}

Result<std::vector<Local>> Search::resolve(const Locator& locator, const Local& base) {
  const Locator::Node& node = locator.node();
  if (!may_cross_frames(locator)) {
    return std::vector<Local>{{base.frame, base.locator ? locator.in(*base.locator) : locator}};
  }
  if (node.kind == Kind::element) return resolve_bound(locator, base.frame.tab);
  if (node.kind == Kind::playwright) {
    // Its rules hold in each frame, and for the frames themselves.
    Locator::Node inner = node.parts[0].node();
    if (inner.kind != Kind::element) std::ranges::transform(inner.parts, inner.parts.begin(), playwright);
    std::vector<Local> all = HAG_TRY(resolve(Locator(std::move(inner)), base));
    for (Local& one : all) one.locator = playwright(*one.locator);
    return all;
  }
  if (node.kind == Kind::either) return resolve_either(locator, base);
  if (node.kind == Kind::nth) return resolve_nth(HAG_TRY(resolve(node.parts[0], base)), node.index);
  if (is_filter(node.kind)) {
    std::vector<Local> all = HAG_TRY(resolve(node.parts[0], base));
    for (Local& one : all) {
      Locator::Node filter = node;
      filter.parts[0] = *one.locator;
      one.locator = Locator(std::move(filter));
    }
    return all;
  }
  std::vector<Local> all;
  const std::vector<Local> scopes = HAG_TRY(resolve(node.parts[1], base));
  for (const Local& scope : scopes) {
    const std::vector<Local> entered = HAG_TRY(enter(scope));
    for (const Local& inner : entered) {
      const std::vector<Local> some = HAG_TRY(resolve(node.parts[0], inner));
      all.insert(all.end(), some.begin(), some.end());
    }
  }
  return all;
}

Result<std::vector<Local>> Search::resolve_bound(const Locator& locator, const TabPtr& tab) {
  const FrameRef home{tab, frame_of(context_, locator.node().name)};
  if (frame_of(context_, locator.node().name) == another_context) {
    return usage_error("this element was found in another context, and belongs to that one's page",
                       {"use it inside the `context` that found it, or find it again here"});
  }
  if (locator.node().parts.empty()) {
    return std::vector<Local>{{context_.state_of(home) ? home : top_of(tab), locator}};
  }
  // It is found again among what found it: in its own frame, or in whichever has taken that one's place.
  std::vector<Local> peers = HAG_TRY(resolve(locator.node().parts[0], {top_of(tab)}));
  if (std::ranges::find(peers, home, &Local::frame) != peers.end()) {
    std::erase_if(peers, [&](const Local& one) { return one.frame != home; });
    peers.resize(1);
  }
  for (Local& one : peers) {
    Locator::Node node = locator.node();
    node.parts = {*one.locator};
    one.locator = Locator(std::move(node));
  }
  return peers;
}

Result<std::vector<Local>> Search::resolve_nth(std::vector<Local> all, int index) {
  if (index < 0) std::ranges::reverse(all);
  size_t at = 0;
  for (; at + 1 < all.size(); ++at) {
    const int visible = static_cast<int>(HAG_TRY(survey(all[at]))["visible"].number_or(0));
    if (visible >= std::abs(index)) break;
    if (index > 0) index -= visible;
  }
  return std::vector<Local>{{all[at].frame, all[at].locator->nth(index)}};
}

Result<std::vector<Local>> Search::resolve_either(const Locator& locator, const Local& base) {
  std::vector<Local> preferred = HAG_TRY(resolve(locator.node().parts[0], base));
  bool is_settled = true;
  for (const Local& one : preferred) {
    const Value counts = HAG_TRY(survey(one));
    if (counts["visible"] != 0) return preferred;
    is_settled = is_settled && counts["isSettled"].is_true();
  }
  if (!is_settled)
    return failure(ErrorCode::no_element, "nothing matches " + to_string(locator.node().parts[0]) + " yet");
  return resolve(locator.node().parts[1], base);
}

// The scope as it is, or, if it matches frame elements, their documents and its other matches.
Result<std::vector<Local>> Search::enter(const Local& scope) {
  const Value matches = HAG_TRY(survey(scope));
  const Value::List& frames = matches["frames"].list_or_empty();
  if (frames.empty()) return std::vector<Local>{scope};

  std::vector<Local> inner;
  for (const Value& other : matches["others"].list_or_empty()) {
    inner.push_back({scope.frame, referenced(other.as_text())});
  }
  for (const Value& frame : frames) {
    const std::string& reference = frame["ref"].text_or_empty();
    World& outer = context_.worlds[scope.frame.id];
    if (!outer.child_frames.contains(reference)) {
      const protocol::Node node = HAG_TRY(node_of(context_, scope.frame, reference, deadline_));
      outer.child_frames[reference] = node.content_frame;
    }
    const FrameRef child{scope.frame.tab, outer.child_frames[reference]};
    // An element that is moved gets a new frame.
    if (const auto state = context_.state_of(child); !state) {
      outer.child_frames.erase(reference);
      return tl::unexpected(state.error());
    }
    World& world = context_.worlds[child.id];
    world.owner_ref = reference;
    world.owner = locator_from_wire(frame["locator"]);
    world.owner_state = frame["state"];
    // One frame that never loads must not hide what the others have.
    const bool has_others = !inner.empty() || &frame != &frames.back();
    const Result<void> loaded =
        await_loaded(context_, child, has_others ? deadline_.at_most(std::chrono::seconds(1)) : deadline_);
    if (!loaded && has_others && loaded.error().code == ErrorCode::timed_out) continue;
    HAG_TRY(loaded);
    inner.push_back({child});
  }
  return inner;
}

Result<Value> Search::survey(const Local& local) {
  return finish_call(context_, HAG_TRY(start_with_caution(local, "survey", {})), deadline_);
}

}  // namespace hag::browser
