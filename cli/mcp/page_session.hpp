// The agent's own browser: a live session, on which it runs statements and looks at the page.
#pragma once

#include "cli/mcp/code.hpp"
#include "cli/mcp/project.hpp"
#include "cli/mcp/reply.hpp"
#include "cli/repl/secret_watch.hpp"
#include "cli/repl/transcript.hpp"
#include "cli/session/live_session.hpp"
#include "runtime/agent/policy.hpp"
#include "runtime/agent/snapshot.hpp"

namespace hag::cli::mcp_server {

class PageSession {
 public:
  // Reads the settings, and starts the application if they have one.
  static Result<std::unique_ptr<PageSession>> start(Project& project, const Cancellation& cancellation);
  PageSession(Project& project, interpreter::RunOptions options);
  ~PageSession();

  // These take the arguments of the tools of their names.
  Reply run(const std::string& text, const Cancellation& cancellation);
  Reply look(const Value& arguments, const Cancellation& cancellation);
  Result<Reply> save(const Value& arguments);

 private:
  struct Interpreter;
  class Watcher;

  Reply as_verb(const std::string& name, shell::Needs needs, const Cancellation& cancellation,
                const std::function<Result<void>()>& work);
  void note(const std::string& line) { reply_.text += line; }
  std::string masked(std::string_view text) { return session_.page().options().secrets.mask(text); }
  Result<void> prepare(const Cancellation& cancellation);
  Result<void> run_statements(const Code& code);
  Result<void> run_statement(const Code& code, const grammar::Statement& statement);
  Result<void> prepare_names_of(const grammar::Statement& statement);
  Result<Locator> lasting(const std::string& reference, bool is_acted_on);
  Result<void> enter(const std::string& source);
  Result<agent::Snapshot> see(const std::optional<Locator>& scope);
  Result<void> show_changes();
  Result<void> show(const Value& arguments);

  Project& project_;
  interpreter::RunOptions options_;
  agent::Policy policy_;
  shell::LiveSession session_;
  std::unique_ptr<Interpreter> interpreter_;  // From the first statement on.
  repl::Transcript transcript_;
  std::optional<agent::Snapshot> shown_;
  Reply reply_;  // The one that is being written.
};

}  // namespace hag::cli::mcp_server
