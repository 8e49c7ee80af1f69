#include "native/files/file_watch.h"

#include <list>
#include <memory>

#include "core/path.h"
#include "core/text/strings.h"
#include "native/files/descriptor.h"
#include "native/loop/log.h"

namespace interlude::native {
namespace {

/// Saving a file is several steps, and only the last is worth reading.
constexpr Duration time_to_settle{30};

/// Watches folders, not the file, since editors save by putting a new file in its place.
class FileWatch {
 public:
  FileWatch(Loop& loop, Path path, Callback<void()> changed)
      : loop_(loop), path_(std::move(path)), changed_(std::move(changed)) {
    arm();
  }

 private:
  /// A folder, and the one entry in it that leads to the file.
  struct Lookout {
    void hear(const char* name, int /*events*/, int /*status*/) {
      // What happens to the folder itself comes under its own name.
      if (name == nullptr || name == entry || name == folder.name()) watch.stir();
    }

    FileWatch& watch;
    Path folder;
    std::string entry;
    UvHandle<uv_fs_event_t> handle;
  };

  void arm() {
    // The old ones go last, so that no event falls between.
    const std::list<Lookout> old = std::exchange(lookouts_, {});
    std::optional<Path> path = path_;
    for (int i = 0; path && i < most_links; ++i, path = link_target(*path)) look_out_for(*path);
  }

  void look_out_for(const Path& path) {
    const Path folder = path.parent();
    Lookout& lookout = lookouts_.emplace_back(Lookout{*this, folder, std::string(path.name()), {}});
    lookout.handle = {&lookout, uv_fs_event_init, loop_.raw()};
    const int status =
        uv_fs_event_start(lookout.handle.get(), Forward<&Lookout::hear>::call, folder.c_str(), 0);
    if (status == 0) return;
    lookouts_.pop_back();
    if ((status == UV_ENOENT || status == UV_ENOTDIR) && folder != path) {
      look_out_for(folder);
      // It may have been made before that watch began.
      if (FileCall(uv_fs_stat, folder.c_str())) stir();
    } else {
      log_line(concat("interlude: edits to ", path_, " need a restart, since ", folder,
                      " cannot be watched: ", uv_strerror(status)));
    }
  }

  void stir() {
    settling_ = loop_.after(time_to_settle, [this] {
      arm();
      // Even if the file is absent as before: it may have come, been read, and gone.
      changed_();
    });
  }

  Loop& loop_;
  Path path_;
  Callback<void()> changed_;
  std::list<Lookout> lookouts_;
  Handle settling_;
};

}  // namespace

Handle watch_file(Loop& loop, Path path, Callback<void()> changed) {
  return Handle::owning(std::make_unique<FileWatch>(loop, std::move(path), std::move(changed)));
}

}  // namespace interlude::native
