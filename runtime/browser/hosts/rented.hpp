// A browser that a service starts on request, and keeps or bills for until it is told to stop.
#pragma once

#include "runtime/browser/hosts/host.hpp"
#include "runtime/net/http.hpp"

namespace hag::browser {

class RentedHost : public Host {
 public:
  using Host::Host;
  ~RentedHost() override;

 protected:
  // An interruption gives the answer a few more seconds, since only the answer says what to release.
  Result<net::HttpResponse> request_session(const net::HttpRequest& request, Duration limit) const;
  // `request` is sent when this object goes. If it fails, standard error says that `name` is still open.
  void release_by(net::HttpRequest request, std::string name);

 private:
  std::optional<net::HttpRequest> release_;
  std::string name_;
};

// `added` over `base`. Objects within them are merged too, and lists are joined.
Value::Object merged(Value::Object base, const Value::Object& added);

// The start of the first line of a service's own words.
std::string first_words(const std::string& message);

}  // namespace hag::browser
