#include "runtime/protocol/cdp/fault.hpp"

namespace hag::cdp {

Fault::Fault(Error error, Cause why) : Error(std::move(error)), cause(why) {}
Fault::Fault(const Fault& other) = default;
Fault::Fault(Fault&& other) noexcept = default;
Fault& Fault::operator=(const Fault& other) = default;
Fault& Fault::operator=(Fault&& other) noexcept = default;
Fault::~Fault() = default;

tl::unexpected<Fault> fault(Fault::Cause cause, std::string message, std::vector<std::string> hints) {
  return tl::unexpected(Fault({ErrorKind::failure, std::move(message), std::move(hints)}, cause));
}

tl::unexpected<Fault> tab_crashed() {
  return fault(Fault::Cause::final, "the tab crashed", {"`open` or `reload` brings it back"});
}

tl::unexpected<Fault> not_yet(std::string message, std::vector<std::string> hints) {
  return fault(Fault::Cause::not_yet, std::move(message), std::move(hints));
}

}  // namespace hag::cdp
