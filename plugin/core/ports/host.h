#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/os_conventions.h"
#include "core/path.h"
#include "core/text/strings.h"

namespace interlude {

/// What we can ask of this process and this machine, and get at once.
class Host {
 public:
  enum class Folder {
    config,        ///< Ours, for what the user writes.
    state,         ///< Ours, for what we remember: approvals and sign-ins.
    sockets,       ///< Ours, and the same for processes that inherit little of the environment.
    temporary,     ///< Ours, with a short path, for when the others cannot be used.
    applications,  ///< Where desktop applications each have a folder of settings.
  };

  virtual ~Host() = default;

  virtual const Conventions& conventions() const = 0;
  virtual std::optional<std::string> variable(const std::string& name) const = 0;
  virtual std::map<std::string, std::string> environment() const = 0;
  virtual Path home() const = 0;
  virtual Path folder(Folder which) const = 0;
  virtual Path working_directory() const = 0;
  /// Where an administrator keeps the settings that bind every user of a program.
  virtual std::vector<Path> policy_folders() const = 0;
  /// The variables that move our folders, each with the value that leaves them where they usually
  /// are.
  virtual std::map<std::string, Path> folder_variables() const = 0;
  /// The path of our own binary.
  virtual Path executable() const = 0;
  virtual int process_id() const = 0;
  /// Fit for secrets.
  virtual std::string random_bytes(size_t count) = 0;

  /// "example.co.uk" for "a.example.co.uk", given a lower-case ASCII name. Nothing if the name is
  /// itself a public suffix, or this machine has no list of them.
  virtual std::optional<std::string> registrable_domain(const std::string& host) = 0;

  /// One line on stderr. Never blocks: a line that does not fit is dropped.
  virtual void log(const SafeText& line) = 0;

  Path config_folder() const { return folder(Folder::config); }
  Path state_folder() const { return folder(Folder::state); }
};

}  // namespace interlude
