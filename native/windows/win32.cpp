#include "native/windows/win32.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include <io.h>
#include <sddl.h>

namespace interlude::native {

std::wstring to_utf16(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(MultiByteToWideChar(CP_UTF8, 0, text.data(), text.size(), wide.data(), wide.size()));
  return wide;
}

std::string to_utf8(std::wstring_view text) {
  std::string bytes(3 * text.size(), '\0');
  bytes.resize(WideCharToMultiByte(CP_UTF8, 0, text.data(), text.size(), bytes.data(), bytes.size(),
                                   nullptr, nullptr));
  return bytes;
}

std::wstring windows_path(const Path& path) {
  std::wstring wide = to_utf16(path);
  std::ranges::replace(wide, L'/', L'\\');
  return wide;
}

int last_error() {
  return uv_translate_sys_error(static_cast<int>(GetLastError()));
}

Owned own(HANDLE handle) {
  return Owned(handle == INVALID_HANDLE_VALUE ? nullptr : handle);
}

HANDLE handle_of(int descriptor) {
  return uv_get_osfhandle(descriptor);
}

Descriptor descriptor_of(Owned handle) {
  return Descriptor(handle ? uv_open_osfhandle(handle.release()) : last_error());
}

std::wstring user_of(HANDLE process) {
  HANDLE opened = nullptr;
  if (!OpenProcessToken(process, TOKEN_QUERY, &opened)) return {};
  const Owned token(opened);
  struct {
    TOKEN_USER user;
    std::array<char, SECURITY_MAX_SID_SIZE> identifier;
  } found{};
  DWORD size = 0;
  if (!GetTokenInformation(opened, TokenUser, &found, sizeof found, &size)) return {};
  return text_of_identifier(found.user.User.Sid);
}

std::wstring text_of_identifier(PSID identifier) {
  wchar_t* text = nullptr;
  return ConvertSidToStringSidW(identifier, &text) ? Local<wchar_t>(text).get() : L"";
}

Local<void> user_only_security() {
  // "P" shuts out what a parent folder would hand down, and "OICI" hands this down in its place.
  static const std::wstring rules =
      L"D:P(A;OICI;FA;;;" + user_of(GetCurrentProcess()) + L")(A;OICI;FA;;;SY)";
  PSECURITY_DESCRIPTOR security = nullptr;
  if (!ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1,
                                                            &security, nullptr)) {
    throw std::runtime_error("Windows does not say which user we are");
  }
  return Local<void>(security);
}

PACL access_list_of(void* security) {
  PACL list = nullptr;
  BOOL unused = FALSE;
  GetSecurityDescriptorDacl(security, &unused, &list, &unused);
  return list;
}

}  // namespace interlude::native
