#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/ports/files.h"
#include "native/posix/cleanup_process.h"

namespace interlude::native {

/// A private, temporary folder of other names for our own binary. It goes with this object, or
/// with this process if that is killed.
class AliasFolder {
 public:
  static Result<std::shared_ptr<AliasFolder>> make(Files& files, CleanupProcess& cleanup,
                                                   std::span<const std::string> names);
  /// Whether the path is that of any Interlude's alias folder.
  static bool is_one(std::string_view path);

  AliasFolder(CleanupProcess& cleanup, std::string path);
  AliasFolder(const AliasFolder&) = delete;
  AliasFolder& operator=(const AliasFolder&) = delete;
  ~AliasFolder();

  const std::string& path() const { return path_; }

 private:
  CleanupProcess& cleanup_;
  std::string path_;
};

}  // namespace interlude::native
