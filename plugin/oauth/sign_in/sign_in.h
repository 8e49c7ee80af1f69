#pragma once

#include <memory>
#include <set>

#include "oauth/context.h"
#include "oauth/provider/token_endpoint.h"
#include "oauth/sign_in/authorization.h"

namespace interlude::oauth {

/// One sign-in in the browser, from registration to stored tokens. The redirect listener lives only
/// while the user is asked or waited for. Destroying it withdraws the prompt.
class SignIn {
 public:
  struct Plan {
    Provider provider;
    Scopes scopes;
    /// The user is signed in, and is asked for more access.
    bool is_step_up = false;
    std::set<SafeText> callers;
    /// A sentence for the prompt, on why the stored sign-in will not do. Optional.
    SafeText remark;
  };

  /// `registered` is this window's newest registration, which is stored only once it has led to
  /// tokens. `done` gets a whole sentence for a failure, and may destroy this.
  SignIn(Context& context, Client& registered, Plan plan, Callback<void(Result<>)> done);

  void join(const SafeText& caller);
  /// Whether to go on though another process now asks: the user is at our page, and that process
  /// does not need our port.
  bool should_outlast_lease() const;
  /// Takes the prompt down as completed, unless this sign-in is past it. True if it may be dropped.
  bool yield_to_another_window();

 private:
  Result<> begin();
  Result<> check_endpoints() const;
  Result<> listen(uint16_t port);
  void ask();
  SafeText prompt_message() const;
  PageResponse respond(const PageRequest& request);
  std::optional<Result<std::string>> take_redirect(std::string_view address);
  void redeem(const Result<std::string>& code);
  void on_refusal(const TokenRefusal& refusal);
  void on_prompt_ended(const interaction::Interaction& interaction);
  void doubt_registration(Callback<void()> then);
  void store_tokens();

  Context& context_;
  Client& registered_;
  Plan plan_;
  Callback<void(Result<>)> done_;
  Credentials credentials_;
  bool reuses_registration_ = false;
  bool redirected_ = false;
  AuthorizationRequest request_;
  Handle listener_;
  std::unique_ptr<interaction::OpenQuestion> open_question_;
  Handle step_;
};

}  // namespace interlude::oauth
