#include <span>

#include "core/text/encoding.h"
#include "core/text/strings.h"
#include "native/desktop/system_host.h"
#include "native/platform/secret_store.h"
#include "native/windows/win32.h"

// It needs windows.h first.
#include <wincred.h>

namespace interlude::native::secret_store {
namespace {

// A credential holds 2,560 bytes, and a token can be longer. So a secret is kept in parts, and an
// index, "VERSION EDITION COUNT", that is written last: a store that fails leaves the old one
// whole.
constexpr size_t part_bytes = 2560;
constexpr const char* index_version = "1";

/// Names ignore case, and keys do not.
std::string name_of_key(const std::string& key) {
  return concat("interlude/", hex(sha256(key).substr(0, 16)));
}

Error failure(const SafeText& what) {
  return {Reason::unavailable,
          concat("Credential Manager could not be ", what, " (error ", GetLastError(), ')')};
}

Result<std::optional<std::string>> read(const std::string& name) {
  CREDENTIALW* found = nullptr;
  if (!CredReadW(to_utf16(name).c_str(), CRED_TYPE_GENERIC, 0, &found)) {
    if (GetLastError() == ERROR_NOT_FOUND) return std::nullopt;
    return failure("read");
  }
  const Handle cleanup([found] { CredFree(found); });
  return std::string(found->CredentialBlob, found->CredentialBlob + found->CredentialBlobSize);
}

Result<> write(const std::string& name, const std::string& label, std::string bytes) {
  std::wstring target = to_utf16(name);
  std::wstring shown = to_utf16(label).substr(0, CRED_MAX_STRING_LENGTH - 1);
  CREDENTIALW credential{.Type = CRED_TYPE_GENERIC,
                         .TargetName = target.data(),
                         .CredentialBlobSize = static_cast<DWORD>(bytes.size()),
                         .CredentialBlob = reinterpret_cast<BYTE*>(bytes.data()),
                         .Persist = CRED_PERSIST_LOCAL_MACHINE,
                         .UserName = shown.data()};
  return CredWriteW(&credential, 0) ? Result<>() : failure("written");
}

/// All whose names start with `start`, except those that start with `spared`.
Result<> remove_all(const std::string& start, const std::string& spared = {}) {
  DWORD count = 0;
  CREDENTIALW** found = nullptr;
  if (!CredEnumerateW(to_utf16(start + '*').c_str(), 0, &count, &found)) {
    return GetLastError() == ERROR_NOT_FOUND ? Result<>() : failure("read");
  }
  const Handle cleanup([found] { CredFree(found); });
  for (const CREDENTIALW* credential : std::span(found, count)) {
    if (!spared.empty() && to_utf8(credential->TargetName).starts_with(spared)) continue;
    if (!CredDeleteW(credential->TargetName, CRED_TYPE_GENERIC, 0)) return failure("written");
  }
  return {};
}

}  // namespace

Result<> probe() {
  // It fails in a session that has no credentials, as over SSH with a key.
  const auto nothing = read("interlude/probe");
  return nothing ? Result<>() : nothing.error();
}

Result<std::optional<std::string>> load(const std::string& key) {
  const std::string name = name_of_key(key);
  // A part is missing if another process has replaced the secret meanwhile.
  for (int tries = 0; tries < 3; ++tries) {
    const auto index = read(name);
    if (!index || !*index) return index;
    const std::vector<std::string_view> words = split(**index, ' ');
    if (words.size() != 3 || words[0] != index_version) break;

    std::string secret;
    uint64_t number = 0;
    for (; number < parse_unsigned(words[2]); ++number) {
      const auto part = read(concat(name, '/', words[1], '/', number));
      if (!part) return part;
      if (!*part) break;
      secret += **part;
    }
    if (number == parse_unsigned(words[2])) return secret;
  }
  return Error{Reason::unavailable,
               "a secret in Credential Manager is incomplete; sign out, and in again"};
}

Result<> store(const std::string& key, const std::string& label, const std::string& secret) {
  const std::string name = name_of_key(key);
  const std::string edition = hex(SystemHost().random_bytes(4));
  const std::string parts = concat(name, '/', edition, '/');
  Result<> written;
  size_t count = 0;
  for (; written && count * part_bytes < secret.size(); ++count) {
    written = write(concat(parts, count), label, secret.substr(count * part_bytes, part_bytes));
  }
  if (written) written = write(name, label, concat(index_version, ' ', edition, ' ', count));
  (void)(written ? remove_all(concat(name, '/'), parts) : remove_all(parts));
  return written;
}

Result<> erase(const std::string& key) {
  return remove_all(name_of_key(key));
}

}  // namespace interlude::native::secret_store
