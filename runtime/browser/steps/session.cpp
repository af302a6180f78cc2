// Steps that save a session to a file, and load it.
#include "runtime/browser/steps/storage_state.hpp"

#include <fmt/format.h>

#include "runtime/browser/context/step_run.hpp"
#include "runtime/browser/steps/verbs.hpp"
#include "runtime/core/json.hpp"
#include "runtime/core/outputs.hpp"

namespace hag::browser {
namespace {

Result<void> save_session(StepRun& run) {
  const Value session = HAG_TRY(capture_session(run.context, run.deadline));
  if (const auto loss = loss_in(session); loss && !run.option("partial").is_true()) {
    return failure("cannot save the whole session: " + *loss,
                   {"if the sign-in does not need it, try: save session PATH using {partial: true}"});
  }
  return write_output(run.text(0), dump_value(session, 2) + "\n", Readers::owner);
}

// Never quotes the file: it holds live credentials.
Result<Value> read_session(const std::filesystem::path& path) {
  const std::string text = HAG_TRY(read_file(path));
  Result<Value> session = parse_value(text);
  const auto refuse = [&](std::string_view cause) {
    return failure(fmt::format("{} is not a saved session: {}", path.string(), cause));
  };
  if (!session && path.extension() == ".enc") return refuse("it is encrypted");
  if (text.find('\0') == 1 || text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
    return refuse("it is in UTF-16, and must be in UTF-8");
  if (!session) return refuse(session.error().message);
  if ((*session)["version"].number_or(session_version) > session_version) {
    return failure(fmt::format("{} was saved by a newer hag", path.string()),
                   {"upgrade hag, or save the session again"});
  }
  if (!(*session)["cookies"].is(Value::Type::list) && !(*session)["origins"].is(Value::Type::list)) {
    return refuse("it has no list of `cookies` or `origins`");
  }
  for (const Value& origin : (*session)["origins"].list_or_empty()) {
    if (!origin["origin"].text_or_empty().starts_with("http"))
      return refuse("an `origin` is not an http or https address");
  }
  return session;
}

Result<void> load_session(StepRun& run) {
  return restore_session(run.context, HAG_TRY(read_session(run.input_path(run.text(0)))), run.deadline);
}

}  // namespace

std::vector<Verb> session_verbs() {
  using enum Trait;
  return {
      {"save session", {output_operand}, {{"partial", Accepts::boolean}}, save_session, passive},
      {"load session", {{"path", Accepts::text, OperandRole::input_file}}, {}, load_session},
  };
}

}  // namespace hag::browser
