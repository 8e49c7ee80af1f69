#include "native/platform/file_access.h"

#include <cerrno>
#include <cstdio>

#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace interlude::native {

bool is_own(const Path& /*path*/, const uv_stat_t& status) {
  return status.st_uid == geteuid();
}

Result<> keep_to_user(const Path& path, const uv_stat_t& status) {
  const mode_t own = S_ISDIR(status.st_mode) ? 0700 : status.st_mode & 0700;
  if ((status.st_mode & 077) == 0 || chmod(path.c_str(), own) == 0) return {};
  return system_failure("keep other users out of", path, -errno);
}

int create_file_like(const Path& path, const Path& model) {
  Descriptor file = open_file(path, O_WRONLY | O_CREAT | O_EXCL);
  struct stat old{};
  if (file && stat(model.c_str(), &old) == 0) fchmod(file.get(), old.st_mode & 0777);
  return file.release();
}

int replace_file(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) != 0) return -errno;
  if (const Descriptor entries = open_file(to.parent(), O_RDONLY)) fsync(entries.get());
  return 0;
}

int try_to_lock(const Descriptor& file) {
  return flock(file.get(), LOCK_EX | LOCK_NB) == 0 ? 0 : -errno;
}

}  // namespace interlude::native
