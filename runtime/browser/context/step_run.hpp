// One step while it is being performed. Its operands and options have been checked against its verb.
#pragma once

#include <filesystem>
#include <hag/step.hpp>

#include "runtime/browser/context/context.hpp"
#include "runtime/browser/context/heal_request.hpp"

namespace hag::browser {

class StepRun {
 public:
  enum class Field { plain, same_password, other_password };

  StepRun(Context& owner, const Step& performed, HealRequests& known, bool loads_page);

  const Value& operand(size_t index) const;
  const Locator& locator(size_t index) const { return operand(index).as_locator(); }
  // A number is given as a script would print it.
  std::string text(size_t index) const;
  const Value& option(std::string_view name) const;

  // A file that the step reads, which is relative to its script.
  std::filesystem::path input_path(const std::string& path) const;

  // For a page that the step has started to load: the step's own limit if it has one, else a load's.
  Deadline load_deadline() const;

  // Takes a reply of the page script that has a `password`. The first that names one stands.
  void note_field(const Value& reply);

  Context& context;
  const Step& step;
  HealRequests& heals;
  const Deadline deadline;
  // Once it has sent input, what the page is busy with is its own doing, and is not waited for.
  bool has_acted = false;
  // The frame in which its next press takes the focus from a field.
  std::optional<FrameRef> leaves_field_in;
  // What the page said of the field that the step's keys went to; see note_field().
  std::optional<Field> field;
};

// The items of a list, or the one value, as text.
std::vector<std::string> texts_of(const Value& value);

}  // namespace hag::browser
