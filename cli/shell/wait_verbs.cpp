// hag wait: for a time, an element, a text or an address.
#include <fmt/format.h>

#include "cli/session/selector.hpp"
#include "cli/session/words.hpp"
#include "cli/shell/export.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/globs.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

using ir::Operation;
using ir::Term;

// Looks again until `holds`, and gives the exported script the same wait.
template <class Test>
Result<Answer> await(const Invocation& call, const Query& query, Test holds, Term condition,
                     const std::string& complaint) {
  Page& page = call.session.page();
  const Deadline deadline = call.session.deadline();
  while (!holds(HAG_TRY(page.read(query)))) {
    if (deadline.is_cancelled()) return interrupted();
    if (deadline.is_over())
      return failure(complaint, {"gave up after " + to_string(Value(deadline.limit()))});
    HAG_TRY(browser::wait_for_change(page, deadline));
  }
  if (condition.is_null()) return Answer();
  ir::Act wait{"wait until", {std::move(condition)}};
  if (call.arguments.has("--timeout")) wait.within = deadline.limit();
  call.session.journal().add({std::move(wait)});
  return Answer();
}

Result<Answer> await_element(const Invocation& call, const Locator& target) {
  const bool is_wanted = !call.arguments.has("--hidden");
  const Query query{Query::Kind::visible, target};
  // A reference that has gone already leaves nothing to write down.
  const bool is_over = !is_wanted && target.node().kind == Locator::Kind::element &&
                       !HAG_TRY(call.session.page().read(query)).is_true();
  Term condition = is_over ? Term() : HAG_TRY(lasting_read(call.session, query));
  if (!is_wanted && !is_over) condition = {Operation{"not", {condition}}};
  return await(
      call, query, [&](const Value& seen) { return seen.is_true() == is_wanted; }, std::move(condition),
      fmt::format("{} is {}", to_string(target), is_wanted ? "not visible" : "still visible"));
}

Result<Answer> await_address(const Invocation& call, const std::string& part) {
  const Query query{Query::Kind::url};
  const Term url = HAG_TRY(lasting_read(call.session, query));
  const std::optional<Pattern> glob = glob_pattern(part);
  return await(
      call, query, [&](const Value& seen) { return url_matches(seen.text_or_empty(), part); },
      {Operation{glob ? "matches" : "contains", {url, ir::term_of(glob ? Value(*glob) : Value(part))}}},
      "the page's address does not have " + quote(part));
}

Result<Answer> wait_as_told(const Invocation& call) {
  const std::optional<std::string> words = call.arguments.last("--text");
  const std::optional<std::string> part = call.arguments.last("--url");
  if (call.operands().size() + (words ? 1 : 0) + (part ? 1 : 0) != 1)
    return usage_error("`hag wait` needs one thing to wait for",
                       {"give a duration, a selector, --text or --url"});
  if (words) return await_element(call, text(anywhere(*words)));
  const std::optional<Duration> time = part ? std::nullopt : duration_in(call.operands().front());
  if (!part && !time)
    return await_element(
        call, HAG_TRY(call.session.locate(call.operands().front(), call.arguments.has("--hidden"))));
  if (call.arguments.has("--hidden")) return usage_error("--hidden needs a selector or --text");
  if (part) return await_address(call, *part);
  HAG_TRY(call.session.page().wait(*time));
  return Answer();
}

}  // namespace

std::vector<Verb> wait_verbs() {
  return {{"wait",
           "[DURATION|SELECTOR]",
           "Wait that long, or until an element is visible",
           wait_as_told,
           Needs::page,
           {{"--text", "TEXT", "Until the page shows this"},
            {"--url", "TEXT", "Until its address has this"},
            {"--hidden", "", "Until the element or the text has gone"}}}};
}

}  // namespace hag::cli::shell
