#include "runtime/agent/page_copy.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "runtime/browser/context/tabs.hpp"
#include "runtime/browser/logs.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/secrets/secrets.hpp"

namespace hag::agent {

bool PageCopy::marks_target(size_t rank) const {
  return content.find(fmt::format(R"("{}":"{}")", target_attribute, rank)) != std::string::npos;
}

Result<Target> mark_target(Page& page, const Locator& locator, const Deadline& deadline) {
  const Value marked = HAG_TRY(browser::observe(page, locator, "markTarget", nullptr, deadline));
  return Target{marked["ref"].text_or_empty(), marked["isInItem"].is_true()};
}

Result<PageCopy> copy_page(Page& page, const std::set<std::string>& secret_fields, const Deadline& deadline) {
  const Value::List fields(secret_fields.begin(), secret_fields.end());
  const Value taken = HAG_TRY(browser::observe(page, std::nullopt, "copyPage", fields, deadline));
  const Secrets& secrets = page.options().secrets;
  const std::string& content = taken["content"].text_or_empty();
  const std::string& shown = taken["shown"].text_or_empty();
  PageCopy copy{.content = conceal(secrets, content),
                .has_more_pages = taken["signs"]["hasPager"].is_true(),
                .controls_after_lists = taken["signs"]["controls"].list_or_empty(),
                .item_names = taken["names"].list_or_empty(),
                .item_texts = taken["others"].list_or_empty()};
  copy.shows_secret = copy.content != content || holds_secret(secrets, shown);
  copy.url = HAG_TRY(page.read({Query::Kind::url}));
  copy.title = HAG_TRY(page.read({Query::Kind::title}));
  copy.dialog = HAG_TRY(page.read({Query::Kind::dialog}));
  copy.digest = std::hash<std::string>()(copy.url.text_or_empty() + shown);
  return copy;
}

Result<void> CopyTab::lend(Page& page, const Deadline& deadline,
                           const std::function<Result<void>(CopyTab&)>& job) {
  browser::Context& context = page.context();
  CopyTab tab(page, deadline);
  tab.live_ = HAG_TRY(context.tab());
  if (!context.capabilities().has_tabs) return job(tab);
  auto observer = std::exchange(context.observer, nullptr);
  Result<void> done = browser::in_hidden_tab(context, deadline, [&](const browser::TabPtr& hidden) {
    tab.hidden_ = hidden;
    return job(tab);
  });
  context.observer = std::move(observer);
  tab.hide();
  context.driver().tell(*tab.live_, protocol::TabCommand::bring_to_front);
  return done;
}

Result<void> CopyTab::show(const PageCopy& copy, Change change) {
  constexpr std::array names = {"none", "blank", "restyled", "columns", "reworded"};
  if (!hidden_) return failure("this browser has no second tab in which to show a copy of the page");
  if (copy.content.empty()) return failure("the page was too large to copy");
  page_.context().choose(hidden_);
  if (shown_ == std::pair(&copy, change)) return {};
  shown_.first = nullptr;
  const Value wanted = Value::Object{
      {"content", copy.content},
      {"change", names.at(static_cast<size_t>(change))},
      {"wording",
       Value::Object{{"text", wording_.text}, {"isPart", wording_.is_part}, {"mark", rewording_mark}}}};
  HAG_TRY(browser::observe(page_, std::nullopt, "showCopy", wanted, deadline_));
  shown_ = {&copy, change};
  return {};
}

void CopyTab::choose_wording(Wording wording) {
  wording_ = std::move(wording);
  shown_.first = nullptr;
}

void CopyTab::hide() {
  page_.context().choose(live_);
}

WriteCounter::WriteCounter(Page& page)
    : page_(page), owns_log_(!page.context().state().logs || !page.context().state().logs->choice.network) {
  browser::keep_logs(page, {.network = true});
}

WriteCounter::~WriteCounter() {
  if (owns_log_) browser::drop_network_log(page_);
}

bool WriteCounter::is_on_posted_page() const {
  browser::Context& context = page_.context();
  return context.driver().locked([&] {
    const auto& log = context.state().logs->network;
    const auto last = std::find_if(log.rbegin(), log.rend(),
                                   [](const auto& request) { return request->type == "Document"; });
    return last != log.rend() && (*last)->method == "POST";
  });
}

size_t WriteCounter::requests_seen() const {
  browser::Context& context = page_.context();
  return context.driver().locked([&] { return context.state().logs->requests_seen; });
}

WriteCounter::Tally WriteCounter::tally(size_t begin, size_t end) const {
  browser::Context& context = page_.context();
  return context.driver().locked([&] {
    const protocol::Logs& logs = *context.state().logs;
    Tally tally;
    size_t number = logs.requests_seen - logs.network.size();
    for (const protocol::Logs::Entry& request : logs.network) {
      const bool may_write =
          request->method != "GET" && request->method != "HEAD" &&
          (request->type == "Document" || request->type == "Fetch" || request->type == "XHR");
      if (number >= begin && number < end && may_write) {
        ++tally.writes;
        // After an error of the server's own, there is no telling what it had done.
        if (request->status >= 400 && request->status < 500) ++tally.refused;
      }
      ++number;
    }
    return tally;
  });
}

}  // namespace hag::agent
