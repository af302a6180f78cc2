#include "runtime/capture/person/recorder.hpp"

#include "runtime/browser/context/context.hpp"
#include "runtime/capture/person/timeline_builder.hpp"
#include "runtime/ir/file.hpp"

namespace hag::recorder {
namespace {

constexpr Duration time_between_saves{200};
constexpr Duration time_for_last_words = std::chrono::seconds(2);

class Autosave {
 public:
  Autosave(protocol::Driver& driver, TimelineBuilder& builder, const std::filesystem::path& folder,
           const Keep& keep)
      : driver_(driver), builder_(builder), folder_(folder), keep_(keep) {}

  Result<void> follow(const Cancellation& cancellation) {
    while (true) {
      const Result<void> over =
          driver_.wait_until([&] { return builder_.is_over(); }, {time_between_saves, cancellation});
      if (over || cancellation.is_cancelled() || !driver_.is_open()) break;
      // Once there is work to lose, it goes on: the disk may have room again by the end.
      if (Result<void> saved = save(); !saved && saved_.empty()) return saved;
    }
    const Deadline last(time_for_last_words, {});
    for (const auto& call : driver_.locked([&] { return builder_.show_status(); }))
      std::ignore = driver_.await(call, last);
    return save();
  }

 private:
  Result<void> save() {
    ir::Recording now = driver_.locked([&] { return recording_of(builder_.timeline(), folder_); });
    std::string state = ir::dump_recording(now);
    if (state == saved_) return {};
    driver_.locked([&] {
      builder_.steps_shown = static_cast<int>(now.flow.size());
      builder_.show_status();
    });
    HAG_TRY(keep_(std::move(now)));
    saved_ = std::move(state);
    return {};
  }

  protocol::Driver& driver_;
  TimelineBuilder& builder_;
  const std::filesystem::path& folder_;
  const Keep& keep_;
  std::string saved_;
};

}  // namespace

Result<void> record(const Setup& setup, const Keep& keep) {
  // Replies may call into it for as long as the browser is there.
  TimelineBuilder builder;
  const Browser started = HAG_TRY(Browser::start(setup.browser));
  Page page = HAG_TRY(started.new_page(setup.page));
  browser::Context& context = page.context();
  protocol::Driver& driver = context.driver();
  protocol::Attendance& attendance = driver.attend(context.state(), builder.handlers());
  driver.locked([&] { builder.follow(attendance); });

  // A page that is slow to load, or opens with a dialog, is there to be recorded all the same.
  const Result<void> opened = page.open(setup.url);
  const bool has_begun = driver.locked([&] {
    const auto& tabs = context.state().tabs;
    return !builder.timeline().empty() && (tabs.empty() || tabs[0]->frames[tabs[0]->id].load_error.empty());
  });
  if (!has_begun) HAG_TRY(opened);
  return Autosave(driver, builder, setup.folder, keep).follow(page.options().cancellation);
}

}  // namespace hag::recorder
