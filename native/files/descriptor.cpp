#include "native/files/descriptor.h"

#include <array>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/platform/descriptors.h"

namespace interlude::native {

Result<Pipe> open_pipe(int reader_flags, int writer_flags) {
  std::array<uv_file, 2> ends{};
  const int status = uv_pipe(ends.data(), reader_flags, writer_flags);
  if (status != 0) return system_failure("open", "a pipe", status);
  return Pipe{Descriptor(ends[0]), Descriptor(ends[1])};
}

Descriptor open_file(const Path& path, int flags) {
  return Descriptor(FileCall(uv_fs_open, path.c_str(), flags, 0600).status);
}

int read_from(int descriptor, std::span<char> bytes) {
  const uv_buf_t buffer = uv_buf_init(bytes.data(), bytes.size());
  return FileCall(uv_fs_read, descriptor, &buffer, 1, -1).status;
}

std::optional<Path> link_target(const Path& path) {
  const FileCall link(uv_fs_readlink, path.c_str());
  if (!link) return std::nullopt;
  return path.parent() / static_cast<const char*>(link.ptr);
}

Error system_failure(const SafeText& verb, std::string_view object, int status) {
  return {Reason::unavailable,
          concat("cannot ", verb, " ", safe_text(object), ": ", describe_error(status))};
}

}  // namespace interlude::native
