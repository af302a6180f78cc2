#include "cli/shell/export.hpp"

#include "cli/scripts/task_request.hpp"
#include "cli/session/references.hpp"
#include "codegen/writers.hpp"
#include "interpreter/lock/recorded_script.hpp"
#include "runtime/core/text.hpp"
#include "runtime/core/working_folder.hpp"

namespace hag::cli::shell {
namespace {

Result<Answer> export_script(const Invocation& call) {
  const std::filesystem::path file = call.arguments.last("--output").value_or("");
  HAG_TRY(check_replaceable(file, call.arguments.has("--force")));
  ir::Recording recording = call.session.journal().recording("", file.parent_path() / ".");
  if (recording.flow.empty())
    return failure("the session has done nothing yet", {"begin with: hag open URL"});
  // A task may name a password that the model typed later.
  for (ir::Statement& statement : recording.flow)
    statement.comment = call.session.page().options().secrets.mask(statement.comment);
  if (file.empty()) {
    const std::string source = HAG_TRY(codegen::write_hag(recording));
    return Answer{source.substr(0, source.size() - 1), {{"script", source}}, true};
  }
  HAG_TRY(interpreter::save_script(recording, in_working_folder(file)));
  call.session.tell("wrote " + file.string());
  return Answer{.data = {{"path", file.string()}}};
}

}  // namespace

Flag keep_flag() {
  return {"--keep", "", "Have the exported script print this too"};
}

Result<ir::Term> lasting_read(LiveSession& session, const Query& query, const std::string& found) {
  ir::Read read{.kind = query.kind};
  if (query.kind == Query::Kind::attribute) read.argument = {ir::term_of(query.argument)};
  if (std::optional<Locator> target = query.target) {
    if (target->node().kind == Locator::Kind::element)
      target = HAG_TRY(locator_to_read(session, *target, found));
    read.target = {ir::term_of(*target)};
  }
  return ir::Term{std::move(read)};
}

std::vector<Verb> export_verbs() {
  return {{"export",
           "",
           "Write the session so far as a script",
           export_script,
           Needs::session,
           {{"--output,-o", "FILE", "Where to write it, instead of standard output"},
            {"--force", "", "Replace that file if it exists"}}}};
}

}  // namespace hag::cli::shell
