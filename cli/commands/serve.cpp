// hag serve: runs scripts and objectives for clients over HTTP.
#include <fmt/format.h>

#include <charconv>

#include "cli/scripts/scripts.hpp"
#include "cli/serve/api.hpp"
#include "cli/serve/supervisor.hpp"
#include "cli/serve/worker.hpp"
#include "cli/settings/command.hpp"
#include "grammar/parse.hpp"
#include "interpreter/report/terminal.hpp"
#include "runtime/core/environment.hpp"
#include "runtime/core/text.hpp"
#include "runtime/net/gate.hpp"
#include "stdlib/functions/encoding.hpp"
#include "stdlib/functions/functions.hpp"

namespace hag::cli {
namespace {

Result<size_t> count_flag(const Arguments& arguments, const std::string& flag, size_t usual, size_t least,
                          size_t most) {
  const std::string text = arguments.last(flag).value_or(std::to_string(usual));
  size_t count = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (problem == std::errc() && *end == '\0' && count >= least && count <= most) return count;
  return usage_error(fmt::format("{} needs a number from {} to {}, not {}", flag, least, most, quote(text)));
}

Result<Duration> time_flag(const Arguments& arguments, const std::string& flag, Duration usual) {
  const std::optional<std::string> text = arguments.last(flag);
  if (const auto time = text ? grammar::parse_duration(*text) : usual; time > Duration::zero()) return *time;
  return usage_error(fmt::format("{} needs a duration, not {}", flag, quote(*text)),
                     {"write it as 30s or 10m"});
}

Result<serve::Limits> server_limits(const Arguments& arguments) {
  serve::Limits limits;
  limits.running_jobs = HAG_TRY(count_flag(arguments, "--max-running", limits.running_jobs, 1, 64));
  limits.queued_jobs = HAG_TRY(count_flag(arguments, "--max-queued", limits.queued_jobs, 0, 10'000));
  limits.kept_jobs = HAG_TRY(count_flag(arguments, "--max-kept", limits.kept_jobs, 1, 10'000));
  limits.body_bytes = HAG_TRY(count_flag(arguments, "--max-body", limits.body_bytes >> 20, 1, 32)) << 20;
  limits.memory_bytes = HAG_TRY(count_flag(arguments, "--max-memory", limits.memory_bytes >> 20, 64, 1 << 20))
                        << 20;
  limits.run_time = HAG_TRY(time_flag(arguments, "--max-run-time", limits.run_time));
  limits.kept_time = HAG_TRY(time_flag(arguments, "--keep", limits.kept_time));
  return limits;
}

// Empty if the operator gives none.
Result<std::string> operators_token(const Arguments& arguments) {
  const std::optional<std::string> file = arguments.last("--token-file");
  const Result<std::string> text =
      file ? stdlib::read_text_file(*file) : environment_variable("HAG_SERVER_TOKEN");
  if (!text) return usage_error(text.error().message, text.error().hints);
  std::string token(trimmed(*text));
  if ((token.empty() && !file) || includes(token, Pattern{"^[!-~]{16,}$"})) return token;
  return usage_error("the token must be 16 or more ASCII characters, with no space among them",
                     {"make one with: openssl rand -hex 16"});
}

Result<void> serve_until_interrupted(const Arguments& arguments) {
  const serve::Terms terms = HAG_TRY(serve::read_terms(arguments));
  const serve::Limits limits = HAG_TRY(server_limits(arguments));
  const std::string given_token = HAG_TRY(operators_token(arguments));
  net::ServerOptions options{.host = arguments.last("--host").value_or("127.0.0.1"),
                             .max_body_bytes = limits.body_bytes,
                             .refuse = serve::refusal};
  options.port = static_cast<int>(HAG_TRY(count_flag(arguments, "--port", 3000, 0, 65535)));
  serve::Access access{given_token.empty() ? net::random_token() : given_token,
                       arguments.all("--allow-host")};
  access.hosts.push_back(options.host);

  const serve::Executor executor = serve::worker_executor(arguments, terms.allowed, limits);
  serve::JobStore jobs(limits, executor);
  serve::Api api(access, serve::worker_examiner(executor, limits, arguments.interruption), jobs);
  options.screen = [&](const net::HttpRequest& request) { return api.screen(request); };
  const auto server = HAG_TRY(
      net::HttpServer::start(options, [&](const net::HttpRequest& request) { return api.handle(request); }));
  interpreter::write_error_output(fmt::format("listening on {0}; the routes are at {0}/doc\n{1}",
                                              server->origin(),
                                              given_token.empty() ? "token: " + access.token + "\n" : ""));
  while (Deadline(std::chrono::hours(1), arguments.interruption).sleep()) continue;
  // First, since requests that wait for a job hold the server open.
  jobs.close();
  return {};
}

int serve_jobs(const Arguments& arguments) {
  if (!environment_variable(serve::worker_variable).empty())
    return serve::work_on_job(arguments.interruption);
  const Result<void> served = serve_until_interrupted(arguments);
  return served ? 0 : report(served.error());
}

}  // namespace

Command serve_command() {
  std::vector<Flag> flags = {
      {"--port", "N", "The port to listen on (default 3000; 0 for any free one)"},
      {"--host", "ADDRESS", "The address to listen on (default 127.0.0.1)"},
      {"--allow-host", "NAME", "Another name by which clients reach this server"},
      {"--token-file", "FILE", "The clients' token, instead of HAG_SERVER_TOKEN or a new one"},
      {"--allow", "WHAT", "Let jobs use files, environment, processes, file-urls or private-network"},
      {"--max-running", "N", "Jobs that run at once (default 2)"},
      {"--max-queued", "N", "Jobs that wait for their turn (default 100)"},
      {"--max-kept", "N", "Jobs that are kept in all (default 1000)"},
      {"--keep", "DURATION", "How long a job is kept after its end (default 60m)"},
      {"--max-run-time", "DURATION", "The time limit of a job (default 10m)"},
      {"--max-memory", "MIB", "The memory of a job with its browser (default 2048)"},
      {"--max-body", "MIB", "The size of a request (default 2)"},
  };
  std::ranges::move(settings_flags(), std::back_inserter(flags));
  return {.name = "serve",
          .summary = "Run scripts and objectives for clients over HTTP",
          .example = "hag serve --port 3000",
          .flags = std::move(flags),
          .run = serve_jobs};
}

}  // namespace hag::cli
