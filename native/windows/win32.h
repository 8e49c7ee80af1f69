#pragma once

#include <memory>
#include <string>
#include <string_view>

// libuv includes windows.h after the headers that must come before it.
#include <uv.h>

#include "core/path.h"
#include "native/files/descriptor.h"

/// What the files of this folder share.
namespace interlude::native {

std::wstring to_utf16(std::string_view text);
std::string to_utf8(std::wstring_view text);
/// With backslashes.
std::wstring windows_path(const Path& path);

/// The last failure of a Windows function on this thread, as one of libuv's codes.
int last_error();

struct HandleCloser {
  void operator()(HANDLE handle) const { CloseHandle(handle); }
};
using Owned = std::unique_ptr<void, HandleCloser>;
/// Empty for either of the values by which Windows says that there is none.
Owned own(HANDLE handle);

struct LocalFreer {
  void operator()(void* memory) const { LocalFree(memory); }
};
/// What Windows allocated for us with LocalAlloc.
template <typename T>
using Local = std::unique_ptr<T, LocalFreer>;

HANDLE handle_of(int descriptor);
/// Takes the handle over.
Descriptor descriptor_of(Owned handle);

/// The identifier of the user whom a process runs as, as in "S-1-5-21-..."; empty if unknown.
std::wstring user_of(HANDLE process);
std::wstring text_of_identifier(PSID identifier);
/// Gives full access to our user and to the system, and none to anybody else.
Local<void> user_only_security();
PACL access_list_of(void* security);

}  // namespace interlude::native
