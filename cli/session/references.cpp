#include "cli/session/references.hpp"

#include "grammar/vocabulary.hpp"
#include "runtime/browser/context/context.hpp"
#include "runtime/browser/observe.hpp"
#include "runtime/core/locators.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

// A control's reference carries a signature, so that it fails once a list has given its element to another
// row.
Result<void> keep_references(LiveSession& session, const agent::Snapshot& snapshot,
                             const Deadline& deadline) {
  Value::List controls;
  for (const agent::Line& line : snapshot.lines) {
    if (line.ref.empty()) continue;
    session.add_reference(referenced(line.ref));
    if (line.is_control) controls.emplace_back(line.ref);
  }
  const auto keep = [&](const Value& signatures) {
    for (const Value& pair : signatures.list_or_empty()) {
      session.add_reference(Locator({.kind = Locator::Kind::element,
                                     .name = pair.as_list()[0].as_text(),
                                     .text = pair.as_list()[1].as_text()}));
    }
  };
  keep(HAG_TRY(browser::observe(session.page(), std::nullopt, "signReferences", controls, deadline)));
  for (const std::string& frame : snapshot.frames) {
    keep(browser::observe_frame(session.page(), referenced(frame), "signReferences", controls,
                                deadline.at_most(std::chrono::seconds(2)))
             .value_or(Value()));
  }
  return {};
}

}  // namespace

Result<agent::Snapshot> snapshot_with_references(LiveSession& session, const std::optional<Locator>& scope) {
  // A huge page takes as long to read as to load.
  const Deadline deadline = session.page().context().deadline(session.page().options().load_timeout);
  agent::Snapshot snapshot =
      HAG_TRY(agent::take_snapshot(session.page(), {.scope = scope}, scope ? session.deadline() : deadline));
  HAG_TRY(keep_references(session, snapshot, deadline));
  return snapshot;
}

Result<Locator> locator_to_read(LiveSession& session, const Locator& element, const std::string& found) {
  Page& page = session.page();
  const browser::ElementDescriptor descriptor =
      HAG_TRY(browser::describe_element(page, element, {}, session.deadline()));
  const Locator::Node& node = descriptor.locator.node();
  if (found.empty() || node.text != Text(found)) return descriptor.locator;
  std::vector<Locator> others;
  if (const std::string& id = descriptor.fingerprint["marks"]["id"].text_or_empty();
      includes(id, Pattern{R"(^[A-Za-z][\w-]*$)"}))
    others.push_back(css("#" + id));
  if (const std::string& kind = descriptor.fingerprint["role"].text_or_empty(); grammar::is_aria_role(kind))
    others.push_back(role(kind));
  for (const Locator& other : others) {
    if (HAG_TRY(page.read({Query::Kind::count, other})) == 1 && HAG_TRY(page.text_of(other)) == found)
      return other;
  }
  return descriptor.locator;
}

}  // namespace hag::cli::shell
