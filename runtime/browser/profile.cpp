#include "runtime/browser/profile.hpp"

#include "runtime/browser/setup/preludes.hpp"
#include "runtime/browser/setup/requests.hpp"
#include "runtime/browser/steps/navigate.hpp"
#include "runtime/browser/steps/storage_state.hpp"

namespace hag::browser {
namespace {

// Those that are not as the browser has them. Applying one of the others could change it.
std::vector<Setting> settings_in(const Profile& profile) {
  const protocol::EmulationState& state = profile.emulation;
  const protocol::NetworkConditions& network = state.network;
  std::vector<Setting> settings = {Setting::screen, Setting::interception};
  const auto add_if = [&](bool is_set, Setting setting) {
    if (is_set) settings.push_back(setting);
  };
  add_if(state.screen.is_mobile, Setting::touch);
  add_if(!state.identity.user_agent.empty() || !state.locale.empty(), Setting::identity);
  add_if(!state.locale.empty(), Setting::locale);
  add_if(!state.time_zone.empty(), Setting::time_zone);
  add_if(!state.color_scheme.empty(), Setting::color_scheme);
  add_if(state.position.latitude != 0 || state.position.longitude != 0, Setting::position);
  add_if(network.is_offline || network.latency > Duration() || network.download >= 0 || network.upload >= 0,
         Setting::network);
  add_if(profile.bypasses_caches, Setting::no_caches);
  return settings;
}

Deadline time_to_load(Context& context) {
  return context.deadline(context.options().load_timeout);
}

}  // namespace

Result<Profile> profile_of(Page& page) {
  Context& context = page.context();
  Value session = HAG_TRY(capture_session(context, time_to_load(context)));
  Profile profile{.instance = context.instance().shared_from_this(), .session = std::move(session)};
  context.driver().locked([&] {
    profile.origins = context.state().origins;
    profile.emulation = context.state().emulation;
    profile.traffic = context.state().traffic;
    profile.permissions = context.state().permissions;
  });
  profile.traffic.challenges_answered.clear();
  profile.traffic.patches_due.clear();
  profile.prelude = context.prelude;
  profile.bypasses_caches = context.bypasses_caches;
  profile.guard = context.guard;
  profile.named_hosts = context.named_hosts;
  profile.next_ref = context.next_ref;
  return profile;
}

Result<void> refresh(Profile& profile, Page& page) {
  Context& context = page.context();
  // Each origin costs a visit, and a crawl may have seen hundreds.
  context.driver().locked([&] { context.state().origins = profile.origins; });
  profile.session = HAG_TRY(capture_session(context, context.deadline({})));
  return {};
}

Result<Page> open_page(const Profile& profile, PageOptions options) {
  Page page = HAG_TRY(Browser(profile.instance).new_page(std::move(options)));
  Context& context = page.context();
  HAG_TRY(restore_session(context, profile.session, time_to_load(context)));
  context.driver().locked([&] {
    context.state().emulation = profile.emulation;
    context.state().traffic = profile.traffic;
  });
  for (const Setting setting : settings_in(profile)) HAG_TRY(context.apply(setting));
  for (const protocol::Permission& permission : profile.permissions)
    HAG_TRY(context.driver().set_permission(context.state(), permission, time_to_load(context)));
  context.prelude = profile.prelude;
  if (context.prelude.clock || !context.prelude.scripts.empty()) HAG_TRY(start_prelude(context));
  for (const Text& url : profile.traffic.ignored) ignore_requests(context, url);
  if (profile.guard.may_load || profile.guard.may_enter) HAG_TRY(set_guard(page, profile.guard));
  context.bypasses_caches = profile.bypasses_caches;
  context.named_hosts = profile.named_hosts;
  // So that a locator which is tied to an element of the first page finds none here.
  context.next_ref = profile.next_ref;
  return page;
}

Result<void> blank(Page& page) {
  Context& context = page.context();
  context.driver().locked([&] { context.state().answers.clear(); });
  return navigate(context, HAG_TRY(context.tab()), "about:blank", time_to_load(context));
}

}  // namespace hag::browser
