#include "runtime/browser/locate/reads.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "runtime/browser/locate/search.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::browser {
namespace {

using QueryKind = Query::Kind;

// What the page script calls each kind that has a target, and what a message does.
constexpr std::array<std::pair<std::string_view, std::string_view>, 17> read_names = {{
    {"text", "`text of`"},
    {"value", "`value of`"},
    {"html", "`html of`"},
    {"attribute", "`attr`"},
    {"count", "`count of`"},
    {"all", "`all`"},
    {"visible", "`is visible`"},
    {"enabled", "`is enabled`"},
    {"checked", "`is checked`"},
    {"focused", "`is focused`"},
    {"selected", "`is selected`"},
    {"expanded", "`is expanded`"},
    {"pressed", "`is pressed`"},
    {"inViewport", "`is in viewport`"},
    {"box", "`box_of`"},
    {"style", "`style_of`"},
    {"property", "`property_of`"},
}};

// Adds one frame's answer to those of the frames before it.
void accumulate(const Query& query, const Value& answer, Value& total) {
  if (query.kind == QueryKind::count) {
    total = total.number_or(0) + answer.as_number();
  } else if (query.kind == QueryKind::visible) {
    total = total.is_true() || answer.is_true();
  } else if (query.kind != QueryKind::all) {
    total = answer;
  } else {
    if (total.is_null()) total = Value::List();
    Value::List& items = total.edit_list();
    for (const Value& bound : answer.as_list()) {
      items.emplace_back(Locator({.kind = Locator::Kind::element,
                                  .name = bound.as_list()[0].as_text(),
                                  .text = bound.as_list()[1].as_text(),
                                  .index = static_cast<int>(items.size()) + 1,
                                  .parts = {*query.target}}));
    }
  }
}

// A password may be too short or too plain to be known by its text, so the field that it is read from marks
// it.
Value with_password_marked(const Context& context, Value reply) {
  if (reply.find("password") == nullptr) return reply;
  Value text = reply["password"];
  if (reply["isEntered"].is_true() || context.passwords.has_entered(text.as_text())) text.mark_secret();
  return text;
}

// The standard modules ask whether this appears, to wait until the page has done its own work.
Locator nothing() {
  return css(":not(*)");
}

Params request_for(const Query& query) {
  constexpr std::array if_missing_names = {"wait", "fail", "give_null"};
  return {{"kind", read_names.at(static_cast<size_t>(query.kind)).first},
          {"argument", query.argument},
          {"keepsLines", query.keeps_lines},
          {"ifMissing", if_missing_names.at(static_cast<size_t>(query.if_missing))}};
}

// The smallest box in the tab around one in a frame, which may be drawn turned or scaled.
Result<Value> box_in_tab(Search& search, const FrameRef& frame, const Value& box) {
  const Point start = point_from(box);
  std::vector<double> xs;
  std::vector<double> ys;
  for (const double x : {start.x, start.x + box["width"].as_number()}) {
    for (const double y : {start.y, start.y + box["height"].as_number()}) {
      const Point corner = HAG_TRY(search.to_top(frame, {x, y}, {{"purpose", "picture"}}));
      xs.push_back(corner.x);
      ys.push_back(corner.y);
    }
  }
  const auto [left, right] = std::ranges::minmax(xs);
  const auto [top, bottom] = std::ranges::minmax(ys);
  return Params{{"x", left}, {"y", top}, {"width", right - left}, {"height", bottom - top}};
}

// The page script has said which element it is, and whether that is a password field.
Result<Value> property_in_page(Context& context, const Query& query, const FrameRef& frame,
                               const Value& element, const Deadline& deadline) {
  const std::optional<Value> found =
      HAG_TRY(property_of(context, frame, element["ref"].as_text(), query.argument, deadline));
  if (!found) {
    // A custom element has its properties only once it is defined.
    return failure(query.if_missing == Query::IfMissing::wait ? ErrorCode::not_ready : ErrorCode::other,
                   fmt::format("{} has no property {}", to_string(*query.target), quote(query.argument)));
  }
  if (!element["isPassword"].is_true() || found->text_or_empty().empty()) return *found;
  return with_password_marked(context, Params{{"password", *found}, {"isEntered", element["isEntered"]}});
}

// Whether the page script's answer in that frame is only half of it.
bool needs_runtime(const Query& query, const FrameRef& frame) {
  return query.kind == QueryKind::property || (query.kind == QueryKind::box && !frame.is_top());
}

Result<Value> read_elements(Context& context, const Query& query, const Deadline& deadline) {
  if (!query.target) return usage_error("this read needs a locator");
  constexpr Duration last_looks(300);
  const std::string_view verb = read_names.at(static_cast<size_t>(query.kind)).second;
  Params request = request_for(query);
  request.emplace_back("explains",
                       query.if_missing != Query::IfMissing::fail || deadline.limit() < last_looks);
  const bool takes_many =
      query.kind == QueryKind::count || query.kind == QueryKind::all || query.kind == QueryKind::visible;

  Search search(context, *query.target, std::string(verb), deadline);
  const bool counts = query.kind == QueryKind::count || query.kind == QueryKind::all;
  search.take_care(
      {.moment = query.moment,
       .is_about_list = counts || has_part(*query.target, Locator::Kind::nth),
       .awaits_anything = query.moment == Query::Moment::once_idle && *query.target != nothing()});
  Value total;
  HAG_TRY(search.retry([&]() -> Result<void> {
    total = nullptr;
    const std::vector<Local> locals =
        takes_many ? HAG_TRY(search.locals()) : std::vector{HAG_TRY(search.local())};
    for (const Local& local : locals) {
      context.last_read = local.frame;
      Value reply = HAG_TRY(search.call(local, "read", request));
      if (needs_runtime(query, local.frame) && reply.is(Value::Type::object)) {
        reply = HAG_TRY(query.kind == QueryKind::box
                            ? box_in_tab(search, local.frame, reply)
                            : property_in_page(context, query, local.frame, reply, deadline));
      }
      accumulate(query, reply, total);
    }
    return {};
  }));
  return query.kind == QueryKind::property ? total : with_password_marked(context, std::move(total));
}

Result<Value> appears(Context& context, const Locator& target, const Deadline& deadline) {
  const auto is_visible = [&](const Locator& locator, Query::Moment moment) -> Result<bool> {
    const Query query{.kind = QueryKind::visible, .target = locator, .moment = moment};
    return HAG_TRY(read_elements(context, query, deadline.at_least(Duration(250)))).is_true();
  };
  using enum Query::Moment;
  // What is visible while the last step's effects are pending may be about to go.
  if (HAG_TRY(is_visible(target, after_effects)) || HAG_TRY(is_visible(target, once_idle))) return true;
  // A fallback counts only on a settled page, so this read waits for the one or the other.
  if (!HAG_TRY(is_visible(target | css(":root"), after_effects))) {
    // The root has no height, and so is no fallback for a hidden match.
    HAG_TRY(is_visible(nothing() | css(":root"), after_effects));
  }
  return HAG_TRY(is_visible(target, once_idle));
}

}  // namespace

Result<Found> read_items(Context& context, const Locator& first, Value::List items,
                         const std::vector<const Query*>& reads, Duration allowed, const Deadline& deadline) {
  Search search(context, first, "a read", deadline);
  // The strictest that any read is, so that no read by itself would have waited.
  search.take_care({.moment = Query::Moment::after_effects, .is_about_list = true});
  Result<Found> found = search.local().and_then([&](const Local& home) -> Result<Found> {
    Value::List requests;
    for (const Query* read : reads) {
      Params request = request_for(*read);
      // In a frame it is Search, and not the page, that chooses between fallbacks.
      if ((home.frame.is_top() || !has_part(*read->target, Locator::Kind::either)) &&
          !needs_runtime(*read, home.frame))
        request.emplace_back("locator", to_wire(*read->target));
      requests.emplace_back(std::move(request));
    }
    Params arguments = {{"items", std::move(items)},
                        {"reads", std::move(requests)},
                        {"forMs", std::min(allowed, deadline.remaining() / 4)}};
    Value answers = HAG_TRY(search.call({home.frame}, "readItems", std::move(arguments)));
    return Found{home.frame, std::move(answers)};
  });
  return !found && may_pass(found.error()) ? Found() : found;
}

bool is_declined(const Value& answer) {
  return answer["isDeclined"].is_true();
}

Value value_of_answer(const Context& context, const Query& query, const Value& answer) {
  Value total;
  accumulate(query, answer, total);
  return with_password_marked(context, std::move(total));
}

Result<Value> answer(Context& context, const Query& query) {
  const Deadline deadline = context.deadline(query.within);
  if (!query.target) {
    const Purpose purpose = query.kind == QueryKind::script ? Purpose::read : Purpose::act;
    HAG_TRY(await_effects(context, {.moment = query.moment, .purpose = purpose}, deadline));
  }
  switch (query.kind) {
    case QueryKind::script:
      return evaluate(context, query, deadline);
    case QueryKind::dialog:
      return context.driver().locked([&] {
        const auto& messages = context.state().dialog_messages;
        return messages.empty() ? Value() : Value(messages.back());
      });
    case QueryKind::url:
    case QueryKind::title: {
      const Found page = HAG_TRY(call_top(context, "address", {}, deadline));
      context.last_read = page.frame;
      const std::string& url = page.value["url"].text_or_empty();
      if (query.kind == QueryKind::title) return page.value["title"];
      return url.starts_with("chrome-error:") ? HAG_TRY(context.state_of(page.frame)).url : url;
    }
    default:
      if (query.kind == QueryKind::visible && query.moment == Query::Moment::once_idle && query.target)
        return appears(context, *query.target, deadline);
      return read_elements(context, query, deadline);
  }
}

}  // namespace hag::browser
