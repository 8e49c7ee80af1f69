#include <memory>

#include <Security/Security.h>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/platform/secret_store.h"

namespace interlude::native::secret_store {
namespace {

struct Releaser {
  void operator()(CFTypeRef object) const { CFRelease(object); }
};
using Object = std::unique_ptr<const void, Releaser>;
using Dictionary = std::unique_ptr<std::remove_pointer_t<CFMutableDictionaryRef>, Releaser>;

Object string_of(const std::string& text) {
  return Object(
      CFStringCreateWithCString(nullptr, valid_utf8(text).c_str(), kCFStringEncodingUTF8));
}

Dictionary new_dictionary() {
  return Dictionary(CFDictionaryCreateMutable(nullptr, 0, &kCFTypeDictionaryKeyCallBacks,
                                              &kCFTypeDictionaryValueCallBacks));
}

Dictionary item_named(const std::string& key) {
  Dictionary item = new_dictionary();
  CFDictionarySetValue(item.get(), kSecClass, kSecClassGenericPassword);
  CFDictionarySetValue(item.get(), kSecAttrService, string_of("interlude").get());
  CFDictionarySetValue(item.get(), kSecAttrAccount, string_of(key).get());
  return item;
}

Error failure(const SafeText& what, OSStatus status) {
  return {Reason::unavailable, concat("the Keychain could not be ", what, " (error ", status,
                                      "); unlock it, and allow Interlude")};
}

}  // namespace

Result<> probe() {
  const auto nothing = load("probe");
  return nothing ? Result<>() : nothing.error();
}

Result<std::optional<std::string>> load(const std::string& key) {
  const Dictionary query = item_named(key);
  CFDictionarySetValue(query.get(), kSecReturnData, kCFBooleanTrue);
  CFTypeRef found = nullptr;
  const OSStatus status = SecItemCopyMatching(query.get(), &found);
  if (status == errSecItemNotFound) return std::nullopt;
  if (status != errSecSuccess) return failure("read", status);
  const Object owned(found);
  const auto* data = static_cast<CFDataRef>(found);
  return std::string(CFDataGetBytePtr(data), CFDataGetBytePtr(data) + CFDataGetLength(data));
}

Result<> store(const std::string& key, const std::string& label, const std::string& secret) {
  const Object data(CFDataCreate(nullptr, reinterpret_cast<const UInt8*>(secret.data()),
                                 static_cast<CFIndex>(secret.size())));
  const auto with_content = [&](Dictionary item) {
    CFDictionarySetValue(item.get(), kSecValueData, data.get());
    CFDictionarySetValue(item.get(), kSecAttrLabel, string_of(label).get());
    return item;
  };
  OSStatus status = SecItemUpdate(item_named(key).get(), with_content(new_dictionary()).get());
  if (status == errSecItemNotFound)
    status = SecItemAdd(with_content(item_named(key)).get(), nullptr);
  return status == errSecSuccess ? Result<>() : failure("written", status);
}

Result<> erase(const std::string& key) {
  const OSStatus status = SecItemDelete(item_named(key).get());
  return status == errSecSuccess || status == errSecItemNotFound ? Result<>()
                                                                 : failure("written", status);
}

}  // namespace interlude::native::secret_store
