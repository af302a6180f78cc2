// The server's tools.
#pragma once

#include <memory>

#include "cli/mcp/project.hpp"
#include "cli/mcp/reply.hpp"

namespace hag::cli::mcp_server {

class PageSession;
class TestRun;

// As tools/list gives them.
Value::List tool_list();
Result<void> check_tool_name(const std::string& name);

class Toolbox {
 public:
  explicit Toolbox(const Arguments& arguments);
  ~Toolbox();

  // `name` has been checked. Secrets are masked in the reply.
  Reply call(const std::string& name, const Value& arguments, const Cancellation& cancellation);

  // The tools themselves. Their arguments fit their schemas.
  Result<Reply> run(const Value& arguments, const Cancellation& cancellation);
  Result<Reply> look(const Value& arguments, const Cancellation& cancellation);
  Result<Reply> save(const Value& arguments, const Cancellation& cancellation);
  Result<Reply> test(const Value& arguments, const Cancellation& cancellation);
  Result<Reply> answer(const Value& arguments, const Cancellation& cancellation);

 private:
  Result<PageSession*> session(const Cancellation& cancellation);
  Result<void> check_no_run() const;
  Result<Reply> reply_as_model(const std::string& tool, const Value& input, const Cancellation& cancellation);
  void hide_given_secrets() const;

  Project project_;
  std::unique_ptr<PageSession> session_;
  std::unique_ptr<TestRun> run_;  // Null unless one is under way.
};

}  // namespace hag::cli::mcp_server
