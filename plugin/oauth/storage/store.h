#pragma once

#include <optional>
#include <string>

#include "core/json/json_text.h"
#include "core/path.h"
#include "oauth/account.h"
#include "oauth/storage/credentials.h"

namespace interlude::oauth {

/// What an account's file says. With neither member, there is no file.
struct StoreFile {
  std::string keyring_item;
  std::optional<Credentials> credentials;
};

/// Where one account's credentials lie between runs. Each account has a file, which either names
/// an item in the keyring or holds the credentials itself. So an account that has no file costs one
/// failed read, and other windows have something to watch. The CredentialCache owns it.
///
/// No callback runs from within a call made here.
class Store {
 public:
  Store(Ports ports, const Account::Options& options);

  /// False when there is surely nothing to load.
  bool exists() const;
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
  bool was_damaged() const { return was_damaged_; }

 private:
  class Operation;

  Path sibling(std::string_view ending) const;
  bool is_spent(const std::string& token) const;
  Result<StoreFile> read_file();
  Result<> write_file(const char* member, json::Text value);
  Result<> set_aside();

  Ports ports_;
  std::string server_;
  std::string key_;
  Path path_;
  /// Kept across saves that fail, so that they do not litter the keyring.
  std::string new_item_;
  bool was_damaged_ = false;
};

}  // namespace interlude::oauth
