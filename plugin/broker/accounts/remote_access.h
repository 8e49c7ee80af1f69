#pragma once

#include <memory>
#include <optional>
#include <string>

#include "broker/accounts/retired_accounts.h"
#include "broker/server/profile.h"
#include "mcp/transport/transport.h"

namespace interlude::broker {

/// Where mcp/ and oauth/ meet: one remote server's guarded HTTP, and its sign-in.
class RemoteAccess final : public mcp::Remote {
 public:
  RemoteAccess(const Profile& profile, const HttpAddress& address, link::Url url);
  ~RemoteAccess() override { retire(); }

  const HttpAddress& address() const { return address_; }
  /// Null if the entry brings its own Authorization header, or switches OAuth off.
  oauth::Account* account() { return guarded_->account ? &*guarded_->account : nullptr; }
  void apply_settings() { guarded_->http.set_context(profile_.links()); }
  void forget_cookies() { guarded_->http.forget_cookies(); }
  /// Leaves a refresh that is under way to finish without this.
  void retire() { retired_->add(guarded_); }

  Http& http() override { return guarded_->http; }
  std::optional<std::string> token() override { return account() ? account()->token() : ""; }
  Handle await_token(Callback<void(std::string)> done) override {
    return account()->await_token(std::move(done));
  }

  static bool has_stored_sign_in(const Services& services, const config::Entry& entry);

 private:
  const Profile& profile_;
  HttpAddress address_;
  std::shared_ptr<GuardedAccount> guarded_;
  std::shared_ptr<RetiredAccounts> retired_;
};

}  // namespace interlude::broker
