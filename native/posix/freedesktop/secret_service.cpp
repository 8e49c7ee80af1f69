#include <memory>

#include <libsecret/secret.h>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/platform/secret_store.h"
#include "native/platform/shared_library.h"
#include "native/posix/freedesktop/session_bus.h"

namespace interlude::native::secret_store {
namespace {

struct Libsecret {
  SharedLibrary library{"libsecret-1.so.0"};
  INTERLUDE_IMPORT(open_service, secret_service_open_sync);
  INTERLUDE_IMPORT(service_type, secret_service_get_type);
  INTERLUDE_IMPORT(build_attributes, secret_attributes_build);
  INTERLUDE_IMPORT(search, secret_service_search_sync);
  INTERLUDE_IMPORT(store, secret_service_store_sync);
  INTERLUDE_IMPORT(item_secret, secret_item_get_secret);
  INTERLUDE_IMPORT(delete_item, secret_item_delete_sync);
  INTERLUDE_IMPORT(new_value, secret_value_new);
  INTERLUDE_IMPORT(value_bytes, secret_value_get);
  INTERLUDE_IMPORT(release_value, secret_value_unref);
  INTERLUDE_IMPORT(release_object, g_object_unref);
  INTERLUDE_IMPORT(release_table, g_hash_table_unref);
  INTERLUDE_IMPORT(free_list, g_list_free_full);
  INTERLUDE_IMPORT(free_error, g_error_free);
};

const Libsecret& libsecret() {
  static const Libsecret loaded;
  return loaded;
}

const SecretSchema schema{.name = "interlude.SignIn",
                          .flags = SECRET_SCHEMA_NONE,
                          .attributes = {{"key", SECRET_SCHEMA_ATTRIBUTE_STRING}}};

using Service = std::unique_ptr<SecretService, void (*)(gpointer)>;
using Value = std::unique_ptr<SecretValue, void (*)(gpointer)>;
using Attributes = std::unique_ptr<GHashTable, void (*)(GHashTable*)>;
using Items = std::unique_ptr<GList, void (*)(GList*)>;

Error still_locked() {
  return {Reason::unavailable, "the keyring is locked; unlock it and try again"};
}

/// Frees `error`. A call fails without one when the user dismisses the keyring's prompt.
Error failure(const SafeText& what, GError* error) {
  if (error == nullptr) return still_locked();
  const std::unique_ptr<GError, void (*)(GError*)> owned(error, libsecret().free_error);
  return {Reason::unavailable, concat(what, " (", safe_text(error->message, 200), ")")};
}

/// A new connection each time, as the service may have been restarted since the last.
Result<Service> connect() {
  // Where there is no bus, GLib would try to start one.
  if (session_bus::address().empty()) {
    return Error{Reason::unavailable, "there is no D-Bus session, and so no keyring"};
  }
  if (!libsecret().library.complete()) {
    return Error{Reason::unavailable,
                 "libsecret is not installed; install it (libsecret-1-0) to use the keyring"};
  }
  GError* error = nullptr;
  SecretService* service = libsecret().open_service(libsecret().service_type(), nullptr,
                                                    SECRET_SERVICE_OPEN_SESSION, nullptr, &error);
  if (service == nullptr) return failure("no keyring is running", error);
  return Service(service, libsecret().release_object);
}

Attributes attributes_of(const std::string& key) {
  return {libsecret().build_attributes(&schema, "key", key.c_str(), nullptr),
          libsecret().release_table};
}

/// Unlike libsecret's lookup, a search can tell a locked item from none.
Result<Items> find(const Result<Service>& service, const std::string& key) {
  if (!service) return service.error();
  const int flags = SECRET_SEARCH_ALL | SECRET_SEARCH_UNLOCK | SECRET_SEARCH_LOAD_SECRETS;
  GError* error = nullptr;
  Items items(libsecret().search(service->get(), &schema, attributes_of(key).get(),
                                 static_cast<SecretSearchFlags>(flags), nullptr, &error),
              [](GList* list) { libsecret().free_list(list, libsecret().release_object); });
  if (error != nullptr) return failure("the keyring could not be read", error);
  return items;
}

}  // namespace

Result<> probe() {
  const Result<Service> service = connect();
  if (!service) return service.error();
  return {};
}

Result<std::optional<std::string>> load(const std::string& key) {
  const Result<Service> service = connect();
  const Result<Items> items = find(service, key);
  if (!items) return items.error();
  if (!*items) return std::nullopt;
  const Value value(libsecret().item_secret(static_cast<SecretItem*>((*items)->data)),
                    libsecret().release_value);
  if (!value) return still_locked();
  gsize size = 0;
  const char* bytes = libsecret().value_bytes(value.get(), &size);
  return std::string(bytes, size);
}

Result<> store(const std::string& key, const std::string& label, const std::string& secret) {
  const Result<Service> service = connect();
  if (!service) return service.error();
  const Value value(
      libsecret().new_value(secret.data(), static_cast<gssize>(secret.size()), "text/plain"),
      libsecret().release_value);
  GError* error = nullptr;
  if (libsecret().store(service->get(), &schema, attributes_of(key).get(),
                        SECRET_COLLECTION_DEFAULT, valid_utf8(label).c_str(), value.get(), nullptr,
                        &error) == FALSE) {
    return failure("the keyring could not be written", error);
  }
  return {};
}

Result<> erase(const std::string& key) {
  const Result<Service> service = connect();
  const Result<Items> items = find(service, key);
  if (!items) return items.error();
  for (const GList* item = items->get(); item != nullptr; item = item->next) {
    GError* error = nullptr;
    if (libsecret().delete_item(static_cast<SecretItem*>(item->data), nullptr, &error) == FALSE) {
      return failure("the keyring could not be written", error);
    }
  }
  return {};
}

}  // namespace interlude::native::secret_store
