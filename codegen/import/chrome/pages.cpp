#include "codegen/import/chrome/pages.hpp"

#include <re2/re2.h>

#include "codegen/import/fields.hpp"
#include "codegen/import/shorthand.hpp"
#include "runtime/net/url.hpp"

namespace hag::codegen::chrome {
namespace {

using namespace ir;

// The part of an address that holds under another `base` and in another session.
std::string lasting_part(const std::string& address) {
  static const RE2 last_name(R"(([^/]*[^/\d][^/]*)[/\d]*$)");
  const std::optional<net::Url> url = net::parse_url(address);
  std::string name;
  if (!url || !url->has_authority) return address;
  return RE2::PartialMatch(url->path, last_name, &name) ? name : url->host;
}

}  // namespace

Pages::Pages(const Value::List& steps, Importer& importer) : importer_(importer) {
  for (const Value& step : steps) {
    const std::string type = folded(step["type"].text_or_empty());
    if (type == "close" || type == "navigate" || type == "setviewport")
      tabs_.insert(step["target"].text_or_empty());
  }
}

Result<Scope> Pages::enter(const Value& step, const std::string& origin, Flow& flow) {
  const std::string target =
      folded(step["target"].text_or_empty()) == "main" ? "" : step["target"].text_or_empty();
  // Keys go wherever the focus is, which may be in another target's frame.
  if (step.find("key") != nullptr && scope_ && target.empty()) return scope_;
  if (target != target_) {
    // A frame is looked for from the main tab.
    const bool may_be_frame = !target.empty() && !tabs_.contains(target);
    if (target.empty() || (may_be_frame && !target_.empty()))
      flow.push_back({Act{"switch tab", {literal(1)}}, "", origin});
    scope_.reset();
    if (may_be_frame) {
      if (helper_.empty()) helper_ = importer_.fresh_name("tab_or_frame");
      const std::string name = importer_.fresh_name("pane");
      flow.push_back({Let{name, {CallTerm{helper_, {literal(lasting_part(target))}}}}, "", origin});
      scope_ = located(Locator::Kind::element, variable(name));
    } else if (!target.empty()) {
      flow.push_back({Act{"switch tab", {literal(lasting_part(target))}}, "", origin});
    }
    target_ = target;
  }

  constexpr size_t deepest = 20;
  const Value::List path = step["frame"].is(Value::Type::list) || step["frame"].is_null()
                               ? step["frame"].list_or_empty()
                               : Value::List{step["frame"]};
  Scope scope = scope_;
  for (const Value& item : path) {
    const double index = plain_number(scalar_text(item).value_or("")).value_or(-1);
    if (index < 0 || path.size() > deepest)
      return usage_error("`frame` must be a list of at most 20 numbers from 0");
    scope = scoped(frame_at(static_cast<int>(index)), scope);
  }
  return scope;
}

bool Pages::leave() {
  return !std::exchange(target_, "?").empty();
}

void Pages::add_helper(Flow& flow) const {
  if (helper_.empty()) return;
  const Term frame = variable("frame");
  const Term selector = joined_text({literal("iframe[src*='"), variable("address"), literal("']")});
  Flow attempt = {{If{{{is_present(frame), {{Jump{"return", frame}}}}}}},
                  {Act{.verb = "switch tab", .operands = {variable("address")}, .within = Duration(500)}},
                  {Jump{"return", term_of(css(":root"))}}};
  Flow body = {{Let{"frame", {located(Locator::Kind::css, selector)}}},
               {Block{Block::Kind::retry, "", literal(20), std::move(attempt)}}};
  flow.push_back({Function{helper_, {"address"}, std::move(body)},
                  "The recording does not say which of the two an address is."});
}

}  // namespace hag::codegen::chrome
