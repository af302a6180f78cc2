// A script's `context`, `clean up` and `finally`, for generated C++.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <string>

namespace hag::builtins {

using PageAction = std::function<Result<void>(Page&)>;

// Runs `test`, and then each clean_up() that it has asked for, the last first. Its named contexts last until
// then, and each of their pages is given to `prepare` before it is used.
Result<void> with_fixtures(Page& page, const Page::Action& test, std::function<void(Page&)> prepare = {});

// These two work only inside with_fixtures().

// `context name { … }`
Result<void> in_context(Page& page, const std::string& name, const PageAction& block);
// `clean up { … }`. The block is given this page.
Result<void> clean_up(Page& page, PageAction block);

// `try { … } finally { … }`. The second runs even if the time for the first is up.
Result<void> with_finally(Page& page, const Page::Action& block, const Page::Action& finally);

}  // namespace hag::builtins
