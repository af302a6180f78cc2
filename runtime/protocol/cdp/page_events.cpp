#include <fmt/format.h>

#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/events.hpp"

namespace hag::cdp {
namespace {

using Navigation = Frame::Navigation;

void forget_children(Tab& tab, const std::string& parent) {
  std::vector<std::string> children;
  for (const auto& [id, frame] : tab.frames) {
    if (frame.parent == parent) children.push_back(id);
  }
  for (const std::string& child : children) {
    tab.frames.erase(child);
    forget_children(tab, child);
  }
}

void on_commit(const TabEvent& event, const Value& described) {
  constexpr size_t loaders_kept = 8;
  const std::string& id = described["id"].text_or_empty();
  forget_children(event.tab, id);
  Frame& frame = event.tab.frames[id];
  if (const Value* parent = described.find("parentId")) frame.parent = parent->text_or_empty();
  frame.session = event.message.session;
  frame.document = ++event.tab.documents;
  ++frame.moves;
  frame.is_parsing = event.message.params["type"] != "BackForwardCacheRestore";

  const std::string& loader = described["loaderId"].text_or_empty();
  frame.loaders.push_back(loader);
  if (frame.loaders.size() > loaders_kept) frame.loaders.pop_front();
  // A newer navigation may have started while this one was being committed.
  if (frame.navigation != Navigation::started || frame.pending_loader == loader || !frame.is_parsing) {
    frame.navigation = Navigation::none;
  }

  const Value* unreachable = described.find("unreachableUrl");
  frame.url = unreachable != nullptr
                  ? unreachable->text_or_empty()
                  : described["url"].text_or_empty() + described["urlFragment"].text_or_empty();
  if (unreachable == nullptr) frame.load_error.clear();
  frame.origin = frame.url.starts_with("about:") ? "" : described["securityOrigin"].text_or_empty();
  if (frame.origin.starts_with("http")) event.context.origins.insert(frame.origin);
  if (id != event.tab.id) return;
  event.tab.requests = {};
  event.tab.requests.note_load(Clock::now());
}

void answer_dialog(const TabEvent& event) {
  const Value& dialog = event.message.params;
  const std::string& type = dialog["type"].text_or_empty();
  const std::string& message = dialog["message"].text_or_empty();
  const bool is_leaving = type == "beforeunload";
  const auto own = event.context.answers.extract(event.context.dialogs);
  const std::optional<DialogAnswer> given = own ? std::optional(own.mapped()) : event.context.standing_answer;
  const DialogAnswer answer = given.value_or(DialogAnswer{.accept = type == "alert" || is_leaving});
  event.connection.send(event.message.session, "Page.handleJavaScriptDialog",
                        {{"accept", answer.accept},
                         {"promptText", answer.text.value_or(dialog["defaultPrompt"].text_or_empty())}});

  constexpr size_t most_notes = 100;
  std::vector<std::string>& messages = event.context.dialog_messages;
  if (messages.size() == most_notes) messages.erase(messages.begin());
  messages.push_back(message);
  ++event.context.dialogs;
  if (!given && event.context.notes.size() < most_notes) {
    event.context.notes.push_back(
        is_leaving
            ? "accepted a prompt to leave the page"
            : fmt::format("{} the {} {}", answer.accept ? "accepted" : "dismissed", type, quote(message)));
  }
  if (is_leaving && !answer.accept) event.tab.frames[event.tab.id].cancel_navigation();
}

void on_frame_event(const TabEvent& event, Frame& frame) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  if (method == "Page.frameRequestedNavigation") {
    if (params["disposition"] == "currentTab" && frame.navigation == Navigation::none) {
      frame.navigation = Navigation::requested;
    }
  } else if (method == "Page.frameStartedNavigating") {
    const std::string& type = params["navigationType"].text_or_empty();
    const bool keeps_document = type == "sameDocument" || type == "historySameDocument";
    frame.navigation = keeps_document ? Navigation::requested : Navigation::started;
    frame.pending_loader = params["loaderId"].text_or_empty();
    frame.pending_url = params["url"].text_or_empty();
  } else if (method == "Page.navigatedWithinDocument") {
    frame.url = params["url"].text_or_empty();
    ++frame.moves;
  } else if (event.message.session != frame.session) {
    // The process that a frame has left no longer speaks for its document.
  } else if (method == "Page.lifecycleEvent") {
    const bool is_current = !frame.loaders.empty() && params["loaderId"] == frame.loaders.back();
    if (!is_current || params["name"] != "DOMContentLoaded") return;
    frame.is_parsing = false;
    if (frame.parent.empty()) event.tab.requests.note_load(Clock::now());
  } else if (method == "Page.frameStoppedLoading") {
    frame.is_parsing = false;
    // The old document's stop can overtake the start of the new one, so have it checked.
    if (frame.navigation == Navigation::started && !frame.parent.empty())
      frame.navigation = Navigation::requested;
  }
}

}  // namespace

void adopt_frame_tree(const TabEvent& event, const Value& tree) {
  const Value& described = tree["frame"];
  Frame& frame = event.tab.frames[described["id"].text_or_empty()];
  const bool is_blank = !includes(described["url"].text_or_empty(), Pattern{"^(http|file|data|blob)", ""});
  if (!is_blank &&
      std::ranges::find(frame.loaders, described["loaderId"].text_or_empty()) == frame.loaders.end()) {
    on_commit(event, described);
  } else if (frame.session.empty()) {
    frame = {.parent = described["parentId"].text_or_empty(),
             .session = event.message.session,
             .document = ++event.tab.documents};
  }
  for (const Value& child : tree["childFrames"].list_or_empty()) adopt_frame_tree(event, child);
}

void on_page_event(const TabEvent& event) {
  const std::string& method = event.message.method;
  const Value& params = event.message.params;
  const std::string& id = params["frameId"].text_or_empty();
  if (method == "Page.frameNavigated") {
    on_commit(event, params["frame"]);
  } else if (method == "Page.javascriptDialogOpening") {
    if (!event.context.is_attended) answer_dialog(event);
  } else if (method == "Page.fileChooserOpened") {
    const Node input{event.message.session, static_cast<int>(params["backendNodeId"].number_or(0))};
    event.tab.file_chooser = {input, params["mode"] == "selectMultiple"};
  } else if (method == "Page.screencastFrame") {
    if (event.context.on_picture) event.context.on_picture(from_base64(params["data"].text_or_empty()));
    event.connection.send(event.message.session, "Page.screencastFrameAck",
                          {{"sessionId", params["sessionId"]}});
  } else if (method == "Page.frameAttached") {
    Frame& frame = event.tab.frames[id];
    frame.parent = params["parentFrameId"].text_or_empty();
    frame.session = event.message.session;
    frame.document = ++event.tab.documents;
  } else if (method == "Page.frameDetached") {
    if (params["reason"] != "swap" && id != event.tab.id) {
      forget_children(event.tab, id);
      event.tab.frames.erase(id);
    }
  } else if (const auto frame = event.tab.frames.find(id); frame != event.tab.frames.end()) {
    on_frame_event(event, frame->second);
  }
}

}  // namespace hag::cdp
