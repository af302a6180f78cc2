// A driver that speaks the Chrome DevTools Protocol. It is all that other folders see of this one.
#pragma once

#include "runtime/net/channel.hpp"
#include "runtime/protocol/driver.hpp"

namespace hag::cdp {

std::unique_ptr<protocol::Driver> make_driver(std::unique_ptr<net::Channel> channel,
                                              protocol::DriverOptions options);

}  // namespace hag::cdp
