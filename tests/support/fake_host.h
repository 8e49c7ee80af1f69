#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "core/path.h"
#include "core/ports/host.h"

namespace interlude::testing {

class FakeHost final : public Host {
 public:
  std::optional<std::string> variable(const std::string& name) const override {
    const auto found = variables.find(name);
    return found == variables.end() ? std::nullopt : std::optional(found->second);
  }
  std::map<std::string, std::string> environment() const override { return variables; }
  Path home() const override { return home_folder; }
  Path working_directory() const override { return directory; }
  std::vector<Path> policy_folders() const override { return {"/etc"}; }
  std::map<std::string, Path> folder_variables() const override {
    return {{"HOME", home_folder}, {"XDG_STATE_HOME", home_folder / ".local/state"}};
  }
  Path executable() const override { return "/opt/interlude/bin/interlude"; }
  int process_id() const override { return 4242; }
  const Conventions& conventions() const override { return *system; }
  Path folder(Folder which) const override {
    if (which == Folder::applications) return home() / ".config";
    if (which == Folder::temporary) return "/tmp/interlude-1000";
    return home() / (which == Folder::config ? ".config" : ".local/state") / "interlude";
  }

  /// The same in every run.
  std::string random_bytes(size_t count) override {
    std::string bytes(count, '\0');
    for (char& byte : bytes) {
      seed = seed * 6364136223846793005U + 1442695040888963407U;
      byte = static_cast<char>(seed >> 56);
    }
    return bytes;
  }

  /// Every top-level domain is a public suffix, as are those in `long_suffixes`.
  std::optional<std::string> registrable_domain(const std::string& host) override {
    if (!has_suffix_list) return std::nullopt;
    const std::string dotted = '.' + host;
    size_t suffix = dotted.rfind('.');
    for (const std::string& candidate : long_suffixes) {
      if (dotted.ends_with('.' + candidate)) suffix = host.size() - candidate.size();
    }
    if (suffix == 0) return std::nullopt;
    return dotted.substr(dotted.rfind('.', suffix - 1) + 1);
  }

  void log(const SafeText& line) override { logged.emplace_back(line); }

  std::map<std::string, std::string> variables;
  Path home_folder = "/home/user";
  Path directory = "/home/user/project";
  const Conventions* system = &posix_conventions();
  uint64_t seed = 1;
  bool has_suffix_list = true;
  std::vector<std::string> long_suffixes = {"co.uk", "github.io"};
  std::vector<std::string> logged;
};

}  // namespace interlude::testing
