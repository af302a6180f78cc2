// <hag/parallel.hpp>, on the code that runs a script's `parallel for`.
#include <hag/builtins.hpp>
#include <hag/fixtures.hpp>
#include <hag/json.hpp>
#include <hag/parallel.hpp>

#include "interpreter/eval/stack.hpp"
#include "interpreter/parallel/loop.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/secrets/secrets.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::builtins {

Result<Value> parallel_for(Page& page, const Value& items, const Value& options, const ItemBody& body,
                           const LoopBasis& basis) {
  if (!items.is(Value::Type::list)) return wrong_type("`parallel for`", "a list", items);
  const Secrets& secrets = page.options().secrets;
  interpreter::ParallelLoop loop;
  loop.items = detail::items_in(items);
  loop.options = HAG_TRY(interpreter::loop_options_from(options));
  std::vector<std::string>& finished = page.context().finished_checkpoints;
  HAG_TRY(interpreter::check_unfinished(loop.options.checkpoint, finished));
  loop.page_options = page.options();
  loop.basis = {basis.code, secrets.mask(page.options().base_url)};
  for (const auto& [name, value] : basis.variables)
    loop.basis.variables.emplace_back(name, value.is_secret() ? "***" : secrets.mask(text_form(value)));
  loop.run_on_threads = interpreter::run_on_threads;
  loop.new_body = [&](interpreter::Worker& worker) -> interpreter::ParallelLoop::Body {
    return [&](const Value& item) -> Result<interpreter::ItemResult> {
      // Nothing tells what a program will do first, and clearing the page would cost a load for each item.
      worker.expect_load();
      Page& own = *HAG_TRY(worker.page());
      interpreter::ItemResult result;
      HAG_TRY(with_fixtures(own, [&]() -> Result<void> {
        result = HAG_TRY(body(own, item));
        return {};
      }));
      return result;
    };
  };
  loop.holds_secret = [&](const Value& value) {
    return holds_secret(value) || holds_secret(secrets, dump_value(value));
  };
  loop.parent_page = [&] { return Result<Page*>(&page); };
  std::shared_ptr<Page> failed_page;
  Value::List results = HAG_TRY(interpreter::run_loop(loop, failed_page));
  if (!loop.options.checkpoint.empty()) finished.push_back(loop.options.checkpoint);
  return results;
}

Result<void> as_attempt(const Page::Action& action) {
  const stdlib::AttemptRows rows;
  Result<void> done = action();
  if (!done) rows.drop();
  return done;
}

void in_turn(std::function<void()> effect) {
  interpreter::Worker* worker = interpreter::Worker::of_thread();
  if (worker == nullptr) return effect();
  worker->hold([effect = std::move(effect)] {
    effect();
    return Result<void>();
  });
}

}  // namespace hag::builtins
