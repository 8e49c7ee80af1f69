#include "native/files/system_files.h"

#include <algorithm>
#include <array>

#include "core/backoff.h"
#include "core/limits.h"
#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/files/file_watch.h"
#include "native/platform/file_access.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

constexpr size_t largest_file = 16 * limits::mebibyte;

Error refusal(const SafeText& verb, const Path& path, const SafeText& why) {
  return {Reason::unavailable, concat("cannot ", verb, " ", safe_text(path), ": ", why)};
}

bool is_kind(const FileCall& found, uint64_t kind) {
  return found && (found.statbuf.st_mode & S_IFMT) == kind;
}

Result<> make_folders(const Path& path) {
  if (FileCall(uv_fs_stat, path.c_str())) return {};
  if (path.parent() != path) {
    if (Result<> made = make_folders(path.parent()); !made) return made;
  }
  const FileCall made(uv_fs_mkdir, path.c_str(), 0700);
  if (made || made.status == UV_EEXIST) return {};
  return system_failure("make the folder", path, made.status);
}

Path behind_links(Path path) {
  for (int i = 0; i < most_links; ++i) {
    const auto target = link_target(path);
    if (!target) break;
    path = Path(*target);
  }
  return path;
}

int write_whole(const Descriptor& file, std::string_view content) {
  if (!file) return file.get();
  while (!content.empty()) {
    const uv_buf_t rest = uv_buf_init(const_cast<char*>(content.data()), content.size());
    const FileCall written(uv_fs_write, file.get(), &rest, 1, -1);
    if (!written) return written.status;
    content.remove_prefix(written.status);
  }
  return 0;
}

int write_durably(const Descriptor& file, std::string_view content) {
  const int status = write_whole(file, content);
  return status == 0 ? FileCall(uv_fs_fsync, file.get()).status : status;
}

/// A lock can only be waited for by blocking, so this tries again while another process holds it.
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
      file_ = open_file(path_, UV_FS_O_RDWR | UV_FS_O_CREAT);
    }
    const int status = file_ ? try_to_lock(file_) : file_.get();
    if (status == 0) return acquired_({});
    if (status != UV_EAGAIN) return acquired_(system_failure("lock", path_, status));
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
  const Descriptor file = open_file(path, UV_FS_O_RDONLY | UV_FS_O_NONBLOCK | UV_FS_O_NOCTTY);
  if (file.get() == UV_ENOENT || file.get() == UV_ENOTDIR) return std::nullopt;
  if (!file) return system_failure("read", path, file.get());
  if (!is_kind(FileCall(uv_fs_fstat, file.get()), S_IFREG)) {
    return refusal("read", path, "it is not a regular file");
  }
  std::string content;
  std::array<char, 16 * limits::kibibyte> piece{};
  while (content.size() <= largest_file) {
    const int count = read_from(file.get(), piece);
    if (count == 0) return content;
    if (count < 0) return system_failure("read", path, count);
    content.append(piece.data(), count);
  }
  return refusal("read", path, "it is over the limit of 16 MiB");
}

std::optional<FileStatus> SystemFiles::status(const Path& path) {
  const FileCall found(uv_fs_stat, path.c_str());
  if (!found) return std::nullopt;
  const std::chrono::sys_seconds second{std::chrono::seconds(found.statbuf.st_mtim.tv_sec)};
  return FileStatus{.size = found.statbuf.st_size,
                    .modified = second + std::chrono::nanoseconds(found.statbuf.st_mtim.tv_nsec),
                    .is_folder = is_kind(found, S_IFDIR),
                    .is_own = is_own(path, found.statbuf),
                    .is_read_only = (found.statbuf.st_mode & 0200) == 0,
                    .has_other_names = found.statbuf.st_nlink > 1};
}

Result<> SystemFiles::write(const Path& path, std::string_view content) {
  const Path target = behind_links(path);
  if (const Result<> made = make_folders(target.parent()); !made) {
    return refusal("write", path, made.error().message);
  }
  if (const FileCall old(uv_fs_stat, target.c_str()); old && !is_kind(old, S_IFREG)) {
    return refusal("write", path, "it is not a regular file");
  }
  const Path prefix = target.parent() / concat('.', target.name(), ".draft-");
  remove_abandoned_drafts(prefix);
  const Path draft = prefix.with_ending(concat(uv_os_getpid()));
  int status = write_durably(Descriptor(create_file_like(draft, target)), content);
  if (status == 0) status = replace_file(draft, target);
  if (status == 0) return {};
  (void)remove(draft);
  return system_failure("write", path, status);
}

Result<> SystemFiles::append(const Path& path, std::string_view content) {
  if (Result<> made = make_folders(path.parent()); !made) return made;
  const Descriptor file =
      open_file(path, UV_FS_O_WRONLY | UV_FS_O_CREAT | UV_FS_O_APPEND | UV_FS_O_NONBLOCK);
  const int status = write_whole(file, content);
  return status == 0 ? Result<>() : system_failure("write", path, status);
}

Result<> SystemFiles::copy_program(const Path& from, const Path& to) {
  if (Result<> made = make_folders(to.parent()); !made) return made;
  const Path prefix = to.parent() / concat(".", to.name(), ".draft-");
  remove_abandoned_drafts(prefix);
  const Path draft = prefix.with_ending(std::to_string(uv_os_getpid()));
  const FileCall copied(uv_fs_copyfile, from.c_str(), draft.c_str(), 0);
  const int status = copied ? replace_file(draft, to) : copied.status;
  if (status == 0) return {};
  (void)remove(draft);
  return system_failure("write", to, status);
}

// A writer that was killed leaves its draft, which may hold secrets.
void SystemFiles::remove_abandoned_drafts(const Path& prefix) {
  for (const std::string& name : list(prefix.parent())) {
    if (!name.starts_with(prefix.name())) continue;
    const int writer =
        static_cast<int>(parse_unsigned(name.substr(prefix.name().size())).value_or(0));
    if (writer == uv_os_getpid() || (writer > 0 && uv_kill(writer, 0) == UV_ESRCH)) {
      (void)remove(prefix.parent() / name);
    }
  }
}

Result<> SystemFiles::rename(const Path& from, const Path& to) {
  if (const int status = replace_file(from, to)) return system_failure("rename", from, status);
  return {};
}

Result<> SystemFiles::remove(const Path& path) {
  const FileCall removed(uv_fs_unlink, path.c_str());
  if (removed || removed.status == UV_ENOENT) return {};
  return system_failure("remove", path, removed.status);
}

std::vector<std::string> SystemFiles::list(const Path& folder) {
  std::vector<std::string> names;
  FileCall entries(uv_fs_scandir, folder.c_str(), 0);
  for (uv_dirent_t entry; uv_fs_scandir_next(&entries, &entry) == 0;)
    names.emplace_back(entry.name);
  std::ranges::sort(names);
  return names;
}

Path SystemFiles::canonical(const Path& path) {
  const FileCall real(uv_fs_realpath, path.c_str());
  return real ? Path(std::string_view(static_cast<const char*>(real.ptr))) : path;
}

Result<> SystemFiles::make_private(const Path& path) {
  const FileCall found(uv_fs_stat, path.c_str());
  return found ? keep_to_user(path, found.statbuf) : Result<>();
}

Result<> SystemFiles::make_private_folder(const Path& path) {
  if (Result<> made = make_folders(path); !made) return made;
  const FileCall found(uv_fs_lstat, path.c_str());
  if (!found) return system_failure("use", path, found.status);
  if (!is_kind(found, S_IFDIR)) return refusal("use", path, "it is not a folder; remove it");
  if (!is_own(path, found.statbuf)) return refusal("use", path, "it belongs to another user");
  return keep_to_user(path, found.statbuf);
}

Handle SystemFiles::watch(const Path& path, Callback<void()> changed) {
  return watch_file(loop_, current_directory() / path, std::move(changed));
}

Handle SystemFiles::lock(const Path& path, Callback<void(Result<>)> acquired) {
  return Handle::owning(std::make_unique<FileLock>(loop_, path, std::move(acquired)));
}

}  // namespace interlude::native
