// The evaluator's ways through a list: `where`, `map` and `every page`.
#include <fmt/format.h>

#include <algorithm>
#include <hag/reading_loop.hpp>
#include <limits>

#include "grammar/walk.hpp"
#include "interpreter/check/options.hpp"
#include "interpreter/eval/evaluator.hpp"
#include "interpreter/parallel/loop.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"
#include "stdlib/values/arguments.hpp"
#include "stdlib/values/operators.hpp"
#include "stdlib/values/values.hpp"

namespace hag::interpreter {
namespace {

bool is_cell_of_item(const grammar::Expression& part) {
  const auto* binary = part.as<grammar::Binary>();
  if (binary == nullptr || binary->op != grammar::Operator::inside) return false;
  const auto* selector = binary->left->as<grammar::Selector>();
  const auto* scope = binary->right->as<grammar::Variable>();
  return selector != nullptr && selector->by == grammar::Selector::By::column && scope != nullptr &&
         scope->name == "it";
}

// Each `column … in it` of a condition, other than where `it` is something else.
std::vector<const grammar::Expression*> cells_named_in(const grammar::Expression& condition) {
  std::vector<const grammar::Expression*> cells;
  const auto note = [&](const grammar::Expression& part) {
    if (is_cell_of_item(part)) cells.push_back(&part);
    return part.as<grammar::ListOperation>() == nullptr && part.as<grammar::Each>() == nullptr;
  };
  grammar::walk(condition, {.expression = note});
  return cells;
}

}  // namespace

Result<Value> Evaluator::evaluate_form(const grammar::ListOperation& operation, const Expression& whole) {
  if (pages_in(*operation.items) != nullptr) return map_pages(operation);
  const Value items = HAG_TRY(evaluate(*operation.items));
  if (!items.is(Value::Type::list)) {
    Error error = wrong_type(fmt::format("`{}`", operation.word()), "a list", items).value();
    if (items.is(Value::Type::locator)) error.hints = {"for a list of its matches, write `all` before it"};
    return fault(operation.items->span, about_null_if(items.is_null(), std::move(error)));
  }
  const auto cells = operation.filters ? cells_named_in(*operation.rule) : std::vector<const Expression*>();
  const ReadingLoop reading(page_.get(), items.as_list());
  Values results;
  for (Value item : items.as_list()) {
    HAG_TRY(check_time(whole.span));
    if (items.is_secret()) item.mark_secret();
    const Locals::Block scope(locals_);
    locals_.declare_it(item);
    if (!operation.filters) {
      results.push_back(HAG_TRY(evaluate(*operation.rule)));
    } else if (HAG_TRY(has_cells(cells)) && HAG_TRY(holds(*operation.rule, "`where`"))) {
      results.push_back(std::move(item));
    }
  }
  Value list(std::move(results));
  if (items.is_secret()) list.mark_secret();
  return list;
}

// False for a row of headings, a footer or a caption, of which a condition about a column says nothing.
Result<bool> Evaluator::has_cells(const std::vector<const Expression*>& cells) {
  for (const Expression* cell : cells) {
    const Locator wanted = HAG_TRY(evaluate(*cell)).as_locator();
    if (HAG_TRY(is_present(wanted, cell->span))) continue;
    // A row that has left the page is not passed over in silence.
    if (HAG_TRY(is_present(wanted.node().parts[1], cell->span))) return false;
  }
  return true;
}

// The checker lets it stand only where it is gone through.
Result<Value> Evaluator::evaluate_form(const grammar::EveryPage& /*pages*/, const Expression& whole) {
  return fault(whole.span, {ErrorKind::usage, "only `for` and `map` can go through `every page`"});
}

Result<Value> Evaluator::map_pages(const grammar::ListOperation& operation) {
  Values results;
  const auto collect = [&](Value rows) -> Result<bool> {
    const Locals::Block scope(locals_);
    locals_.declare_it(std::move(rows));
    results.push_back(HAG_TRY(evaluate(*operation.rule)));
    if (!holds_element(results.back())) return true;
    return fault(operation.rule->span, {ErrorKind::usage,
                                        "this keeps elements of a page, which are gone once the next comes",
                                        {"read them here, as in: … map (it map text of it)"}});
  };
  HAG_TRY(turn_pages(*pages_in(*operation.items), operation.items->span, collect));
  return results;
}

Result<Value> Evaluator::page_limit(const grammar::EveryPage& pages) {
  if (!pages.options) return default_max_pages;
  const Span span = pages.options->span;
  const Value options = HAG_TRY(evaluate_as(*pages.options, "`using`", {Value::Type::object}));
  for (const auto& option : options.as_object())
    HAG_TRY(at(span, check_option("every page", option.first, paging_option_names())));
  const Value* given = options.find("max_pages");
  if (given == nullptr) return default_max_pages;
  return HAG_TRY(at(span, stdlib::whole_number(*given, "`max_pages`", 1, std::numeric_limits<int>::max())));
}

Result<void> Evaluator::turn_pages(const grammar::EveryPage& pages, Span span, const Round& round) {
  for (const Watch* watch = watch_; watch != nullptr; watch = watch->outer) {
    if (watch->is_body) continue;
    return fault(span, {ErrorKind::usage,
                        "a check cannot turn pages, since its second try would start on the last one",
                        {"keep the value with `let`, and check that"}});
  }
  const Value items = scoped(HAG_TRY(evaluate_as(*pages.items, "`every page of`", {Value::Type::locator})));
  const Value control = scoped(HAG_TRY(evaluate_as(*pages.control, "`by`", {Value::Type::locator})));
  const Value most = HAG_TRY(page_limit(pages));
  const auto call = [&](std::string_view name, Values arguments) {
    const Override outside_each(in_each_, false);
    return run_once(
        [&] { return call_standard(module().paging->functions.at(name), std::move(arguments), span); });
  };
  Value visit = HAG_TRY(call("_first_page", {items}));
  for (size_t count = 1;; ++count) {
    if (!HAG_TRY(round(visit["rows"]))) return {};
    visit = HAG_TRY(call("_page_after", {visit, items, control, most}));
    if (!visit.is_null()) continue;
    host_.emit(Note{fmt::format("the list ended after {}: {} is absent or disabled", counted(count, "page"),
                                excerpt(pages.control->span))});
    return {};
  }
}

}  // namespace hag::interpreter
