#include "cli/playback/observations.hpp"
#include "runtime/secrets/lengths.hpp"

namespace hag::cli {
namespace {

bool is_present(Page& page, const Locator& locator, std::optional<Duration> wait = {}) {
  const Query query{.kind = Query::Kind::html,
                    .target = locator.first(),
                    .if_missing = wait ? Query::IfMissing::wait : Query::IfMissing::give_null,
                    .within = wait};
  return !page.read(query).value_or(Value()).is_null();
}

}  // namespace

Locator first_choice(const Locator& locator) {
  return locator.node().kind == Locator::Kind::either ? first_choice(locator.node().parts[0]) : locator;
}

bool needs_fallback(Page& page, const Step& step, const Locator& choices) {
  const Locator first = first_choice(choices);
  return first != choices &&
         is_present(page, choices, step.options.within.value_or(page.options().timeout)) &&
         !page.is_visible(first).value_or(false) &&
         (page.is_visible(choices).value_or(false) || !is_present(page, first));
}

void hide_password(const Secrets& secrets, const PasswordEntry& entry) {
  if (entry.whole.size() >= shortest_secret) secrets.add("", entry.whole);
}

}  // namespace hag::cli
