#pragma once

#include "native/loop/log.h"
#include "native/platform/this_process.h"
#include "native/process/environment.h"

namespace interlude::native {

class SystemHost final : public Host {
 public:
  SystemHost();

  const Conventions& conventions() const override { return system_conventions(); }
  std::optional<std::string> variable(const std::string& name) const override {
    return own_variable(name.c_str());
  }
  std::map<std::string, std::string> environment() const override { return own_environment(); }
  Path home() const override { return home_folder(); }
  Path folder(Folder which) const override { return system_folder(which); }
  Path working_directory() const override { return current_directory(); }
  Path executable() const override { return executable_; }
  int process_id() const override;
  std::vector<Path> policy_folders() const override { return system_policy_folders(); }
  std::map<std::string, Path> folder_variables() const override {
    return system_folder_variables();
  }
  std::string random_bytes(size_t count) override;
  std::optional<std::string> registrable_domain(const std::string& host) override;
  void log(const SafeText& line) override { log_line(line); }

 private:
  /// Read at the start, since Linux changes the name once an upgrade has replaced the file.
  Path executable_;
};

}  // namespace interlude::native
