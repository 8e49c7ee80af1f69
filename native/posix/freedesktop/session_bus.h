#pragma once

#include <string>

/// Where the user's D-Bus session is. None is ever started.
namespace interlude::native::session_bus {

inline constexpr const char* variable = "DBUS_SESSION_BUS_ADDRESS";

/// Agents pass on little of their environment. If the bus is not named, this looks in the user's
/// runtime folder and sets `variable`, which is the only way to tell libsecret. Call it before
/// there is a second thread.
void discover();
/// `variable` was set by `discover`, so it is no part of what a server should inherit.
bool was_discovered();

/// Empty if there is no bus.
std::string address();

}  // namespace interlude::native::session_bus
