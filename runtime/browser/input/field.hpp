// Brings text, keys and choices to one form control.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runtime/browser/input/delivery.hpp"
#include "runtime/browser/locate/search.hpp"

namespace hag::browser {

struct Entry {
  std::string operation;  // The page's, which gets the control ready: "prepareKeys" or "prepareSelect".
  Params details;
  std::vector<std::string> texts;                       // What the page's guard is asked about.
  std::function<Calls(const protocol::Tab& tab)> send;  // For when the page wants real input.
  std::function<Calls(const protocol::Tab& tab)>
      send_rest;  // For when a key arrived, but its character did not.
};

// What is left to do.
enum class Entered {
  done,
  untaken,   // The field got the text, but does not show it.
  editor,    // It is a code editor, which has the focus and nothing else yet.
  dropdown,  // It is a list that the page draws itself, and is still closed.
};

Result<Entered> enter_into(StepRun& run, Search& search, const Entry& entry);

// Makes the change that the page has planned, and waits for any navigation that it starts.
Result<void> apply_plan(StepRun& run, const FrameRef& frame);

}  // namespace hag::browser
