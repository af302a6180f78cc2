// The driver's methods for a tab: navigation, input and pictures.
#include <algorithm>
#include <array>

#include "runtime/core/text.hpp"
#include "runtime/protocol/cdp/driver.hpp"
#include "runtime/protocol/cdp/settings.hpp"

namespace hag::cdp {
namespace {

Command input_command(const MouseEvent& event) {
  constexpr std::array types = {"mouseMoved", "mousePressed", "mouseReleased"};
  Params params = {{"type", types.at(static_cast<size_t>(event.kind))},
                   {"x", event.point.x},
                   {"y", event.point.y},
                   {"button", event.button},
                   {"buttons", event.buttons},
                   {"modifiers", event.modifiers},
                   {"force", event.buttons != 0 ? 0.5 : 0.0}};
  if (event.kind != MouseEvent::Kind::move) params.emplace_back("clickCount", event.clicks);
  return {"Input.dispatchMouseEvent", std::move(params)};
}

Command input_command(const WheelEvent& event) {
  return {"Input.dispatchMouseEvent",
          {{"type", "mouseWheel"},
           {"x", event.point.x},
           {"y", event.point.y},
           {"deltaX", event.by.x},
           {"deltaY", event.by.y},
           {"modifiers", event.modifiers}}};
}

Command input_command(const TouchEvent& event) {
  Value::List fingers;
  if (event.is_down) fingers.emplace_back(Params{{"x", event.point.x}, {"y", event.point.y}});
  return {"Input.dispatchTouchEvent",
          {{"type", event.is_down ? "touchStart" : "touchEnd"},
           {"touchPoints", fingers},
           {"modifiers", event.modifiers}}};
}

Command input_command(const KeyEvent& event) {
  const Key& key = event.key;
  const bool types = event.is_down && !key.text.empty();
  Params params = {{"type", types           ? "keyDown"
                            : event.is_down ? "rawKeyDown"
                                            : "keyUp"},
                   {"key", key.name},
                   {"code", key.code},
                   {"modifiers", event.modifiers},
                   {"location", key.location},
                   {"windowsVirtualKeyCode", key.key_code}};
  if (types) params.insert(params.end(), {{"text", key.text}, {"unmodifiedText", key.text}});
  return {"Input.dispatchKeyEvent", std::move(params)};
}

Command input_command(const TextEvent& event) {
  return {"Input.insertText", {{"text", event.text}}};
}

}  // namespace

Result<TabPtr> CdpDriver::open_tab(const ContextPtr& context, bool is_hidden, const Deadline& deadline) {
  const Call opening = locked([&] {
    context->hides_new_tabs = is_hidden;
    return targets_.open_tab(context);
  });
  const std::string id = HAG_TRY(await(opening, deadline))["targetId"].text_or_empty();
  TabPtr tab;
  const auto is_attached = [&] {
    const auto found = std::ranges::find(context->tabs, id, &Tab::id);
    tab = found != context->tabs.end() ? *found : context->hidden_tab;
    return tab && tab->is_set_up && tab->id == id;
  };
  HAG_TRY(wait_until(is_attached, deadline));
  return tab;
}

Result<std::vector<TitledTab>> CdpDriver::tabs(const BrowserContext& context, const Deadline& deadline) {
  const Value listed = HAG_TRY(connection_.call("", "Target.getTargets", {}, deadline));
  const Value::List& targets = listed["targetInfos"].list_or_empty();
  std::vector<TitledTab> titled;
  for (const TabPtr& tab : locked([&] { return context.tabs; })) {
    const auto target =
        std::ranges::find_if(targets, [&](const Value& one) { return one["targetId"] == tab->id; });
    const Value info = target != targets.end() ? *target : Value();
    titled.push_back({tab, info["url"].text_or_empty(), info["title"].text_or_empty()});
  }
  return titled;
}

void CdpDriver::tell(const Tab& tab, TabCommand command) {
  const auto send = [&](std::string_view method, Params params = {}) {
    connection_.send(tab.session, method, std::move(params));
  };
  switch (command) {
    case TabCommand::close:
      connection_.send("", "Target.closeTarget", {{"targetId", tab.id}});
      return;
    case TabCommand::bring_to_front:
      return send("Page.bringToFront");
    case TabCommand::stop_loading:
      return send("Page.stopLoading");
    case TabCommand::stop_script:
      return send("Runtime.terminateExecution");
    case TabCommand::cancel_drag:
      return send("Input.cancelDragging");
    case TabCommand::start_filming:
      return send("Page.startScreencast", {{"format", "jpeg"}, {"quality", 80}});
    case TabCommand::stop_filming:
      return send("Page.stopScreencast");
  }
}

Result<NavigationStart> CdpDriver::navigate(const Tab& tab, const std::string& url,
                                            const Deadline& deadline) {
  const Value reply = HAG_TRY(connection_.call(tab.session, "Page.navigate", {{"url", url}}, deadline));
  const std::string& error = reply["errorText"].text_or_empty();
  // Chromium shows a page for each of its errors but this one. Lightpanda, whose errors have no prefix, shows
  // none.
  const bool brings_document = error.empty() || (error.starts_with("net::") && error != "net::ERR_ABORTED");
  return NavigationStart{reply["loaderId"].text_or_empty(), error, reply["isDownload"].is_true(),
                         brings_document};
}

Result<History> CdpDriver::history(const Tab& tab, const Deadline& deadline) {
  const Value reply = HAG_TRY(connection_.call(tab.session, "Page.getNavigationHistory", {}, deadline));
  History visited{.current = static_cast<int>(reply["currentIndex"].number_or(0))};
  for (const Value& entry : reply["entries"].list_or_empty())
    visited.entries.push_back(static_cast<int>(entry["id"].number_or(0)));
  return visited;
}

Result<void> CdpDriver::revisit(const Tab& tab, std::optional<int> entry, const Deadline& deadline) {
  if (!entry) return connection_.command(tab.session, "Page.reload", {}, deadline);
  return connection_.command(tab.session, "Page.navigateToHistoryEntry", {{"entryId", *entry}}, deadline);
}

Call CdpDriver::send_input(const Tab& tab, const InputEvent& event) {
  Command command = std::visit([](const auto& one) { return input_command(one); }, event);
  return connection_.send(tab.session, command.method, std::move(command.params));
}

Result<Layout> CdpDriver::layout(const Tab& tab, const Deadline& deadline) {
  const Value metrics = HAG_TRY(connection_.call(tab.session, "Page.getLayoutMetrics", {}, deadline));
  const Value& view = metrics["cssLayoutViewport"];
  const Value& content = metrics["cssContentSize"];
  return Layout{{view["pageX"].number_or(0), view["pageY"].number_or(0), view["clientWidth"].number_or(0),
                 view["clientHeight"].number_or(0)},
                {0, 0, content["width"].number_or(0), content["height"].number_or(0)}};
}

Result<std::string> CdpDriver::screenshot(const Tab& tab, const ScreenshotOptions& options,
                                          const Deadline& deadline) {
  Params params = {{"format", options.format}, {"optimizeForSpeed", options.is_hasty}};
  if (const auto& clip = options.clip) {
    params.emplace_back(
        "clip",
        Params{
            {"x", clip->x}, {"y", clip->y}, {"width", clip->width}, {"height", clip->height}, {"scale", 1}});
    params.emplace_back("captureBeyondViewport", options.exceeds_viewport);
  }
  const Value image =
      HAG_TRY(connection_.call(tab.session, "Page.captureScreenshot", std::move(params), deadline));
  return from_base64(image["data"].text_or_empty());
}

Result<std::string> CdpDriver::pdf(const Tab& tab, bool is_landscape, const Deadline& deadline) {
  const Params params = {{"printBackground", true}, {"preferCSSPageSize", true}, {"landscape", is_landscape}};
  const Value printed = HAG_TRY(connection_.call(tab.session, "Page.printToPDF", params, deadline));
  return from_base64(printed["data"].text_or_empty());
}

}  // namespace hag::cdp
