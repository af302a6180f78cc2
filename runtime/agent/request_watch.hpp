// What a page has asked of its servers while a task or a body was at work, and how they answered.
#pragma once

#include <hag/page.hpp>
#include <limits>
#include <string>
#include <vector>

namespace hag::agent {

// While it lives, the page's requests are logged. A request that may change something on a server is a write.
class RequestWatch {
 public:
  explicit RequestWatch(Page& page);
  RequestWatch(const RequestWatch&) = delete;
  RequestWatch& operator=(const RequestWatch&) = delete;
  ~RequestWatch();

  struct Tally {
    size_t writes = 0;
    size_t refused = 0;  // Of those, by their status.
    size_t open = 0;     // Of those, the ones with no answer yet.
  };

  struct Fault {
    std::string route;       // Such as "POST /loans/#/return", with # for each number.
    std::string outcome;     // Such as "status 500".
    bool is_mended = false;  // A later request on its route went well.
  };

  size_t requests_seen() const;
  // Of the requests from the one with the first number up to the second, as requests_seen() counts them.
  Tally tally(size_t begin = 0, size_t end = std::numeric_limits<size_t>::max()) const;
  // The site's requests for pages and data that have failed since the watch began.
  std::vector<Fault> faults() const;
  // Whether the last document that was asked for is the answer to a form that was posted.
  bool is_on_posted_page() const;

 private:
  Page& page_;
  bool owns_log_;
  size_t first_ = 0;
};

}  // namespace hag::agent
