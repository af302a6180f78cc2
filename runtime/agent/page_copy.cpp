#include "runtime/agent/page_copy.hpp"

#include <fmt/format.h>

#include <array>

#include "runtime/browser/context/tabs.hpp"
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

}  // namespace hag::agent
