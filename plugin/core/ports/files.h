#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/handle.h"
#include "core/path.h"
#include "core/result.h"

namespace interlude {

struct FileStatus {
  uint64_t size = 0;
  std::chrono::sys_time<std::chrono::nanoseconds> modified;
  bool is_folder = false;
  /// It belongs to the user whom we run as.
  bool is_own = true;
  bool is_read_only = false;
  /// It has hard links, which `write` would part it from.
  bool has_other_names = false;

  bool operator==(const FileStatus&) const = default;
};

/// Small local files. Every error names the path.
class Files {
 public:
  virtual ~Files() = default;

  /// Nothing if there is no such file. Refuses what is no regular file, or is over 16 MiB.
  virtual Result<std::optional<std::string>> read(const Path& path) = 0;
  /// Follows symbolic links. Nothing if there is no such file or folder, or it is out of reach.
  virtual std::optional<FileStatus> status(const Path& path) = 0;
  /// All or nothing, even across a kill or a full disk. Writes through a symbolic link. A new file
  /// and the folders made for it are the user's alone.
  virtual Result<> write(const Path& path, std::string_view content) = 0;
  /// Adds to the end in one piece, even while other processes do, and does not wait for the disk.
  /// A new file and the folders made for it are the user's alone.
  virtual Result<> append(const Path& path, std::string_view content) = 0;
  /// As `write`, for a program.
  virtual Result<> copy_program(const Path& from, const Path& to) = 0;
  virtual Result<> rename(const Path& from, const Path& to) = 0;
  virtual Result<> remove(const Path& path) = 0;
  /// Names only; none if the folder cannot be read.
  virtual std::vector<std::string> list(const Path& folder) = 0;
  /// Absolute and free of symbolic links; as given if it does not exist.
  virtual Path canonical(const Path& path) = 0;
  /// Takes away other users' access to the file, if there is one.
  virtual Result<> make_private(const Path& path) = 0;
  /// Makes the folder if need be, and fails unless it is then the user's alone.
  virtual Result<> make_private_folder(const Path& path) = 0;

  /// Tells when the file is written, replaced, made or removed, even if its folder comes later.
  /// It does not poll.
  virtual Handle watch(const Path& path, Callback<void()> changed) = 0;
  /// Waits for a lock that other processes respect. It is held until the handle is dropped or the
  /// process dies.
  virtual Handle lock(const Path& path, Callback<void(Result<>)> acquired) = 0;
};

}  // namespace interlude
