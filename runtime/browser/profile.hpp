// What it takes to open another page that is signed in and set up as one is, in a context of its own.
#pragma once

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// Holds live credentials, so it never leaves memory.
struct Profile {
  std::shared_ptr<Instance> instance;
  Value session;
  std::set<std::string> origins;  // Those whose storage is in the session.
  protocol::EmulationState emulation;
  protocol::Traffic traffic;
  std::vector<protocol::Permission> permissions;
  Prelude prelude;
  bool bypasses_caches = false;
  Guard guard;
  std::set<std::string> named_hosts;
  int next_ref = 1;
};

Result<Profile> profile_of(Page& page);

// Takes the cookies and storage that a page of this profile has now, since a site may have renewed them.
Result<void> refresh(Profile& profile, Page& page);

Result<Page> open_page(const Profile& profile, PageOptions options);

// Leaves the current tab on about:blank, with no answer to a dialog set, as a new page is.
Result<void> blank(Page& page);

}  // namespace hag::browser
