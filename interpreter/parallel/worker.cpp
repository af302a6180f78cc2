#include "interpreter/parallel/worker.hpp"

#include "runtime/browser/error_pages.hpp"

namespace hag::interpreter {
namespace {

// A context grows with each document that it has had, in the browser and in hag, until it is closed.
constexpr int most_items_on_page = 200;

thread_local Worker* this_worker = nullptr;

}  // namespace

Worker::Worker(const PageOptions& parent, ProfileSource parent_profile,
               std::shared_ptr<browser::StepObserver> observer, net::Pacer* pacer)
    : options_(parent), parent_profile_(std::move(parent_profile)), observer_(std::move(observer)) {
  if (parent.listener) {
    options_.listener = [this, &parent](const Event& event) {
      hold([&parent, event] {
        parent.listener(event);
        return Result<void>();
      });
    };
  }
  this_worker = this;
  net::Pacer::of_thread() = pacer;
  stdlib::held_rows() = &outcome_.rows;
  browser::refuses_error_pages() = true;
}

Worker::~Worker() {
  this_worker = nullptr;
  net::Pacer::of_thread() = nullptr;
  stdlib::held_rows() = nullptr;
  write_guard() = nullptr;
  browser::refuses_error_pages() = false;
}

Worker* Worker::of_thread() {
  return this_worker;
}

ItemOutcome Worker::run(const std::function<Result<ItemResult>()>& item) {
  shows_last_item_ = true;
  outcome_.result = item();
  if (std::exchange(has_used_page_, false)) {
    ++items_on_page_;
    if (!outcome_.result) outcome_.page = page_;
    needs_new_page_ = !outcome_.result || is_page_worn();
  }
  return std::exchange(outcome_, {});
}

bool Worker::is_page_worn() {
  browser::Context& context = page_->context();
  return items_on_page_ >= most_items_on_page ||
         context.driver().locked([&] { return context.state().tabs.size() != 1; });
}

Result<Page*> Worker::page() {
  if (needs_new_page_) HAG_TRY(open_page());
  has_used_page_ = true;
  if (std::exchange(shows_last_item_, false)) HAG_TRY(browser::blank(*page_));
  return page_.get();
}

Result<void> Worker::open_page() {
  if (!profile_) profile_ = HAG_TRY(parent_profile_());
  // If the old page is past answering, the session that it began with has to do.
  if (page_) std::ignore = browser::refresh(*profile_, *page_);
  page_.reset();
  page_ = std::make_shared<Page>(HAG_TRY(browser::open_page(*profile_, options_)));
  page_->context().observer = observer_;
  items_on_page_ = 0;
  needs_new_page_ = shows_last_item_ = false;
  return {};
}

}  // namespace hag::interpreter
