#include "interpreter/eval/page_figures.hpp"

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/numbers.hpp"

namespace hag::interpreter {

void PageFigures::note(const std::string& text) {
  if (text.find_first_of(".,") == std::string::npos) return;
  for (std::string& figure : two_way_figures(text)) read_.insert(std::move(figure));
}

bool PageFigures::has_decimal_comma(const std::string& figure, Page& page) {
  if (!read_.contains(figure)) return false;
  const size_t step = page.context().steps_begun;
  if (asked_at_step_ == step) return has_comma_;
  const Result<Value> style = browser::observe(page, std::nullopt, "numberStyle", {},
                                               {page.options().timeout, page.options().cancellation});
  if (!style) return has_comma_;
  asked_at_step_ = step;
  has_comma_ =
      (*style)["hasDecimalCommas"].is_true() || hag::has_decimal_comma((*style)["language"].text_or_empty());
  return has_comma_;
}

}  // namespace hag::interpreter
