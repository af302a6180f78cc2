// Which addresses a server's jobs may not reach. Nothing here makes a connection.
#include "runtime/net/private_network.hpp"

#include "tests/unit/catch.hpp"

namespace hag::net {

TEST_CASE("an address is private unless it is one of the public internet") {
  for (const char* address :
       {"127.0.0.1", "127.9.9.9", "0.0.0.0", "10.1.2.3", "172.16.0.1", "172.31.255.255", "192.168.0.1",
        "169.254.1.1", "100.64.0.1", "255.255.255.255", "::1", "::", "fd00::1", "fe80::1%eth0",
        "::ffff:127.0.0.1", "64:ff9b::a00:1", "2002:c0a8:1::", ""}) {
    CAPTURE(address);
    CHECK(is_private_address(address));
  }
  for (const char* address : {"203.0.113.7", "172.32.0.1", "100.128.0.1", "2001:db8::1", "::ffff:203.0.113.7",
                              "64:ff9b::cb00:7107"}) {
    CAPTURE(address);
    CHECK(!is_private_address(address));
  }
}

}  // namespace hag::net
