#pragma once

#include "core/ports/host.h"

namespace interlude::native {

class SystemHost final : public Host {
 public:
  SystemHost();

  std::optional<std::string> variable(const std::string& name) const override;
  std::map<std::string, std::string> environment() const override;
  std::string home() const override;
  std::string working_directory() const override;
  std::string executable() const override { return executable_; }
  unsigned user_id() const override;
  std::string random_bytes(size_t count) override;
  std::optional<std::string> registrable_domain(const std::string& host) override;
  void log(std::string_view line) override;

 private:
  /// Read at the start, since Linux changes the name once an upgrade has replaced the file.
  std::string executable_;
};

}  // namespace interlude::native
