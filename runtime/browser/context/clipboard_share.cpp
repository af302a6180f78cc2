#include "runtime/browser/context/clipboard_share.hpp"

#include <algorithm>
#include <mutex>

namespace hag::browser {
namespace {

struct Shares {
  std::mutex mutex;
  std::vector<ClipboardShare*> open;
  bool has_used_public = false;
};

Shares& all_shares() {
  static Shares shares;
  return shares;
}

}  // namespace

ClipboardShare::ClipboardShare(const Instance& instance)
    : keeper_(instance.options().headed || !instance.options().cdp_url.empty() ? nullptr : &instance) {
  Shares& shares = all_shares();
  const std::lock_guard lock(shares.mutex);
  is_stale_ = is_public() ? shares.has_used_public : instance.pages_admitted() > 1;
  for (ClipboardShare* other : shares.open) {
    if (other->keeper_ != keeper_) continue;
    is_stale_ = false;
    if (other->thread_ != thread_) was_crowded_ = other->was_crowded_ = true;
  }
  shares.open.push_back(this);
}

ClipboardShare::~ClipboardShare() {
  const std::lock_guard lock(all_shares().mutex);
  std::erase(all_shares().open, this);
}

Result<void> ClipboardShare::admit_read() {
  const std::lock_guard lock(all_shares().mutex);
  if (is_public()) all_shares().has_used_public = true;
  if (!was_crowded_) return {};
  return usage_error("this clipboard is shared with pages that run in parallel, so its text may be theirs",
                     {is_public() ? "with --headed or --cdp-url, use --jobs 1 and no `parallel for`"
                                  : "the items of a `parallel for` share one browser; use `for`"});
}

Result<void> ClipboardShare::admit_write() {
  {
    const std::lock_guard lock(all_shares().mutex);
    was_crowded_ = std::ranges::any_of(all_shares().open, [&](const ClipboardShare* other) {
      return other->keeper_ == keeper_ && other->thread_ != thread_;
    });
  }
  return admit_read();
}

}  // namespace hag::browser
