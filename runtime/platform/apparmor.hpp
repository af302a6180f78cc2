// What AppArmor allows on this machine.
#pragma once

namespace hag::platform {

// Whether a program needs a profile of its own to make user namespaces, as on Ubuntu since 23.10.
bool apparmor_limits_namespaces();

}  // namespace hag::platform
