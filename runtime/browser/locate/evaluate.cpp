// Runs a script's `js` in the page's own world.
#include <fmt/format.h>

#include "runtime/browser/context/bindings.hpp"
#include "runtime/browser/context/loading.hpp"
#include "runtime/browser/context/script.hpp"
#include "runtime/browser/locate/reads.hpp"
#include "runtime/browser/locate/search.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using protocol::Evaluation;

// Where the code runs, and the elements that it is given.
struct Bindings {
  FrameRef frame;
  std::string declarations;
  std::vector<std::pair<std::string, protocol::Node>> elements;
};

Result<void> bind_element(Context& context, const std::string& name, const Locator& locator,
                          Query::Moment moment, Bindings& bindings, const Deadline& deadline) {
  Search search(context, locator, "`js`", deadline);
  search.take_care({moment});
  return search.retry([&]() -> Result<void> {
    const Local local = HAG_TRY(search.local());
    if (!bindings.elements.empty() && local.frame != bindings.frame) {
      return usage_error("the elements given to `js` must all be in one frame");
    }
    const Value reference = HAG_TRY(search.call(local, "reference"));
    protocol::Node node = HAG_TRY(node_of(context, local.frame, reference.as_text(), deadline));
    bindings.frame = local.frame;
    bindings.elements.emplace_back(name, std::move(node));
    return {};
  });
}

Result<Bindings> bind_all(Context& context, const Query& query, const Deadline& deadline) {
  Bindings bindings{top_of(HAG_TRY(context.tab()))};
  for (const auto& [name, value] : query.bindings) {
    HAG_TRY(check_variable_name(name));
    if (value.is(Value::Type::locator)) {
      HAG_TRY(bind_element(context, name, value.as_locator(), query.moment, bindings, deadline));
    } else if (holds_locator(value)) {
      return usage_error(fmt::format("`js` cannot be given a locator inside `{}`", name),
                         {"give each locator a name of its own, or use `map` to run the code for each"});
    } else {
      bindings.declarations += declaration_of(name, value);
    }
  }
  return bindings;
}

// Inside a block, the code's declarations are its own, and its last value is the result.
Result<Evaluation> run_block(Context& context, const Bindings& bindings, const std::string& code,
                             bool may_await, const Deadline& deadline) {
  const std::string session = HAG_TRY(context.state_of(bindings.frame)).session;
  const std::string block = fmt::format("{{{}{{{}\n}}}}", bindings.declarations, code);
  return context.driver().evaluate(session, {block, bindings.elements, may_await},
                                   deadline.at_least(std::chrono::seconds(1)));
}

// Code is read as a console would read it. A form that does not parse has run nothing, so another is safe to
// try.
Result<Evaluation> run_code(Context& context, const Bindings& bindings, const std::string& code,
                            const Deadline& deadline) {
  const auto syntax_error = [](const Result<Evaluation>& reply) {
    const std::string thrown = reply ? reply->thrown.value_or("") : "";
    return thrown.starts_with("SyntaxError") && thrown.find("JSON") == std::string::npos ? thrown : "";
  };
  if (includes(code, Pattern{R"(^\s*\{\s*(\}\s*$|(\w+|"[^"]*"|'[^']*')\s*[:,]|\w+\s*\}\s*$|\.\.\.))", ""})) {
    return run_block(context, bindings, "(" + code + "\n)", code.find("await") != std::string::npos,
                     deadline);
  }
  Result<Evaluation> reply = run_block(context, bindings, code, false, deadline);
  // In brackets, `await` passes for a name, and the error is about what follows it.
  const bool may_need_await =
      includes(code, "await") && includes(syntax_error(reply), Pattern{"await|: (Unexpected |missing )", ""});
  if (may_need_await) reply = run_block(context, bindings, code, true, deadline);
  if (syntax_error(reply).find("Illegal return") != std::string::npos) {
    reply = run_block(context, bindings, "(async () => {" + code + "\n})()", false, deadline);
  }
  return reply;
}

}  // namespace

Result<Value> evaluate(Context& context, const Query& query, const Deadline& deadline) {
  const Bindings bindings = HAG_TRY(bind_all(context, query, deadline));
  HAG_TRY(await_loaded(context, bindings.frame, deadline));
  const int moves = HAG_TRY(context.state_of(top_of(bindings.frame.tab))).moves;
  if (query.moment != Query::Moment::in_check) {
    note_input(context, *bindings.frame.tab);
    context.has_run_script = true;
  }
  const Result<Evaluation> reply = run_code(context, bindings, query.argument, deadline);
  if (!reply && reply.error().code == ErrorCode::timed_out) {
    context.is_hung = true;
    return failure("the script did not finish within " + to_string(Value(deadline.limit())));
  }
  if (!reply && reply.error().code == ErrorCode::refused) {
    return failure("the script's value is not plain data",
                   {reply.error().message, "end it with the part that you need"});
  }
  const Evaluation result = HAG_TRY(reply);
  if (result.thrown) return failure("the script threw " + *result.thrown);
  HAG_TRY(finish_navigation(context, bindings.frame, moves, deadline.at_least(context.options().timeout)));
  return result.value;
}

Result<std::optional<Value>> property_of(Context& context, const FrameRef& frame,
                                         const std::string& reference, const std::string& name,
                                         const Deadline& deadline) {
  const protocol::Node node = HAG_TRY(node_of(context, frame, reference, deadline));
  const Bindings bindings{frame, fmt::format("let name = {};", dump_value(name)), {{"element", node}}};
  const Result<Evaluation> reply =
      run_block(context, bindings,
                "(name in element ? [element[name]] : []).map((one) => typeof one === 'function' ? "
                "{isMethod: true} : {value: one})",
                false, deadline);
  if (!reply && reply.error().code == ErrorCode::refused)
    return failure(fmt::format("the property {} is not plain data", quote(name)), {reply.error().message});
  const Evaluation result = HAG_TRY(reply);
  if (result.thrown) return failure(fmt::format("the property {} threw {}", quote(name), *result.thrown));
  if (result.value.list_or_empty().empty()) return std::nullopt;
  const Value& found = result.value.as_list().front();
  if (found["isMethod"].is_true())
    return failure(fmt::format("the property {} is a function", quote(name)), {"call it with `js`"});
  return found["value"];
}

}  // namespace hag::browser
