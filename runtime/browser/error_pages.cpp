#include "runtime/browser/error_pages.hpp"

#include <fmt/format.h>

#include "runtime/browser/steps/navigate.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/net/url.hpp"

namespace hag::browser {
namespace {

constexpr const char* load_probe = R"(({
  status: performance.getEntriesByType?.("navigation")[0]?.responseStatus ?? 0,
  asks: [...document.querySelectorAll("input[type=password]")].some((field) => field.checkVisibility?.() ?? true),
}))";

struct ShownDocument {
  TabPtr tab;
  protocol::Frame frame;
};

ShownDocument shown_document(Context& context) {
  const TabPtr tab = context.tab().value_or(nullptr);
  return {tab, tab ? context.state_of(top_of(tab)).value_or(protocol::Frame()) : protocol::Frame()};
}

// A 404 is left out, as it is an answer about the item.
bool is_error_status(int status) {
  return status == 401 || status == 403 || status == 429 || status >= 500;
}

std::string path_without_end_slash(const std::string& url) {
  const std::string path = net::parse_url(url).value_or(net::Url()).path;
  return path.substr(0, path.find_last_not_of('/') + 1);
}

// Empty if the step names none.
std::string address_opened_by(Context& context, const Step& step) {
  const Value* address = operand_of(step, OperandRole::address);
  if (address == nullptr || !address->is(Value::Type::text)) return "";
  HealRequests none;
  return address_of(StepRun(context, step, none, true), address->as_text()).value_or("");
}

}  // namespace

bool& refuses_error_pages() {
  thread_local bool refuses = false;
  return refuses;
}

Result<void> unless_error_page(Page& page, const Step& step, const std::function<Result<void>()>& run) {
  if (!refuses_error_pages()) return run();
  Context& context = page.context();
  const ShownDocument before = shown_document(context);
  HAG_TRY(run());
  const ShownDocument after = shown_document(context);
  const std::string opened = address_opened_by(context, step);
  const bool is_same = after.tab == before.tab && after.frame.document == before.frame.document;
  if (!after.tab || (is_same && opened.empty())) return {};
  const Value found = HAG_TRY(page.js(load_probe));
  const std::string url = shown_document(context).frame.url;
  if (const int status = static_cast<int>(found["status"].number_or(0)); is_error_status(status)) {
    return failure(
        fmt::format("{} answered with status {}", url, status),
        {status == 429 ? "give the loop a lower `rate`"
                       : "in a parallel loop that is a failure, which `retry` and `try` can handle"});
  }
  if (opened.empty() || !found["asks"].is_true() ||
      path_without_end_slash(opened) == path_without_end_slash(url))
    return {};
  return failure(fmt::format("{} led to the sign-in page {}", opened, url),
                 {"the session has ended; run the script again, or open that page by its own address"});
}

}  // namespace hag::browser
