// Still copies of a page, on which a model's code is tried after the page has moved on.
#pragma once

#include <functional>
#include <hag/page.hpp>
#include <memory>
#include <set>
#include <string>

#include "runtime/core/deadline.hpp"

namespace hag::protocol {
struct Tab;
}

namespace hag::agent {

struct PageCopy {
  std::string content;  // With secrets concealed. Empty if the page was too large.
  Value url;
  Value title;
  Value dialog;
  size_t digest = 0;  // Of the address, the text and the fields' values.
  bool has_more_pages = false;
  Value::List controls_after_lists;  // Their names.
  bool shows_secret = false;
  // As runtime/injected/author/items.ts defines them.
  Value::List item_names;
  Value::List item_texts;

  bool marks_target(size_t rank) const;
};

// The attribute whose value is the rank of a step's target, for each that mark_target() was given.
inline constexpr const char* target_attribute = "data-hag-target";
// That of a frame from another origin, which is copied empty.
inline constexpr const char* unread_attribute = "data-hag-unread";

struct Target {
  std::string reference;
  bool is_in_item = false;  // It stands in a row or a card.
};

// Waits for the one match, and has the next copy mark it.
Result<Target> mark_target(Page& page, const Locator& locator, const Deadline& deadline);

Result<PageCopy> copy_page(Page& page, const std::set<std::string>& secret_fields, const Deadline& deadline);

// How a copy differs from the page.
enum class Change { none, blank, restyled, columns, reworded };

// Words of a site that a body decides by.
struct Wording {
  std::string text;
  bool is_part = false;  // They are looked for inside longer texts too.

  auto operator<=>(const Wording&) const = default;
};

// The letter that Change::reworded puts into them.
inline constexpr const char* rewording_mark = "ǂ";

// A hidden tab, to which the page's reads go while it shows a copy.
class CopyTab {
 public:
  // The tab lives for as long as `job` runs.
  static Result<void> lend(Page& page, const Deadline& deadline,
                           const std::function<Result<void>(CopyTab&)>& job);

  Result<void> show(const PageCopy& copy, Change change);
  // What Change::reworded changes from now on.
  void choose_wording(Wording wording);
  // Reads go to the live page again.
  void hide();

 private:
  CopyTab(Page& page, const Deadline& deadline) : page_(page), deadline_(deadline) {}

  Page& page_;
  const Deadline& deadline_;
  std::shared_ptr<protocol::Tab> live_;
  std::shared_ptr<protocol::Tab> hidden_;  // Null in a browser that has only one tab.
  std::pair<const PageCopy*, Change> shown_{nullptr, Change::none};
  Wording wording_;
};

}  // namespace hag::agent
