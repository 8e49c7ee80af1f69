#pragma once

#include "core/path.h"
#include "core/ports/host.h"

namespace interlude::native {

class SystemHost final : public Host {
 public:
  SystemHost();

  std::optional<std::string> variable(const std::string& name) const override;
  std::map<std::string, std::string> environment() const override;
  Path home() const override;
  Path working_directory() const override;
  Path executable() const override { return Path(executable_); }
  unsigned user_id() const override;
  std::string random_bytes(size_t count) override;
  std::optional<std::string> registrable_domain(const std::string& host) override;
  void log(const SafeText& line) override;

 private:
  /// Read at the start, since Linux changes the name once an upgrade has replaced the file.
  std::string executable_;
};

}  // namespace interlude::native
