#include "native/files/system_files.h"

#include <algorithm>
#include <array>
#include <climits>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include <dirent.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <uv.h>

#include "core/backoff.h"
#include "core/limits.h"
#include "core/path.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/files/file_watch.h"
#include "native/files/paths.h"
#include "native/posix/descriptor.h"

namespace interlude::native {
namespace {

constexpr size_t largest_file = 16 * limits::mebibyte;
constexpr mode_t private_file = 0600;
constexpr mode_t private_folder = 0700;

Error refusal(const char* verb, const Path& path, const SafeText& why) {
  return {Reason::unavailable, concat("cannot ", verb, " ", safe_text(path), ": ", why)};
}

Result<> make_folders(const Path& path) {
  if (access(path.c_str(), F_OK) == 0) return {};
  if (path.parent() != path) {
    if (Result<> made = make_folders(path.parent()); !made) return made;
  }
  if (mkdir(path.c_str(), private_folder) == 0 || errno == EEXIST) return {};
  return system_failure("make the folder", path);
}

Path behind_links(Path path) {
  for (int i = 0; i < most_links; ++i) {
    const auto target = link_target(path);
    if (!target) break;
    path = Path(*target);
  }
  return path;
}

bool write_durably(const Descriptor& file, std::string_view content) {
  while (!content.empty()) {
    const ssize_t count = ::write(file.get(), content.data(), content.size());
    if (count < 0 && errno != EINTR) return false;
    content.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return fsync(file.get()) == 0;
}

/// flock can only wait by blocking, so this tries again while another process holds the lock.
class FileLock {
 public:
  FileLock(Loop& loop, Path path, Callback<void(Result<>)> acquired)
      : loop_(loop), path_(std::move(path)), acquired_(std::move(acquired)) {
    next_try_ = loop_.after({}, [this] { attempt(); });
  }

 private:
  void attempt() {
    if (!file_) {
      if (const Result<> made = make_folders(path_.parent()); !made) return acquired_(made);
      file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, private_file));
      if (!file_) return acquired_(system_failure("lock", path_));
    }
    if (flock(file_.get(), LOCK_EX | LOCK_NB) == 0) return acquired_({});
    if (errno != EWOULDBLOCK) return acquired_(system_failure("lock", path_));
    next_try_ = loop_.after(delays_.next(), [this] { attempt(); });
  }

  Loop& loop_;
  Path path_;
  Callback<void(Result<>)> acquired_;
  Descriptor file_;
  Backoff delays_{Duration(5), Duration(200)};
  Handle next_try_;
};

}  // namespace

Result<std::optional<std::string>> SystemFiles::read(const Path& path) {
  // Without O_NONBLOCK, opening a FIFO would wait for a writer.
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
  if (!file && (errno == ENOENT || errno == ENOTDIR)) return std::nullopt;
  struct stat status{};
  if (!file || fstat(file.get(), &status) != 0) return system_failure("read", path);
  if (!S_ISREG(status.st_mode)) return refusal("read", path, "it is not a regular file");

  std::string content;
  std::array<char, 16 * limits::kibibyte> piece{};
  while (content.size() <= largest_file) {
    const ssize_t count = ::read(file.get(), piece.data(), piece.size());
    if (count == 0) return content;
    if (count < 0 && errno != EINTR) return system_failure("read", path);
    content.append(piece.data(), std::max<ssize_t>(count, 0));
  }
  return refusal("read", path, "it is over the limit of 16 MiB");
}

std::optional<FileStatus> SystemFiles::status(const Path& path) {
  uv_fs_t request;
  const int failure = uv_fs_stat(nullptr, &request, path.c_str(), nullptr);
  const uv_stat_t found = request.statbuf;
  uv_fs_req_cleanup(&request);
  if (failure != 0) return std::nullopt;
  const std::chrono::sys_seconds second{std::chrono::seconds(found.st_mtim.tv_sec)};
  return FileStatus{.size = found.st_size,
                    .modified = second + std::chrono::nanoseconds(found.st_mtim.tv_nsec),
                    .is_folder = (found.st_mode & S_IFMT) == S_IFDIR,
                    .is_own = found.st_uid == geteuid()};
}

Result<> SystemFiles::write(const Path& path, std::string_view content) {
  const Path target = behind_links(path);
  const Path folder = target.parent();
  if (const Result<> made = make_folders(folder); !made) {
    return refusal("write", path, made.error().message);
  }
  struct stat old{};
  const bool replaces = stat(target.c_str(), &old) == 0;
  if (replaces && !S_ISREG(old.st_mode)) return refusal("write", path, "it is not a regular file");

  const Path prefix = folder / concat(".", target.name(), ".draft-");
  remove_abandoned_drafts(prefix);
  const std::string draft = concat(prefix, getpid());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, private_file));
  if (!file) return system_failure("write", path);
  if (replaces) fchmod(file.get(), old.st_mode & 0777);
  if (!write_durably(file, content) || std::rename(draft.c_str(), target.c_str()) != 0) {
    const Error failure = system_failure("write", path);
    unlink(draft.c_str());
    return failure;
  }
  if (const Descriptor entries(open(folder.c_str(), O_RDONLY | O_CLOEXEC)); entries) {
    fsync(entries.get());
  }
  return {};
}

// A writer that was killed leaves its draft, which may hold secrets.
void SystemFiles::remove_abandoned_drafts(const Path& prefix) {
  const std::string_view start = prefix.name();
  for (const std::string& name : list(prefix.parent())) {
    if (!name.starts_with(start)) continue;
    const std::string number = name.substr(start.size());
    const auto writer = static_cast<pid_t>(parse_unsigned(number).value_or(0));
    if (writer == getpid() || (writer > 0 && kill(writer, 0) != 0 && errno == ESRCH)) {
      unlink(prefix.with_ending(number).c_str());
    }
  }
}

Result<> SystemFiles::rename(const Path& from, const Path& to) {
  if (std::rename(from.c_str(), to.c_str()) == 0) return {};
  return system_failure("rename", from);
}

Result<> SystemFiles::remove(const Path& path) {
  if (unlink(path.c_str()) == 0 || errno == ENOENT) return {};
  return system_failure("remove", path);
}

std::vector<std::string> SystemFiles::list(const Path& folder) {
  std::vector<std::string> names;
  const std::unique_ptr<DIR, int (*)(DIR*)> entries(opendir(folder.c_str()), closedir);
  if (!entries) return names;
  while (const dirent* entry = readdir(entries.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") names.emplace_back(name);
  }
  std::ranges::sort(names);
  return names;
}

Path SystemFiles::canonical(const Path& path) {
  std::array<char, PATH_MAX> resolved{};
  return realpath(path.c_str(), resolved.data()) != nullptr ? resolved.data() : path;
}

Result<> SystemFiles::make_private(const Path& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0 || (status.st_mode & 077) == 0) return {};
  if (chmod(path.c_str(), status.st_mode & 0700) == 0) return {};
  return system_failure("keep other users out of", path);
}

Result<> SystemFiles::make_private_folder(const Path& path) {
  if (Result<> made = make_folders(path); !made) return made;
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0) return system_failure("use", path);
  if (!S_ISDIR(status.st_mode)) return refusal("use", path, "it is not a folder; remove it");
  if (status.st_uid != geteuid()) return refusal("use", path, "it belongs to another user");
  if ((status.st_mode & 077) != 0 && chmod(path.c_str(), private_folder) != 0) {
    return system_failure("keep other users out of", path);
  }
  return {};
}

Handle SystemFiles::watch(const Path& path, Callback<void()> changed) {
  return watch_file(loop_, absolute(path), std::move(changed));
}

Handle SystemFiles::lock(const Path& path, Callback<void(Result<>)> acquired) {
  return Handle::owning(std::make_unique<FileLock>(loop_, path, std::move(acquired)));
}

}  // namespace interlude::native
