#include "cli/shell/export.hpp"

#include "cli/scripts/task_request.hpp"
#include "codegen/writers.hpp"
#include "grammar/vocabulary.hpp"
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
