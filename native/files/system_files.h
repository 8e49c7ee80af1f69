#pragma once

#include "core/path.h"
#include "core/ports/files.h"
#include "native/loop/loop.h"

namespace interlude::native {

class SystemFiles final : public Files {
 public:
  explicit SystemFiles(Loop& loop) : loop_(loop) {}

  Result<std::optional<std::string>> read(const Path& path) override;
  std::optional<FileStatus> status(const Path& path) override;
  Result<> write(const Path& path, std::string_view content) override;
  Result<> append(const Path& path, std::string_view content) override;
  Result<> copy_program(const Path& from, const Path& to) override;
  Result<> rename(const Path& from, const Path& to) override;
  Result<> remove(const Path& path) override;
  std::vector<std::string> list(const Path& folder) override;
  Path canonical(const Path& path) override;
  Result<> make_private(const Path& path) override;
  Result<> make_private_folder(const Path& path) override;
  Handle watch(const Path& path, Callback<void()> changed) override;
  Handle lock(const Path& path, Callback<void(Result<>)> acquired) override;

 private:
  void remove_abandoned_drafts(const Path& prefix);

  Loop& loop_;
};

}  // namespace interlude::native
