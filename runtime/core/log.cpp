#include <fmt/format.h>
#include <re2/re2.h>

#include <hag/log.hpp>
#include <ostream>

namespace hag {
namespace {

std::string log_line(const Event& event) {
  if (const auto* step = std::get_if<StepFinished>(&event)) {
    if (step->error) return fmt::format("failed: {}: {}", step->description, step->error->message);
    return fmt::format("{} ({} ms)", step->description, step->elapsed.count());
  }
  if (const auto* call = std::get_if<ModelCalled>(&event)) {
    return fmt::format("{}: {} tokens in, {} out ({} ms)", call->model, call->input_tokens,
                       call->output_tokens, call->elapsed.count());
  }
  if (const auto* heal = std::get_if<Healed>(&event))
    return fmt::format("healed: {} is now {}", heal->old_locator, heal->new_locator);
  const auto* note = std::get_if<Note>(&event);
  return note != nullptr ? "note: " + note->text : "";
}

}  // namespace

Listener log_to(std::ostream& out) {
  return [&out](const Event& event) {
    // A page's text must not command a terminal.
    static const RE2 controls(R"(\p{Cc}+)");
    std::string line = log_line(event);
    RE2::GlobalReplace(&line, controls, " ");
    if (!line.empty()) out << line + "\n" << std::flush;
  };
}

}  // namespace hag
