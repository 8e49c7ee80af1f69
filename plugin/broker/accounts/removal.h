#pragma once

#include <string>

#include "broker/broker.h"

namespace interlude::broker {

/// Takes a server out of the user's file. It signs out first, since no command reaches the tokens
/// afterwards, unless an agent's wrapped entry goes on using them.
Handle remove_server(Broker& broker, const std::string& name, const Callback<void(Result<>)>& done);

}  // namespace interlude::broker
