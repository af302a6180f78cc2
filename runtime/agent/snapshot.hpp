// A page as a model sees it: one line for each control, piece of structure and run of text.
#pragma once

#include <hag/page.hpp>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/core/deadline.hpp"

namespace hag::agent {

// Secrets are concealed in all of it, and whatever comes from the page is in quotes.
struct Line {
  int depth = 0;
  std::string label;  // `button "Save"`
  std::string ref;    // "e12", or empty.
  std::string rest;   // ` disabled value="3"`
  bool is_control = false;
  bool is_in_local_file = false;
  bool shows_secret = false;
  bool value_has_secret = false;

  std::string text() const;
};

struct SnapshotOptions {
  std::optional<Locator> scope;
  Value::List tags;  // Elements with these tags are listed too, with their attributes.
};

struct Snapshot {
  std::string url;   // As it is, so not for a model.
  std::string head;  // The lines for the URL, the title and the scroll position.
  std::vector<Line> lines;
  std::vector<std::string> frames;  // The references of the frame elements whose documents were read.

  const Line* find(std::string_view ref) const;
  std::string text() const;
  // The text in pieces of about `bytes`, cut between lines. There is at least one.
  std::vector<std::string> parts(size_t bytes) const;
  // The lines that have `wanted` in any case, each with its neighbours and what it is inside.
  Snapshot search(std::string_view wanted) const;
  // Replaces the lines. Only the references that `text` has, in their square brackets, stay usable.
  void reword(std::string_view text);
};

// `text` with secrets concealed, as a JSON string on one line.
std::string as_data(const Secrets& secrets, std::string_view text);

// Reads the current tab, through all of its frames.
Result<Snapshot> take_snapshot(Page& page, const SnapshotOptions& options, const Deadline& deadline);

// A line for each tab, or none if there is only one.
Result<std::string> tab_lines(Page& page, const Deadline& deadline);

enum class Marks { none, on_controls };

// The viewport as a PNG file's bytes, blank wherever the page shows a secret, and at `also_blank`.
Result<std::string> take_screenshot(Page& page, Marks marks, const std::set<std::string>& also_blank,
                                    const Deadline& deadline);

}  // namespace hag::agent
