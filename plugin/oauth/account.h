#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/challenge.h"
#include "core/path.h"
#include "core/ports.h"
#include "core/server_address.h"
#include "interaction/interactions.h"

namespace interlude::oauth {

/// The sign-in of one server entry: its tokens, their refresh, and the one flow in the browser
/// that all its calls share. The broker owns one for each remote server.
///
/// No callback runs from within a call made here. Dropping a handle takes that waiter away, and
/// leaves a sign-in or a refresh to finish.
class Account {
 public:
  struct Options {
    /// The entry's name and file, which tell two accounts on one URL apart.
    std::string server;
    Path file;
    HttpAddress address;
  };
  /// What can change under a running server.
  struct Preferences {
    link::Context links;
    interaction::Opener opener;
    Duration wait_time{};
  };
  /// `unknown` until something is stored or the server asks: most never do.
  enum class Status { unknown, signed_out, signing_in, signed_in };

  /// `ports.http` must be the server's link::GuardedHttp. `changed` tells of a new status.
  Account(Ports ports, interaction::Interactions& interactions, Options options,
          Callback<Preferences()> preferences, Callback<void()> changed);
  ~Account();

  Status status() const;
  /// False once the server has been found to name nowhere to sign in.
  bool has_provider() const;
  Handle on_sign_out_elsewhere(Callback<void()> listener);

  /// The access token to send now, empty when signed out. Nothing if it must first be loaded or
  /// refreshed: then use `await_token`.
  std::optional<std::string> token() const;
  /// Loads or refreshes, and asks the user nothing. Gives the best token there is, maybe none.
  Handle await_token(Callback<void(std::string)> done);

  /// Does what the challenge calls for: takes another window's newer token, refreshes, signs in,
  /// or asks for more scope. Success means that the refused request is worth sending again.
  /// `caller` is the agent that waits, or empty. `earlier_answers` is how many the same request has
  /// had, which tells a token that never worked from one that was revoked.
  Handle answer(Challenge challenge, const SafeText& caller, Callback<void(Result<>)> done,
                unsigned earlier_answers = 0);

  /// Forgets the tokens, and revokes them where the provider offers that.
  Handle sign_out(Callback<void(Result<>)> done);

  /// Signs in unless the tokens are live and have the configured scopes. Fails if the sign-in
  /// could not be saved.
  Handle sign_in(Callback<void(Result<>)> done);

  /// The user has asked to sign in. Until the handle is dropped, this process does not wait for
  /// another's prompt: it asks, and the other waits.
  Handle ask_here();

  /// If tokens are being refreshed or are not yet stored, gives up all else, and tells `done` alone
  /// when the store has been tried. The account may then outlive `interactions`. Otherwise it does
  /// nothing, and the handle is empty.
  Handle retire(Callback<void(bool is_saved)> done);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Where sign-ins are kept on this machine, for `doctor`; a failure is a store that needs mending.
Handle describe_store(Ports ports, Callback<void(Result<SafeText>)> done);

}  // namespace interlude::oauth
