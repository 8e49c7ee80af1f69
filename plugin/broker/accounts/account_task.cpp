#include <utility>

#include "broker/server/server.h"
#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::broker {
namespace {

class AccountTask {
 public:
  AccountTask(Server& server, AccountGoal goal, Callback<void(Result<>)> done)
      : server_(server),
        done_(std::move(done)),
        watching_(server.on_stop([this](const Error& why) { finish(why); })) {
    work_ = server.supervisor().locate({}, [this, goal](const Result<ServerAddress>& address) {
      if (!address) return finish(address.error());
      remote_ = server_.supervisor().remote();
      if (remote_ && remote_->account())
        return goal == AccountGoal::sign_in ? sign_in() : sign_out();

      const char* why = "its entry brings its own Authorization header.";
      if (!server_.profile().entry.signs_in) why = "its entry switches `oauth` off.";
      if (!remote_) why = "it is a program, and takes its credentials from its entry.";
      finish(Error{Reason::unavailable,
                   concat(server_.profile().subject(), " has no sign-in: ", why)});
    });
  }

 private:
  // Connecting comes first, since the server's challenge says where and for what to sign in.
  void sign_in() {
    asking_here_ = remote_->account()->ask_here();
    const auto connected = [this](const Result<rpc::Answer>& ending) {
      if (!ending) return finish(ending.error());
      work_ = remote_->account()->sign_in([this](Result<> result) { finish(std::move(result)); });
    };
    work_ = server_.request({.server = server_.profile().entry.name}, {.done = connected});
  }

  void sign_out() {
    work_ = remote_->account()->sign_out([this](Result<> result) {
      // The session still belongs to whoever was signed in.
      const auto task = lifetime_.witness();
      watching_.reset();
      server_.stop({Reason::unavailable,
                    concat("You signed out of ", quoted_name(server_.profile().entry.name), ".")});
      if (!task.ended()) finish(std::move(result));
    });
  }

  void finish(Result<> result) {
    watching_.reset();
    work_.reset();
    asking_here_.reset();
    remote_.reset();
    done_(std::move(result));
  }

  Server& server_;
  Callback<void(Result<>)> done_;
  std::shared_ptr<RemoteAccess> remote_;
  Handle asking_here_;
  Handle work_;
  Handle watching_;
  Lifetime lifetime_;
};

}  // namespace

Handle Server::start_account_task(AccountGoal goal, Callback<void(Result<>)> done) {
  return Handle::owning(std::make_unique<AccountTask>(*this, goal, std::move(done)));
}

}  // namespace interlude::broker
