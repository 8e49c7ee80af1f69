#include "native/platform/file_access.h"

#include <aclapi.h>

#include "native/windows/win32.h"

namespace interlude::native {
namespace {

Local<void> security_of(const Path& path, SECURITY_INFORMATION part) {
  PSECURITY_DESCRIPTOR security = nullptr;
  GetNamedSecurityInfoW(windows_path(path).c_str(), SE_FILE_OBJECT, part, nullptr, nullptr, nullptr,
                        nullptr, &security);
  return Local<void>(security);
}

}  // namespace

bool is_own(const Path& path, const uv_stat_t& /*status*/) {
  const Local<void> security = security_of(path, OWNER_SECURITY_INFORMATION);
  PSID owner = nullptr;
  BOOL unused = FALSE;
  if (!security || !GetSecurityDescriptorOwner(security.get(), &owner, &unused)) return false;
  // What an elevated process makes belongs to the administrators, who can reach all of ours anyway.
  return IsWellKnownSid(owner, WinBuiltinAdministratorsSid) ||
         text_of_identifier(owner) == user_of(GetCurrentProcess());
}

Result<> keep_to_user(const Path& path, const uv_stat_t& /*status*/) {
  const DWORD failure =
      SetNamedSecurityInfoW(windows_path(path).data(), SE_FILE_OBJECT,
                            DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                            nullptr, nullptr, access_list_of(user_only_security().get()), nullptr);
  if (failure == ERROR_SUCCESS) return {};
  return system_failure("keep other users out of", path, uv_translate_sys_error(failure));
}

int create_file_like(const Path& path, const Path& model) {
  Local<void> security = security_of(model, DACL_SECURITY_INFORMATION);
  if (!security) security = user_only_security();
  SECURITY_ATTRIBUTES attributes{sizeof attributes, security.get(), FALSE};
  const std::wstring name = windows_path(path);
  return descriptor_of(own(CreateFileW(name.c_str(), GENERIC_WRITE, 0, &attributes, CREATE_NEW,
                                       FILE_ATTRIBUTE_NORMAL, nullptr)))
      .release();
}

int replace_file(const Path& from, const Path& to) {
  // It fails for as long as a reader or a virus scanner has either file open.
  for (DWORD delay = 1;; delay *= 2) {
    if (MoveFileExW(windows_path(from).c_str(), windows_path(to).c_str(),
                    MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH))
      return 0;
    const int status = last_error();
    if ((status != UV_EPERM && status != UV_EBUSY) || delay > 500) return status;
    Sleep(delay);
  }
}

int try_to_lock(const Descriptor& file) {
  OVERLAPPED start{};
  if (LockFileEx(handle_of(file.get()), LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY, 0, 1,
                 0, &start))
    return 0;
  return GetLastError() == ERROR_LOCK_VIOLATION ? UV_EAGAIN : last_error();
}

}  // namespace interlude::native
