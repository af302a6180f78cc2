#include "runtime/protocol/cdp/init_scripts.hpp"

#include <fmt/format.h>

#include "embedded/page_init_scripts.hpp"

namespace hag::cdp {
namespace {

constexpr std::string_view init_source_name = "hag-init-script";

// At the Debugger domain's own breakpoint of this kind, no code can be run.
Params before_each_script() {
  return {{"eventName", "scriptFirstStatement"}};
}

Params all_but_init_scripts() {
  return {{"patterns", Value::List{Value(fmt::format("^(?!{}$)", init_source_name))}},
          {"skipAnonymous", true}};
}

}  // namespace

std::string InitScripts::source_for(const std::string& scripts) {
  return fmt::format("((hagInitScripts) => {{ {} }})(() => {{ {} }})\n//# sourceURL={}",
                     embedded::page_init_scripts, scripts, init_source_name);
}

void InitScripts::enable(const std::string& session) {
  if (!sessions_.try_emplace(session).second) return;
  connection_.send(session, "Debugger.enable", {{"maxScriptsCacheSize", 1}});
  connection_.send(session, "Debugger.setBlackboxPatterns", all_but_init_scripts());
}

void InitScripts::await_popup(const std::string& session) {
  await(session, "Runtime.evaluate", {});
}

void InitScripts::on_paused(const Message& paused) {
  const std::string& session = paused.session;
  const auto waits = sessions_.find(session);
  // Somebody else's debugger has stopped the page.
  if (waits == sessions_.end()) return;
  const Value::List& stack = paused.params["callFrames"].list_or_empty();
  if (paused.params["reason"] == "EventListener") {
    for (const std::string& starter : waits->second.starters) try_start(session, starter);
  } else if (!stack.empty()) {
    await(session, "Debugger.evaluateOnCallFrame", {{"callFrameId", stack.front()["callFrameId"]}});
  }
  // Debugger.resume would overtake the commands above, so it waits for a reply that comes after theirs.
  connection_.send(session, "Runtime.evaluate", {{"expression", "0"}},
                   [this, session](const Result<Value>&) { connection_.send(session, "Debugger.resume"); });
}

// No reply is awaited before the breakpoint is set, since a popup gives none until it runs.
void InitScripts::await(const std::string& session, std::string_view method, Params params) {
  Waits& waits = sessions_[session];
  ++waits.unanswered;
  params.emplace_back("expression", "globalThis[Symbol.for('hag:start')]");
  connection_.send(session, method, std::move(params), [this, session](const Result<Value>& reply) {
    const auto found = sessions_.find(session);
    if (found == sessions_.end()) return;
    --found->second.unanswered;
    if (reply && (*reply)["result"]["type"] == "function")
      found->second.starters.insert((*reply)["result"]["objectId"].text_or_empty());
    disarm_if_idle(session);
  });
  if (std::exchange(waits.is_armed, true)) return;
  connection_.send(session, "Debugger.setBlackboxPatterns", {{"patterns", Value::List()}});
  connection_.send(session, "EventBreakpoints.setInstrumentationBreakpoint", before_each_script());
}

void InitScripts::try_start(const std::string& session, const std::string& starter) {
  connection_.send(session, "Runtime.callFunctionOn",
                   {{"objectId", starter}, {"functionDeclaration", "function () { return this() }"}},
                   [this, session, starter](const Result<Value>& reply) {
                     const auto found = sessions_.find(session);
                     // The call fails if the document got a window of its own after all.
                     if (found == sessions_.end() || (reply && (*reply)["result"]["value"] == false)) return;
                     found->second.starters.erase(starter);
                     disarm_if_idle(session);
                   });
}

void InitScripts::disarm_if_idle(const std::string& session) {
  Waits& waits = sessions_[session];
  if (!waits.starters.empty() || waits.unanswered > 0 || !waits.is_armed) return;
  connection_.send(session, "EventBreakpoints.removeInstrumentationBreakpoint", before_each_script());
  connection_.send(session, "Debugger.setBlackboxPatterns", all_but_init_scripts());
  waits = {};
}

}  // namespace hag::cdp
