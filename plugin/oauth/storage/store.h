#pragma once

#include <optional>
#include <string>

#include "core/json/json_text.h"
#include "core/path.h"
#include "oauth/account.h"
#include "oauth/storage/credentials.h"
#include "secrets/secret_file.h"

namespace interlude::oauth {

/// Where one account's credentials lie between runs, and the marks and locks beside them. The
/// CredentialCache owns it.
///
/// No callback runs from within a call made here.
class Store {
 public:
  Store(Ports ports, const Account::Options& options);

  /// False when there is surely nothing to load.
  bool exists() const { return file_.exists(); }
  /// What is damaged is set aside, and counts as nothing.
  Handle load(Callback<void(Result<Credentials>)> done);
  /// Empty credentials remove the account.
  Handle save(const Credentials& credentials, Callback<void(Result<>)> done);

  Handle lock(Callback<void(Result<>)> acquired) const;
  Handle watch(Callback<void()> changed) const;

  /// Where SignInLease keeps its record.
  Path lease_path() const { return sibling(".asking"); }

  /// Before the stored refresh token is sent, with the lock held. Fails if it is spent, or if the
  /// folder would not take a mark that says so.
  Result<> begin_refresh(const std::string& token);
  /// Marks that token as spent, for when its successor could not be saved. It takes no disk space.
  Result<> mark_spent(const std::string& token);
  /// Removes all marks but that of the token which is now stored.
  void clear_marks(const std::string& token);

  /// Something was set aside since the last save.
  bool was_damaged() const { return file_.was_damaged(); }

 private:
  Path sibling(std::string_view ending) const;
  bool is_spent(const std::string& token) const;

  Ports ports_;
  std::string key_;
  secrets::SecretFile file_;
};

}  // namespace interlude::oauth
