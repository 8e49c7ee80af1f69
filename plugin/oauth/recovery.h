#pragma once

#include <memory>
#include <set>

#include "oauth/provider/www_authenticate.h"
#include "oauth/refresh.h"
#include "oauth/sign_in/sign_in.h"
#include "oauth/sign_in/sign_in_lease.h"

namespace interlude::oauth {

/// Why a better token is needed.
struct TokenDemand {
  BearerChallenge challenge;
  std::string refused_token;
  /// The token is good, but not for this.
  bool lacks_scope = false;
  /// The request was refused before, and sent again on our word.
  bool is_repeat = false;
  /// Agents that wait.
  std::set<SafeText> callers;
};

/// Gets an account a better token by the cheapest means that can work: another window's, a refresh,
/// or the browser. It does this for one need at a time, and those who come meanwhile share the
/// result. The Account owns it.
class Recovery {
 public:
  /// `changed` tells that `is_asking` may have changed.
  Recovery(Context& context, Refresher& refresher, Callback<void()> changed);

  /// The user is being asked, here or by another process.
  bool is_asking() const { return plan_ && plan_->grant != Grant::client_credentials; }
  /// As Account::has_provider.
  bool has_provider() const { return has_provider_; }

  /// Dropping the handle leaves the work to finish.
  Handle recover(TokenDemand demand, Callback<void(Result<>)> done);
  /// As Account::ask_here.
  Handle ask_here();
  /// Ends a sign-in that another window has made needless.
  void notice_new_credentials();
  /// Ends whatever is under way, and forgets what was learnt.
  void abandon(const Error& why);

 private:
  /// The token that our last remedy gave.
  struct Remedy {
    enum class Kind { refresh, sign_in };

    Kind kind = Kind::refresh;
    std::string token;
    Duration at{};
    /// The server refused it at once, so the same again would only cost the user a tab.
    bool was_futile = false;
  };

  void join(const TokenDemand& demand);
  void discover_provider();
  void choose_remedy(const Result<Provider>& provider);
  void refresh_or_sign_in(const Result<Provider>& provider);
  void sign_in(const Result<Provider>& provider, SafeText remark = {});
  void await_lease();
  void on_waiting();
  void ask();
  void stop_asking();
  bool is_needless() const;
  bool holds_tokens_of(const Provider& provider) const;
  bool has_better_token() const;
  bool just_tried(Remedy::Kind kind) const;
  bool is_futile();
  void update_plan();
  bool gives_up_on_refresh();
  void succeed(Remedy::Kind kind);
  void finish(const Result<>& result);

  Context& context_;
  Refresher& refresher_;
  Callback<void()> changed_;
  std::optional<TokenDemand> demand_;
  Listeners<Result<>> waiters_;
  std::optional<Remedy> last_remedy_;
  bool has_provider_ = true;
  Client registered_;
  /// Of the sign-in that is asked for, or waits for the lease.
  std::optional<SignInPlan> plan_;
  unsigned reasons_to_ask_here_ = 0;
  /// The refused token for which a refresh has met an unclear refusal.
  std::string unrefreshed_token_;
  std::optional<SignInLease> lease_;
  std::unique_ptr<SignIn> sign_in_;
  Handle step_;
  Lifetime lifetime_;
};

}  // namespace interlude::oauth
