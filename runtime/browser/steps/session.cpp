// Saves and loads cookies and local storage, in the form of Playwright's storage state.
#include "runtime/browser/session.hpp"

#include <fmt/format.h>

#include "runtime/browser/navigate.hpp"
#include "runtime/browser/script.hpp"
#include "runtime/browser/tabs.hpp"
#include "runtime/browser/verbs.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"

namespace hag::browser {
namespace {

constexpr int session_version = 1;

// Storage can be reached only from a document of its origin, so a hidden tab visits each, off the network.
// `origins` are objects with an `origin`; the operation gets each as its arguments.
Result<Value::List> in_each_origin(Context& context, const Value::List& origins, std::string_view operation,
                                   const Deadline& deadline) {
  if (origins.empty()) return {};
  const TabPtr tab = HAG_TRY(open_tab(context, true, deadline));
  context.connection().send(tab->session, "Network.setBypassServiceWorker", {{"bypass", true}});
  const auto visit_all = [&]() -> Result<Value::List> {
    Value::List results;
    for (const Value& origin : origins) {
      HAG_TRY(navigate(context, tab, origin["origin"].as_text() + "/", deadline));
      results.push_back(HAG_TRY(call_script(context, top_of(tab), operation, origin.as_object(), deadline)));
    }
    return results;
  };
  Result<Value::List> results = visit_all();
  HAG_TRY(close_tab(context, tab, with_grace(deadline)));
  return results;
}

Value::List portable_cookies(const Value& cookies) {
  Value::List portable;
  for (const Value& cookie : cookies.list_or_empty()) {
    Value::Object kept;
    for (const char* field :
         {"name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite"}) {
      if (const Value* value = cookie.find(field)) kept.emplace_back(field, *value);
    }
    portable.emplace_back(std::move(kept));
  }
  return portable;
}

Result<void> save_session(StepRun& run) {
  const Value session = HAG_TRY(capture_session(run.context, run.deadline));
  return write_file(run.text(0), dump_value(session, 2) + "\n", Readers::owner);
}

// Never quotes the file: it holds live credentials.
Result<Value> read_session(const std::filesystem::path& path) {
  const Result<Value> session = parse_value(HAG_TRY(read_file(path)));
  const auto refuse = [&](std::string_view cause) {
    return failure(fmt::format("{} is not a saved session: {}", path.string(), cause));
  };
  if (!session) return refuse(session.error().message.substr(0, session.error().message.find("; last read")));
  if ((*session)["version"].number_or(session_version) > session_version) {
    return failure(fmt::format("{} was saved by a newer hag", path.string()),
                   {"upgrade hag, or save the session again"});
  }
  if (!(*session)["cookies"].is(Value::Type::list) && !(*session)["origins"].is(Value::Type::list)) {
    return refuse("it has no list of `cookies` or `origins`");
  }
  for (const Value& origin : (*session)["origins"].list_or_empty()) {
    if (!origin["origin"].text_or_empty().starts_with("http"))
      return refuse("an `origin` is not an http or https address");
  }
  return session;
}

Result<void> load_session(StepRun& run) {
  const Value session = HAG_TRY(read_session(run.input_path(run.text(0))));
  return restore_session(run.context, session, run.deadline);
}

}  // namespace

Result<Value> capture_session(Context& context, const Deadline& deadline) {
  auto& connection = context.connection();
  const cdp::Profile& profile = context.profile();
  Value::List origins;
  for (const std::string& origin : connection.locked([&] { return profile.origins; })) {
    origins.emplace_back(Params{{"origin", origin}});
  }
  Value::List stored = HAG_TRY(in_each_origin(context, origins, "readStorage", deadline));
  std::erase_if(stored, [](const Value& one) { return one["localStorage"].list_or_empty().empty(); });
  const Value jar =
      HAG_TRY(connection.call("", "Storage.getCookies", {{"browserContextId", profile.id}}, deadline));
  return Params{
      {"version", session_version}, {"cookies", portable_cookies(jar["cookies"])}, {"origins", stored}};
}

Result<void> restore_session(Context& context, const Value& session, const Deadline& deadline) {
  const Params cookies = {{"cookies", portable_cookies(session["cookies"])},
                          {"browserContextId", context.profile().id}};
  HAG_TRY(context.connection().call("", "Storage.setCookies", cookies, deadline));
  HAG_TRY(in_each_origin(context, session["origins"].list_or_empty(), "writeStorage", deadline));
  return {};
}

std::vector<Verb> session_verbs() {
  return {
      {"save session", {path_operand}, {}, save_session},
      {"load session", {path_operand}, {}, load_session},
  };
}

}  // namespace hag::browser
