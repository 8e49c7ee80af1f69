#pragma once

#include <uv.h>

#include "core/handle.h"
#include "core/text/safe_text.h"

namespace interlude::native {

/// The system's words for one of libuv's error codes.
SafeText describe_error(int status);

/// How many descriptors this process may have open.
size_t descriptor_limit();

/// One that no child inherits.
uv_os_sock_t open_stream_socket(int family);
bool has_input(uv_os_sock_t socket);

/// Where the system allows it, these make large messages faster.
Handle widen_pipe(uv_os_fd_t pipe);
void use_huge_pages(void* start, size_t size);

}  // namespace interlude::native
