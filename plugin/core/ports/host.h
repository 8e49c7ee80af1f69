#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "core/path.h"
#include "core/text/strings.h"

namespace interlude {

/// What we can ask of this process and this machine, and get at once.
class Host {
 public:
  virtual ~Host() = default;

  virtual std::optional<std::string> variable(const std::string& name) const = 0;
  virtual std::map<std::string, std::string> environment() const = 0;
  virtual Path home() const = 0;
  virtual Path working_directory() const = 0;
  /// The path of our own binary.
  virtual Path executable() const = 0;
  virtual unsigned user_id() const = 0;
  /// Fit for secrets.
  virtual std::string random_bytes(size_t count) = 0;

  /// "example.co.uk" for "a.example.co.uk", given a lower-case ASCII name. Nothing if the name is
  /// itself a public suffix, or this machine has no list of them.
  virtual std::optional<std::string> registrable_domain(const std::string& host) = 0;

  /// One line on stderr. Never blocks: a line that does not fit is dropped.
  virtual void log(const SafeText& line) = 0;

  /// Our folder for what the user writes.
  Path config_folder() const { return xdg_folder("XDG_CONFIG_HOME", ".config"); }
  /// Our folder for what we remember: approvals and sign-ins.
  Path state_folder() const { return xdg_folder("XDG_STATE_HOME", ".local/state"); }

  /// For sockets and the like, where the usual folder cannot hold them. It may be another user's.
  Path fallback_folder() const { return Path(concat("/tmp/interlude-", user_id())); }

 private:
  Path xdg_folder(const std::string& name, const char* below_home) const {
    const Path base(variable(name).value_or(""));
    return (base.is_absolute() ? base : home() / below_home) / "interlude";
  }
};

}  // namespace interlude
