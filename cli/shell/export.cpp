#include "cli/shell/export.hpp"

#include "cli/errand.hpp"
#include "codegen/writers.hpp"
#include "interpreter/recorded_script.hpp"

namespace hag::cli::shell {
namespace {

Result<Answer> export_script(const Call& call) {
  const std::filesystem::path file = call.arguments.last("--output").value_or("");
  HAG_TRY(check_replaceable(file, call.arguments.has("--force")));
  recording::Recording recording = call.session.journal().recording("", file.parent_path() / ".");
  if (recording.flow.empty())
    return failure("the session has done nothing yet", {"begin with: hag open URL"});
  // A task may name a password that the model typed later.
  for (recording::Statement& statement : recording.flow)
    statement.comment = call.session.page().options().secrets.mask(statement.comment);
  if (file.empty()) {
    const std::string source = HAG_TRY(codegen::write_hag(recording));
    return Answer{source.substr(0, source.size() - 1), {{"script", source}}, true};
  }
  HAG_TRY(interpreter::save_script(recording, file));
  call.session.tell("wrote " + file.string());
  return Answer{.data = {{"path", file.string()}}};
}

}  // namespace

Flag keep_flag() {
  return {"--keep", "", "Have the exported script print this too"};
}

Result<recording::Term> lasting_read(Session& session, const Query& query, const std::string& found) {
  recording::Read read{.kind = query.kind};
  if (query.kind == Query::Kind::attribute) read.argument = {recording::term_of(query.argument)};
  if (std::optional<Locator> target = query.target) {
    if (target->node().kind == Locator::Kind::element) {
      const std::vector<std::string> varying(found.empty() ? 0 : 1, found);
      target = HAG_TRY(browser::portray(session.page(), *target, varying, session.deadline())).locator;
    }
    read.target = {recording::term_of(*target)};
  }
  return recording::Term{std::move(read)};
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
