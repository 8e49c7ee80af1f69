#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/challenge.h"
#include "oauth/recovery.h"

namespace interlude::oauth {

/// The sign-in of one server entry: its tokens, their refresh, and the one flow in the browser
/// that all its calls share. The broker owns one for each remote server.
///
/// No callback runs from within a call made here. Dropping a handle takes that waiter away, and
/// leaves a sign-in or a refresh to finish.
class Account {
 public:
  using Options = AccountOptions;
  using Preferences = oauth::Preferences;
  /// `unknown` until something is stored or the server asks: most never do.
  enum class Status { unknown, signed_out, signing_in, signed_in };

  /// `ports.http` must be the server's link::GuardedHttp. `changed` tells of a new status.
  Account(Ports ports, interaction::Interactions& interactions, Options options,
          Callback<Preferences()> preferences, Callback<void()> changed);

  Status status() const;
  /// False once the server has been found to name nowhere to sign in.
  bool has_provider() const { return recovery_.has_provider(); }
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
  Handle ask_here() { return recovery_.ask_here(); }

  /// If tokens are being refreshed or are not yet stored, gives up all else, and tells `done` alone
  /// when the store has been tried. The account may then outlive `interactions`. Otherwise it does
  /// nothing, and the handle is empty.
  Handle retire(Callback<void(bool is_saved)> done);

 private:
  const std::string& held_token() const { return context_.held().tokens.access; }
  void check_status_soon();
  Handle chain(const Callback<void(Handle& step)>& start);
  void prepare_token(Handle& step, const Callback<void()>& then);
  std::optional<TokenDemand> need_of_sign_in() const;
  Result<> check_saved() const;
  Result<> sign_out_result(const Result<>& erased, const Result<>& revoked) const;

  Context context_;
  Refresher refresher_{context_};
  Recovery recovery_{context_, refresher_, [this] { check_status_soon(); }};
  Callback<void()> changed_;
  Listeners<> sign_outs_elsewhere_;
  bool server_wants_sign_in_ = false;
  /// The last token that met a 401.
  std::string refused_token_;
  Status announced_ = Status::unknown;
  Handle status_check_;
  std::map<uint64_t, Handle> chains_;
  uint64_t next_chain_ = 0;
  Lifetime lifetime_;
};

}  // namespace interlude::oauth
