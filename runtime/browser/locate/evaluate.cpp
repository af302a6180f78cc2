// Runs a script's `js` in the page's own world.
#include <fmt/format.h>

#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/locate/reads.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

// Where the code runs, and the elements that it is given.
struct Setting {
  FrameRef frame;
  std::string declarations;
  std::vector<std::string> element_names;
  Value::List element_handles;
};

Result<void> bind_element(Context& context, const std::string& name, const Locator& locator, Setting& setting,
                          const Deadline& deadline) {
  Search search(context, locator, "`js`", deadline);
  return search.retry([&]() -> Attempt<void> {
    const Local local = HAG_TRY(search.local());
    if (!setting.element_names.empty() && local.frame != setting.frame) {
      return usage_error("the elements given to `js` must all be in one frame");
    }
    const Value reference = HAG_TRY(search.call(local, "reference"));
    const Value node = HAG_TRY(describe_node(context, local.frame, reference.as_text(), deadline));
    const Value resolved =
        HAG_TRY(context.connection().call(context.worlds[local.frame.id].session, "DOM.resolveNode",
                                          {{"backendNodeId", node["backendNodeId"]}}, with_grace(deadline)));
    setting.frame = local.frame;
    setting.element_names.push_back(name);
    setting.element_handles.emplace_back(Params{{"objectId", resolved["object"]["objectId"]}});
    return {};
  });
}

Result<Setting> prepare_setting(Context& context, const Query& query, const Deadline& deadline) {
  Setting setting{top_of(HAG_TRY(context.tab()))};
  for (const auto& [name, value] : query.bindings) {
    if (!includes(name, Pattern{R"(^[\pL_$][\pL\pN_$]*$)", ""})) {
      return usage_error(quote(name) + " cannot be the name of a JavaScript variable");
    }
    if (value.is(Value::Type::locator)) {
      HAG_TRY(bind_element(context, name, value.as_locator(), setting, deadline));
    } else {
      setting.declarations += fmt::format("let {} = {};", name, dump_value(value));
    }
  }
  return setting;
}

// Inside a block, the code's declarations are its own, and its last value is the result.
Attempt<Value> run_block(Context& context, const Setting& setting, const std::string& code, bool may_await,
                         const Deadline& deadline) {
  const std::string session = HAG_TRY(context.state_of(setting.frame)).session;
  const std::string block = fmt::format("{{{}{{{}\n}}}}", setting.declarations, code);
  Params params = {{"returnByValue", true}, {"awaitPromise", true}, {"userGesture", true}};
  const bool has_elements = !setting.element_handles.empty();
  if (has_elements) {
    const std::string function =
        fmt::format("({}) => eval({})", fmt::join(setting.element_names, ","), dump_value(block));
    params.insert(params.end(), {{"functionDeclaration", function},
                                 {"objectId", setting.element_handles.front()["objectId"]},
                                 {"arguments", setting.element_handles}});
  } else {
    params.insert(
        params.end(),
        {{"expression", block}, {"replMode", may_await}, {"timeout", with_grace(deadline).remaining()}});
  }
  return context.connection().call(session, has_elements ? "Runtime.callFunctionOn" : "Runtime.evaluate",
                                   std::move(params), deadline.at_least(std::chrono::seconds(1)));
}

// Code is read as a console would read it. A form that does not parse has run nothing, so another is safe to
// try.
Attempt<Value> run_code(Context& context, const Setting& setting, const std::string& code,
                        const Deadline& deadline) {
  const auto syntax_error = [](const Attempt<Value>& reply) {
    const std::string thrown =
        reply ? (*reply)["exceptionDetails"]["exception"]["description"].text_or_empty() : "";
    return thrown.starts_with("SyntaxError") && thrown.find("JSON") == std::string::npos ? thrown : "";
  };
  if (includes(code, Pattern{R"(^\s*\{\s*(\}\s*$|(\w+|"[^"]*"|'[^']*')\s*[:,]|\w+\s*\}\s*$|\.\.\.))", ""})) {
    return run_block(context, setting, "(" + code + "\n)", code.find("await") != std::string::npos, deadline);
  }
  Attempt<Value> reply = run_block(context, setting, code, false, deadline);
  if (syntax_error(reply).find("await") != std::string::npos)
    reply = run_block(context, setting, code, true, deadline);
  if (syntax_error(reply).find("Illegal return") != std::string::npos) {
    reply = run_block(context, setting, "(async () => {" + code + "\n})()", false, deadline);
  }
  return reply;
}

}  // namespace

Result<Value> evaluate(Context& context, const Query& query, const Deadline& deadline) {
  const Setting setting = HAG_TRY(prepare_setting(context, query, deadline));
  HAG_TRY(await_loaded(context, setting.frame, deadline));
  const int moves = HAG_TRY(context.state_of(top_of(setting.frame.tab))).moves;
  const Attempt<Value> reply = run_code(context, setting, query.argument, deadline);
  if (!reply && reply.error().cause == Cause::late) {
    context.is_hung = true;
    return failure("the script did not finish within " + to_string(Value(deadline.limit())));
  }
  if (!reply && reply.error().cause == Cause::refused) {
    return failure("the script's value is not plain data",
                   {reply.error().message, "end it with the part that you need"});
  }
  const Value result = HAG_TRY(reply);
  if (const Value* thrown = result.find("exceptionDetails"))
    return failure("the script threw " + thrown_message(*thrown));
  HAG_TRY(finish_navigation(context, setting.frame, moves, deadline.at_least(context.options().timeout)));
  const Value& value = result["result"];
  if (value["unserializableValue"] == "-0") return 0;
  return value["type"] == "bigint" ? Value(value["description"].text_or_empty().substr(
                                         0, value["description"].text_or_empty().size() - 1))
                                   : value["value"];
}

}  // namespace hag::browser
