#pragma once

#include <memory>

#include "oauth/context.h"
#include "oauth/sign_in/device_grant.h"
#include "oauth/sign_in/plan.h"

namespace interlude::oauth {

/// One sign-in by any grant, from registration to stored tokens. The redirect listener lives only
/// while the user is asked or waited for. Destroying it withdraws the prompt.
class SignIn {
 public:
  /// `registered` is this window's newest registration, which is stored only once it has led to
  /// tokens. `done` gets a whole sentence for a failure, and may destroy this.
  SignIn(Context& context, Client& registered, SignInPlan plan, Callback<void(Result<>)> done);

  void join(const SafeText& caller);
  /// Whether to go on though another process now asks: the user is at our page, and that process
  /// does not need our port.
  bool should_outlast_lease() const;
  /// Takes the prompt down as completed, unless this sign-in is past it. True if it may be dropped.
  bool yield_to_another_window();

 private:
  void begin();
  Result<> find_client();
  Result<> use_configured_client(Client client);
  Result<> check_endpoints() const;
  Result<> listen(uint16_t port);

  void start_grant();
  void start_device_grant();
  void ask(const std::string& link, const SafeText& user_code);
  SafeText prompt_message() const;
  void close_prompt(bool has_succeeded);
  void on_prompt_ended(const interaction::Interaction& interaction);

  PageResponse respond(const PageRequest& request);
  std::optional<Redirect> take_redirect(std::string_view address);
  void redeem(const Redirect& redirect);
  void on_tokens(TokenOutcome outcome);
  void on_refusal(const TokenRefusal& refusal);
  void record_failure(bool doubts_client, Callback<void()> then);

  Context& context_;
  Client& registered_;
  SignInPlan plan_;
  Callback<void(Result<>)> done_;
  Credentials credentials_;
  bool reuses_registration_ = false;
  /// The user's part is over.
  bool is_past_prompt_ = false;
  AuthorizationRequest request_;
  uint16_t port_ = 0;
  Handle listener_;
  std::optional<DeviceGrant> device_grant_;
  std::unique_ptr<interaction::OpenQuestion> open_question_;
  Handle step_;
};

}  // namespace interlude::oauth
