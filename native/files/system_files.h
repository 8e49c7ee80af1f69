#pragma once

#include "core/ports/files.h"
#include "native/loop/loop.h"

namespace interlude::native {

class SystemFiles final : public Files {
 public:
  explicit SystemFiles(Loop& loop) : loop_(loop) {}

  Result<std::optional<std::string>> read(const std::string& path) override;
  std::optional<FileStatus> status(const std::string& path) override;
  Result<> write(const std::string& path, std::string_view content) override;
  Result<> rename(const std::string& from, const std::string& to) override;
  Result<> remove(const std::string& path) override;
  std::vector<std::string> list(const std::string& folder) override;
  std::string canonical(const std::string& path) override;
  Result<> make_private(const std::string& path) override;
  Result<> make_private_folder(const std::string& path) override;
  Handle watch(const std::string& path, Callback<void()> changed) override;
  Handle lock(const std::string& path, Callback<void(Result<>)> acquired) override;

 private:
  void remove_abandoned_drafts(const std::string& prefix);

  Loop& loop_;
};

}  // namespace interlude::native
