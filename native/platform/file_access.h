#pragma once

#include <uv.h>

#include "core/path.h"
#include "native/files/descriptor.h"

namespace interlude::native {

bool is_own(const Path& path, const uv_stat_t& status);
/// Takes away other users' access to a file or folder.
Result<> keep_to_user(const Path& path, const uv_stat_t& status);

/// A new file that others may use as they may `model`, or not at all if there is none. This and
/// those below fail with one of libuv's codes.
int create_file_like(const Path& path, const Path& model);
/// In one step, which survives a power cut.
int replace_file(const Path& from, const Path& to);
/// UV_EAGAIN while another holds the lock. Closing the file releases it.
int try_to_lock(const Descriptor& file);

}  // namespace interlude::native
