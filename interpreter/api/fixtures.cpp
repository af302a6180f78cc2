// <hag/fixtures.hpp>, and `session`, by the rules that the evaluator follows.
#include <hag/browser.hpp>
#include <hag/builtins.hpp>
#include <hag/fixtures.hpp>

#include "interpreter/eval/contexts.hpp"
#include "interpreter/eval/sessions.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/users.hpp"
#include "runtime/browser/steps/storage_state.hpp"

namespace hag::builtins {
namespace {

struct Fixtures {
  PageOptions options;
  std::function<void(Page&)> prepare;
  std::map<std::string, Page> contexts;
  std::vector<std::pair<Page*, PageAction>> clean_ups;
};

thread_local Fixtures* fixtures = nullptr;
thread_local bool is_signing_in = false;

Cancellation& cancellation_of(Page& page) {
  return page.context().options().cancellation;
}

Result<Value> signed_in(const PageOptions& options, const PageAction& sign_in) {
  const Browser apart = HAG_TRY(Browser::start());
  Page page = HAG_TRY(apart.new_page(options));
  HAG_TRY(sign_in(page));
  return browser::capture_session(page.context(), {options.load_timeout, options.cancellation});
}

Result<Page*> page_named(Page& from, const std::string& name) {
  if (fixtures == nullptr) return usage_error("in_context() works only inside with_fixtures()");
  std::map<std::string, Page>& contexts = fixtures->contexts;
  HAG_TRY(interpreter::check_context(name, contexts.size() - contexts.count(name), is_signing_in));
  if (contexts.contains(name)) return &contexts.at(name);
  Page made = HAG_TRY(Browser(from.context().instance().shared_from_this()).new_page(fixtures->options));
  Page& page = contexts.emplace(name, std::move(made)).first->second;
  if (fixtures->prepare) fixtures->prepare(page);
  return &page;
}

}  // namespace

Result<void> with_fixtures(Page& page, const Page::Action& test, std::function<void(Page&)> prepare) {
  Fixtures own{page.options(), std::move(prepare)};
  const interpreter::Override current(fixtures, &own);
  Result<void> outcome = test();
  while (!own.clean_ups.empty()) {
    const auto [where, block] = std::move(own.clean_ups.back());
    own.clean_ups.pop_back();
    const interpreter::Override own_time(cancellation_of(*where), Cancellation());
    outcome = interpreter::with_clean_up(std::move(outcome), block(*where));
  }
  return outcome;
}

Result<void> in_context(Page& page, const std::string& name, const PageAction& block) {
  Page& other = *HAG_TRY(page_named(page, name));
  PageOptions& options = other.context().options();
  // The limits of a `within` are kept in the page's options.
  const interpreter::Override stopping(options.cancellation, page.options().cancellation);
  const interpreter::Override for_steps(options.timeout, page.options().timeout);
  const interpreter::Override for_loads(options.load_timeout, page.options().load_timeout);
  interpreter::pass_between_contexts(page.context().next_ref, other);
  Result<void> done = block(other);
  interpreter::pass_between_contexts(other.context().next_ref, page);
  if (!done && !interpreter::is_skip(done.error()))
    interpreter::add_context_hint(done.error(), options.secrets.mask(name));
  return done;
}

Result<void> clean_up(Page& page, PageAction block) {
  if (fixtures == nullptr) return usage_error("clean_up() works only inside with_fixtures()");
  if (is_signing_in) return tl::unexpected(interpreter::clean_up_in_session());
  fixtures->clean_ups.emplace_back(
      &page, [block = std::move(block), sessions = page.context().sessions](Page& there) {
        return interpreter::return_to_sessions(there, sessions).and_then([&] { return block(there); });
      });
  return {};
}

Result<void> with_finally(Page& page, const Page::Action& block, const Page::Action& finally) {
  Result<void> outcome = block();
  const interpreter::Override own_time(cancellation_of(page), Cancellation());
  return interpreter::with_clean_up(std::move(outcome), finally());
}

Result<void> session(Page& page, const std::string& name, const PageAction& sign_in) {
  static interpreter::Sessions sessions;
  if (is_signing_in) return usage_error("a `session` cannot run inside another");
  const interpreter::Override inside(is_signing_in, true);
  const PageOptions& options = page.options();
  std::optional<Value> state = HAG_TRY(sessions.await(name, options.cancellation));
  if (!state) {
    Result<Value> made = signed_in(options, sign_in);
    sessions.settle(name, made.value_or(Value()));
    state = HAG_TRY(std::move(made));
  }
  HAG_TRY(browser::make_way_for_session(page.context(), name, *state));
  if (browser::loss_in(*state)) return sign_in(page);
  return browser::restore_session(page.context(), *state, {options.load_timeout, options.cancellation});
}

}  // namespace hag::builtins
