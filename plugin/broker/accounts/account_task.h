#pragma once

#include <memory>

#include "broker/accounts/remote_access.h"
#include "broker/request.h"

namespace interlude::broker {

class Server;

/// Signing in or out because the user said so, not because a call needed it. The caller's handle
/// owns it, and it ends if the server is stopped.
class AccountTask {
 public:
  enum class Goal { sign_in, sign_out };

  AccountTask(Server& server, Goal goal, Callback<void(Result<>)> done);

 private:
  void sign_in();
  void sign_out();
  void finish(Result<> result);

  Server& server_;
  Callback<void(Result<>)> done_;
  std::shared_ptr<RemoteAccess> remote_;
  Handle asking_here_;
  Handle work_;
  Handle watching_;
  Lifetime lifetime_;
};

}  // namespace interlude::broker
