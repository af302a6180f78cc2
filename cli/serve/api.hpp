// The server's routes: from a request to its reply. Knows no socket and no browser.
#pragma once

#include <mutex>

#include "cli/serve/examination.hpp"
#include "cli/serve/job_store.hpp"
#include "runtime/net/http_server.hpp"

namespace hag::cli::serve {

struct Access {
  std::string token;
  std::vector<std::string> hosts;  // What the server may be called, besides loopback.
};

net::Reply refusal(int status, const std::string& message);

// May be used from several threads.
class Api {
 public:
  Api(Access access, Examiner examiner, JobStore& jobs)
      : access_(std::move(access)), examiner_(std::move(examiner)), jobs_(jobs) {}

  // The reply to a request that may not be handled, judged by its head.
  std::optional<net::Reply> screen(const net::HttpRequest& request) const;
  net::Reply handle(const net::HttpRequest& request);

 private:
  using Answer = tl::expected<net::Reply, net::Reply>;

  Answer operate(std::string_view operation, const net::HttpRequest& request, const std::string& id);
  Answer operate_on(const std::shared_ptr<Job>& job, std::string_view operation,
                    const net::HttpRequest& request);
  Answer submit(const net::HttpRequest& request);
  Answer convert(const Value& conversion) const;
  tl::expected<Value, net::Reply> ask(const Value& question) const;
  Answer in_turn(const std::function<Answer()>& work);

  Access access_;
  Examiner examiner_;
  JobStore& jobs_;
  // Parsed text takes many times its own size, so one body is parsed and examined at a time.
  std::mutex parsing_;
};

}  // namespace hag::cli::serve
