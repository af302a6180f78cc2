// Calls to the page script, whose operations are listed in runtime/injected/main.ts and extension.ts.
#pragma once

#include <string_view>

#include "runtime/browser/context/context.hpp"

namespace hag::browser {

// A call that has been sent.
struct ScriptCall {
  FrameRef frame;
  int document = 0;
  protocol::Call call;
  // To send it again, if the script needs its extension first.
  protocol::Realm realm;
  std::string request;
};

// The time that a page gets to answer, on top of any that it was told to wait.
Deadline with_grace(const Deadline& deadline);

// Loads the script into the frame's document if it is not there yet.
Result<ScriptCall> start_call(Context& context, const FrameRef& frame, std::string_view operation,
                              Params arguments, const Deadline& deadline);
// To the same document as `earlier`, whatever has become of it.
ScriptCall follow_up(Context& context, const ScriptCall& earlier, std::string_view operation);
Result<Value> finish_call(Context& context, const ScriptCall& call, const Deadline& deadline);

// The same, but gives the whole reply, of which the operation's `value` is one field.
Result<Value> finish_whole_call(Context& context, const ScriptCall& call, const Deadline& deadline);

Result<Value> call_script(Context& context, const FrameRef& frame, std::string_view operation,
                          Params arguments, const Deadline& deadline);

// The element that has `reference` in `frame`.
Result<protocol::Node> node_of(Context& context, const FrameRef& frame, const std::string& reference,
                               const Deadline& deadline);

}  // namespace hag::browser
