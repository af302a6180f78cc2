#include "runtime/capture/person/recorder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <hag/json.hpp>

#include "runtime/browser/context/subscription.hpp"
#include "runtime/capture/person/journey.hpp"
#include "runtime/capture/person/worlds.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/ir/file.hpp"

namespace hag::recorder {
namespace {

constexpr Duration time_between_saves{200};
constexpr Duration time_for_last_words = std::chrono::seconds(2);

// Under the connection's lock.
class Notebook {
 public:
  explicit Notebook(cdp::Connection& connection) : connection_(connection), worlds_(connection) {}

  void on_session(const cdp::TabEvent& event) {
    worlds_.install(event.message.session);
    if (event.message.session != event.tab.session) return;
    journey_.on_tab(event);
    fit_window(event);
  }

  void on_event(const cdp::TabEvent& event) {
    const std::string& method = event.message.method;
    const Value& params = event.message.params;
    journey_.notice_closed_tabs();
    journey_.on_event(event);
    worlds_.on_event(event.message);
    if (method == "Runtime.bindingCalled" && params["name"] == "hagRecord") {
      const Result<Value> message = parse_value(params["payload"].text_or_empty());
      const World* world = worlds_.of_call(event.message);
      if (message && world != nullptr) on_message(event.tab, *world, *message);
    } else if (method == "Page.fileChooserOpened") {
      if (const World* world = worlds_.of_frame(params["frameId"].text_or_empty()))
        worlds_.call_with_node(*world, "awaitFiles", params["backendNodeId"], {});
    } else if (method == "Page.javascriptDialogOpening") {
      dialog_type_ = params["type"].text_or_empty();
    } else if (method == "Page.javascriptDialogClosed") {
      on_dialog_closed(params);
    }
  }

  bool is_over() {
    journey_.notice_closed_tabs();
    return is_finished_ || !journey_.has_tabs();
  }

  // Each frame answers after whatever it had to say before.
  std::vector<cdp::Connection::Call> show_status() {
    std::vector<cdp::Connection::Call> calls;
    for (const auto& [frame, world] : worlds_.all()) calls.push_back(show_status(world));
    return calls;
  }

  const Timeline& timeline() const { return timeline_; }
  int steps_shown = 0;

 private:
  // The viewport stays that of a replay, so that the page is laid out the same.
  void fit_window(const cdp::TabEvent& event) {
    const auto resize = [this, width = event.profile.width,
                         height = event.profile.height](const cdp::Attempt<Value>& reply) {
      if (!reply) return;
      connection_.send("", "Browser.setContentsSize",
                       {{"windowId", (*reply)["windowId"]}, {"width", width}, {"height", height}});
    };
    connection_.send("", "Browser.getWindowForTarget", {{"targetId", event.tab.id}}, resize);
  }

  cdp::Connection::Call show_status(const World& world) {
    const Value status = cdp::Params{{"steps", steps_shown}, {"isChecking", is_checking_}};
    return worlds_.call(world, "show", cdp::Params{{"value", status}});
  }

  void on_message(const cdp::Tab& tab, const World& world, const Value& message) {
    const std::string& type = message["type"].text_or_empty();
    const auto frame = tab.frames.find(world.frame);
    const std::string key =
        fmt::format("{} {} {} {}", world.session, world.id,
                    frame != tab.frames.end() ? frame->second.document : 0, message["id"].number_or(0));
    if (type == "step") {
      on_step(tab, world, key, message);
    } else if (type == "retract") {
      std::erase_if(timeline_, [&](const Entry& entry) { return entry.key == key; });
    } else if (type == "ready" || type == "entered") {
      worlds_.name_afresh(tab, world.frame);
      show_status(world);
    } else if (type == "checking") {
      is_checking_ = message["isChecking"].is_true();
      show_status();
    } else if (type == "finish") {
      is_finished_ = true;
    } else {
      journey_.on_news(tab, type);
    }
  }

  Entry* find(const std::string& key) {
    const auto found = std::ranges::find(timeline_.rbegin(), timeline_.rend(), key, &Entry::key);
    return found != timeline_.rend() ? &*found : nullptr;
  }

  void on_step(const cdp::Tab& tab, const World& world, const std::string& key, const Value& message) {
    if (find(key) == nullptr)
      journey_.add(tab.id, {.key = key, .frames = worlds_.names_around(tab, world.frame)});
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
    if (entry->step.verb != "upload") return;
    for (size_t at = 0; at < entry->step.operands[0].as_list().size(); ++at) find_path(world, key, at);
  }

  // A page knows only a file's name, which stands until the browser gives the path.
  void find_path(const World& world, const std::string& key, size_t index) {
    const auto keep = [this, key, index](const cdp::Attempt<Value>& reply) {
      if (Entry* entry = find(key); entry != nullptr && reply)
        entry->step.operands[0].edit_list().at(index) = (*reply)["path"].text_or_empty();
    };
    const auto ask = [this, session = world.session, keep](const Value& file) {
      connection_.send(session, "DOM.getFileInfo", {{"objectId", file["objectId"]}}, keep);
    };
    worlds_.call(world, "chosenFile", cdp::Params{{"value", index}}, ask, false);
  }

  void on_dialog_closed(const Value& params) {
    const std::string type = std::exchange(dialog_type_, "");
    const bool accepts = params["result"].is_true() || type == "alert";
    // A replay leaves a page without being told to.
    if (type.empty() || (type == "beforeunload" && accepts)) return;
    const Step answer{accepts ? "dialog accept" : "dialog dismiss",
                      accepts && type == "prompt" ? Value::List{params["userInput"]} : Value::List()};
    if (!timeline_.empty()) timeline_.back().dialogs.push_back(answer);
  }

  cdp::Connection& connection_;
  Worlds worlds_;
  Timeline timeline_;
  Journey journey_{timeline_};
  std::string dialog_type_;  // Of the one that is open.
  bool is_checking_ = false;
  bool is_finished_ = false;
};

class Sitting {
 public:
  Sitting(cdp::Connection& connection, Notebook& notebook, const std::filesystem::path& folder,
          const Keep& keep)
      : connection_(connection), notebook_(notebook), folder_(folder), keep_(keep) {}

  Result<void> follow(const Cancellation& cancellation) {
    while (true) {
      const cdp::Attempt<void> over =
          connection_.wait_until([&] { return notebook_.is_over(); }, {time_between_saves, cancellation});
      if (over || cancellation.is_cancelled() || !connection_.is_open()) break;
      // Once there is work to lose, it goes on: the disk may have room again by the end.
      if (Result<void> saved = save(); !saved && saved_.empty()) return saved;
    }
    const Deadline last(time_for_last_words, {});
    for (const auto& call : connection_.locked([&] { return notebook_.show_status(); }))
      std::ignore = connection_.await(call, last);
    return save();
  }

 private:
  Result<void> save() {
    ir::Recording now = connection_.locked([&] { return recording_of(notebook_.timeline(), folder_); });
    std::string state = ir::dump_recording(now);
    if (state == saved_) return {};
    connection_.locked([&] {
      notebook_.steps_shown = static_cast<int>(now.flow.size());
      notebook_.show_status();
    });
    HAG_TRY(keep_(std::move(now)));
    saved_ = std::move(state);
    return {};
  }

  cdp::Connection& connection_;
  Notebook& notebook_;
  const std::filesystem::path& folder_;
  const Keep& keep_;
  std::string saved_;
};

}  // namespace

Result<void> record(const Setup& setup, const Keep& keep) {
  // Replies may call into it for as long as the browser is there.
  std::optional<Notebook> lasting;
  const Browser started = HAG_TRY(Browser::start(setup.browser));
  Page page = HAG_TRY(started.new_page(setup.page));
  browser::Context& context = page.context();
  cdp::Connection& connection = context.connection();
  Notebook& notebook = lasting.emplace(connection);
  connection.locked([&] { context.profile().is_attended = true; });
  const browser::Subscription subscription(context,
                                           {[&](const cdp::TabEvent& event) { notebook.on_session(event); },
                                            [&](const cdp::TabEvent& event) { notebook.on_event(event); }});

  // A page that is slow to load, or opens with a dialog, is there to be recorded all the same.
  const Result<void> opened = page.open(setup.url);
  const bool has_begun = connection.locked([&] {
    const auto& tabs = context.profile().tabs;
    return !notebook.timeline().empty() && (tabs.empty() || tabs[0]->frames[tabs[0]->id].load_error.empty());
  });
  if (!has_begun) HAG_TRY(opened);
  return Sitting(connection, notebook, setup.folder, keep).follow(page.options().cancellation);
}

}  // namespace hag::recorder
