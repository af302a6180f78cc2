// hag trace: keeps the session's requests, and writes them as HAR.
#include <fmt/format.h>

#include "cli/session/live_session.hpp"
#include "cli/shell/har.hpp"
#include "runtime/core/files.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/text.hpp"

namespace hag::cli::shell {
namespace {

class Trace : public SessionObserver {
 public:
  explicit Trace(bool keeps_bodies) : keeps_bodies_(keeps_bodies) {}

  void follow(Page& page) override { browser::keep_logs(page, {.network = true, .bodies = keeps_bodies_}); }
  void leave(Page& dead) override { earlier_ = entries(dead); }

  std::vector<browser::NetworkEntry> entries(Page& page) const {
    std::vector<browser::NetworkEntry> all = earlier_;
    std::ranges::move(browser::network_log(page), std::back_inserter(all));
    return all;
  }

 private:
  bool keeps_bodies_;
  std::vector<browser::NetworkEntry> earlier_;  // Those of browsers that have died.
};

Result<Answer> start_trace(const Invocation& call) {
  if (call.session.observer<Trace>() != nullptr)
    return usage_error("a trace is running already", {"end it with: hag trace stop FILE.har"});
  call.session.attach(std::make_unique<Trace>(call.arguments.has("--bodies")));
  call.session.tell("tracing until: hag trace stop FILE.har");
  return Answer();
}

// If the file cannot be written, the trace goes on.
Result<Answer> stop_trace(const Invocation& call) {
  const Trace* trace = call.session.observer<Trace>();
  if (trace == nullptr) return usage_error("no trace is running", {"start one with: hag trace"});
  const std::string& file = call.operands().front();
  const std::vector<browser::NetworkEntry> entries = trace->entries(call.session.page());
  HAG_TRY(write_file(file, dump_value(as_har(entries), 2) + "\n", Readers::owner));
  browser::drop_network_log(call.session.page());
  call.session.detach<Trace>();
  call.session.tell(fmt::format("wrote {} to {}", counted(entries.size(), "request"), file));
  return Answer{.data = {{"path", file}, {"requests", entries.size()}}};
}

}  // namespace

std::vector<Verb> trace_verbs() {
  const Flag bodies = {"--bodies", "", "Keep the bodies of responses too"};
  return {
      {"trace", "", "Start keeping the session's requests", start_trace, Needs::any_page, {bodies}},
      {"trace start", "", "The same", start_trace, Needs::any_page, {bodies}},
      {"trace stop", "FILE", "Write them as HAR 1.2, with credentials masked", stop_trace, Needs::session}};
}

}  // namespace hag::cli::shell
