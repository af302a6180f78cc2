#include "cli/session/verb.hpp"

#include <algorithm>

#include "cli/session/live_session.hpp"

namespace hag::cli::shell {
namespace {

Result<Answer> close_session(const Invocation& call) {
  const bool was_running = call.session.is_running();
  call.session.close();
  return Answer{.data = {{"closed", was_running}}};
}

}  // namespace

std::span<const Verb> verbs() {
  static const std::vector<Verb> table = [] {
    std::vector<Verb> all;
    for (const auto define :
         {step_verbs, wait_verbs, look_verbs, ai_verbs, export_verbs, trace_verbs, stream_verbs, map_verbs})
      std::ranges::move(define(), std::back_inserter(all));
    all.push_back({"close", "", "End the session and its browser", close_session, Needs::nothing});
    return all;
  }();
  return table;
}

}  // namespace hag::cli::shell
