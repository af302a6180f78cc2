#include "runtime/capture/person/timeline_builder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/core/locators.hpp"
#include "runtime/core/verb_traits.hpp"

namespace hag::recorder {
namespace {

using protocol::BrowserAction;

// The frame and those around it, each with its parent. The top one is left out.
std::vector<std::pair<std::string, std::string>> nesting_of(const protocol::Tab& tab,
                                                            const std::string& frame) {
  std::vector<std::pair<std::string, std::string>> nesting;
  for (auto at = tab.frames.find(frame); at != tab.frames.end() && at->first != tab.id;
       at = tab.frames.find(at->second.parent)) {
    nesting.emplace_back(at->first, at->second.parent);
  }
  return nesting;
}

}  // namespace

protocol::PersonListener TimelineBuilder::handlers() {
  const auto with_key = [this](const protocol::Tab& tab, const std::string& frame,
                               const std::string& document, const Value& message) {
    if (attendance_ != nullptr)
      on_message(tab, frame, fmt::format("{} {}", document, message["id"].number_or(0)), message);
  };
  return {with_key, std::bind_front(&TimelineBuilder::on_action, this),
          std::bind_front(&TimelineBuilder::on_dialog_closed, this)};
}

protocol::Calls TimelineBuilder::show_status() {
  protocol::Calls calls;
  for (const std::string& frame : attendance_->frames()) calls.push_back(show_status(frame));
  return calls;
}

protocol::Call TimelineBuilder::show_status(const std::string& frame) {
  return attendance_->call(frame, "show",
                           Value::Object{{"steps", steps_shown}, {"isChecking", is_checking_}});
}

void TimelineBuilder::on_message(const protocol::Tab& tab, const std::string& frame, const std::string& key,
                                 const Value& message) {
  const std::string& type = message["type"].text_or_empty();
  if (type == "step") {
    on_step(tab, frame, key, message);
  } else if (type == "retract") {
    std::erase_if(timeline_, [&](const Entry& entry) { return entry.key == key; });
  } else if (type == "ready" || type == "entered") {
    name_afresh(tab, frame);
    show_status(frame);
  } else if (type == "checking") {
    is_checking_ = message["isChecking"].is_true();
    show_status();
  } else if (type == "finish") {
    is_finished_ = true;
  } else if (type == "closes itself") {
    attendance_->blame_page(tab.id, BrowserAction::close_tab);
  } else if (type == "goes back itself") {
    attendance_->blame_page(tab.id, BrowserAction::back);
  }
}

void TimelineBuilder::on_step(const protocol::Tab& tab, const std::string& frame, const std::string& key,
                              const Value& message) {
  if (find(key) == nullptr) add(tab.id, {.key = key, .frames = names_around(tab, frame)});
  Entry* entry = find(key);
  if (entry == nullptr) return;
  entry->step = {message["verb"].text_or_empty()};
  entry->fingerprints.clear();
  for (const Value& operand : message["operands"].list_or_empty()) {
    const Value* locator = operand.find("locator");
    entry->step.operands.push_back(locator != nullptr ? Value(locator_from_wire(*locator)) : operand);
    entry->fingerprints.push_back(operand["fingerprint"]);
  }
  if (message["with"].is(Value::Type::object)) entry->step.options.with = message["with"].as_object();
  entry->read = message["read"].text_or_empty();
  entry->secret = message["secret"].text_or_empty();

  // A page knows only a file's name, which stands until the browser gives the path.
  const Value* files = operand_of(entry->step, OperandRole::input_file);
  for (size_t at = 0; files != nullptr && at < files->as_list().size(); ++at) {
    attendance_->find_path(frame, "chosenFile", at, [this, key, at](const Value& path) {
      if (Entry* later = find(key))
        operand_of(later->step, OperandRole::input_file)->edit_list().at(at) = path;
    });
  }
}

void TimelineBuilder::on_action(const std::string& tab, BrowserAction action, const std::string& url) {
  constexpr std::array verbs = {"new tab", "close tab", "open", "reload", "back", "forward"};
  Step* last = !timeline_.empty() && timeline_.back().tab == tab ? &timeline_.back().step : nullptr;
  if (action == BrowserAction::open && last != nullptr && has_trait(last->verb, Trait::opens_tab) &&
      last->operands.empty()) {
    last->operands = {url};
  } else {
    add(tab,
        {.step = {verbs.at(static_cast<size_t>(action)), url.empty() ? Value::List() : Value::List{url}}});
  }
}

void TimelineBuilder::on_dialog_closed(const std::string& type, bool is_accepted, const std::string& text) {
  const bool accepts = is_accepted || type == "alert";
  // A replay leaves a page without being told to.
  if (timeline_.empty() || (type == "beforeunload" && accepts)) return;
  timeline_.back().dialogs.push_back({accepts ? "dialog accept" : "dialog dismiss",
                                      accepts && type == "prompt" ? Value::List{text} : Value::List()});
}

void TimelineBuilder::add(const std::string& tab, Entry entry) {
  entry.tab = tab;
  entry.tab_number = attendance_ != nullptr ? attendance_->number_of(tab) : 0;
  if (entry.tab_number > 0) timeline_.push_back(std::move(entry));
}

Entry* TimelineBuilder::find(const std::string& key) {
  const auto found = std::ranges::find(timeline_.rbegin(), timeline_.rend(), key, &Entry::key);
  return found != timeline_.rend() ? &*found : nullptr;
}

void TimelineBuilder::name_afresh(const protocol::Tab& tab, const std::string& frame) {
  for (const auto& [inner, outer] : nesting_of(tab, frame)) {
    // Earlier steps keep the name that the frame had then.
    FrameName& name = names_[inner];
    if (!name || *name) name = std::make_shared<std::optional<Locator>>(name ? *name : std::nullopt);
    attendance_->call_with_owner(outer, inner, "ownLocator", [name](const Value& locator) {
      if (locator.is(Value::Type::object)) *name = locator_from_wire(locator);
    });
  }
}

std::vector<FrameName> TimelineBuilder::names_around(const protocol::Tab& tab, const std::string& frame) {
  std::vector<FrameName> names;
  for (const auto& [inner, outer] : nesting_of(tab, frame)) {
    FrameName& name = names_[inner];
    if (!name) name = std::make_shared<std::optional<Locator>>();
    names.push_back(name);
  }
  return names;
}

}  // namespace hag::recorder
