#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/json/json_text.h"
#include "core/ports.h"

namespace interlude::secrets {

/// Where one secret lies between runs. Its file either names an item in the keyring or holds the
/// secret itself. So a secret that has no file costs one failed read, and other processes have
/// something to watch.
///
/// No callback runs from within a call made here, and it must outlive the handles that it gives.
class SecretFile {
 public:
  struct Options {
    /// Ends in ".json". Its name is unique among all secrets, as the keyring's item is named by it.
    Path path;
    /// An object that says whose secret it is, and stands in the file as it is.
    json::OwnedText heading;
    /// The member of the file that holds the secret where no keyring does.
    const char* member = "";
    /// Such as `sign-in to "mail"`.
    SafeText subject;
    /// How to do without a keyring that stays locked, as a clause.
    SafeText remedy;
    /// Tells a secret from what is damaged, or from a newer Interlude.
    bool (*is_valid)(json::Text secret) = nullptr;
  };

  /// What a file says. With neither member, there is no file.
  struct Contents {
    std::string keyring_item;
    json::OwnedText secret;
  };

  /// In the names of the files that were set aside.
  static constexpr const char* set_aside_mark = ".set-aside-";

  SecretFile(Ports ports, Options options) : ports_(ports), options_(std::move(options)) {}

  /// Nothing for a file that is damaged, or of another version.
  static std::optional<Contents> parse(std::string_view text, const Options& options);

  const Path& path() const { return options_.path; }
  /// False when there is surely nothing to load.
  bool exists() const;
  /// Empty if there is none, or the keyring is out of reach. What is damaged is set aside.
  Handle load(Callback<void(Result<json::OwnedText>)> done);
  /// An empty secret removes it.
  Handle save(json::OwnedText secret, Callback<void(Result<>)> done);

  /// Something was set aside since the last save.
  bool was_damaged() const { return was_damaged_; }

 private:
  struct Operation;

  Result<Contents> read_file();
  Result<> write_file(const char* member, json::Text value);
  Result<> set_aside();

  Ports ports_;
  Options options_;
  /// Kept across saves that fail, so that they do not litter the keyring.
  std::string new_item_;
  bool was_damaged_ = false;
};

}  // namespace interlude::secrets
