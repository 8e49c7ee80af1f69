#include <algorithm>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include <gio/gio.h>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/platform/notifications.h"
#include "native/platform/shared_library.h"
#include "native/posix/freedesktop/session_bus.h"

namespace interlude::native::notifications {
namespace {

struct Gio {
  SharedLibrary library{"libgio-2.0.so.0"};
  INTERLUDE_IMPORT(connect, g_dbus_connection_new_for_address_sync);
  INTERLUDE_IMPORT(close, g_dbus_connection_close_sync);
  INTERLUDE_IMPORT(is_closed, g_dbus_connection_is_closed);
  INTERLUDE_IMPORT(call, g_dbus_connection_call_sync);
  INTERLUDE_IMPORT(subscribe, g_dbus_connection_signal_subscribe);
  INTERLUDE_IMPORT(unsubscribe, g_dbus_connection_signal_unsubscribe);
  INTERLUDE_IMPORT(new_context, g_main_context_new);
  INTERLUDE_IMPORT(enter_context, g_main_context_push_thread_default);
  INTERLUDE_IMPORT(leave_context, g_main_context_pop_thread_default);
  INTERLUDE_IMPORT(turn_context, g_main_context_iteration);
  INTERLUDE_IMPORT(wake_context, g_main_context_wakeup);
  INTERLUDE_IMPORT(release_context, g_main_context_unref);
  INTERLUDE_IMPORT(pack, g_variant_new);
  INTERLUDE_IMPORT(unpack, g_variant_get);
  INTERLUDE_IMPORT(type_of, g_variant_get_type_string);
  INTERLUDE_IMPORT(release_variant, g_variant_unref);
  INTERLUDE_IMPORT(release_object, g_object_unref);
  INTERLUDE_IMPORT(free, g_free);
  INTERLUDE_IMPORT(free_error, g_error_free);
};

const Gio& gio() {
  static const Gio loaded;
  return loaded;
}

constexpr const char* service = "org.freedesktop.Notifications";
constexpr const char* service_path = "/org/freedesktop/Notifications";
constexpr const char* bus_itself = "org.freedesktop.DBus";
constexpr const char* bus_path = "/org/freedesktop/DBus";

using Variant = std::unique_ptr<GVariant, void (*)(GVariant*)>;

/// Frees `error`.
Error explain(const SafeText& what, GError* error) {
  const std::unique_ptr<GError, void (*)(GError*)> owned(error, gio().free_error);
  return {Reason::unavailable, concat(what, " (", safe_text(error->message, 200), ")")};
}

/// D-Bus takes only valid UTF-8 with no NUL.
std::string bus_text(std::string_view text) {
  std::string valid = valid_utf8(text);
  std::replace(valid.begin(), valid.end(), '\0', ' ');
  return valid;
}

/// Not `escape_html`: GNOME shows a numeric entity as it is written.
std::string escape_markup(std::string_view text) {
  std::string escaped;
  for (const char byte : text) {
    escaped += byte == '&'   ? "&amp;"
               : byte == '<' ? "&lt;"
               : byte == '>' ? "&gt;"
                             : std::string(1, byte);
  }
  return escaped;
}

/// A connection of its own to the bus, and the one daemon that it talks to. Signals are delivered
/// to the thread that made it, while that thread waits in `show`.
class Conversation {
 public:
  Conversation() { gio().enter_context(context_); }
  Conversation(const Conversation&) = delete;
  Conversation& operator=(const Conversation&) = delete;

  ~Conversation() {
    if (bus_ != nullptr) {
      for (const guint subscription : subscriptions_) gio().unsubscribe(bus_, subscription);
      gio().close(bus_, nullptr, nullptr);
      gio().release_object(bus_);
    }
    // What is still queued holds the connection, and the connection holds the context.
    while (gio().turn_context(context_, FALSE) != FALSE) continue;
    gio().leave_context(context_);
    gio().release_context(context_);
  }

  Result<Notifier::Daemon> open() {
    const int flags = G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                      G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION;
    GError* error = nullptr;
    bus_ = gio().connect(session_bus::address().c_str(), static_cast<GDBusConnectionFlags>(flags),
                         nullptr, nullptr, &error);
    if (bus_ == nullptr) return explain("the D-Bus session cannot be reached", error);

    // By its well-known name, so that the bus starts a daemon that waits to be needed.
    const Result<Variant> about = call(service, "GetServerInformation", nullptr, "(ssss)");
    if (!about) return about.error();
    const char* name = nullptr;
    gio().unpack(about->get(), "(&ssss)", &name, nullptr, nullptr, nullptr);

    const Result<Variant> owner =
        call(bus_itself, "GetNameOwner", gio().pack("(s)", service), "(s)");
    if (!owner) return owner.error();
    const char* unique_name = nullptr;
    gio().unpack(owner->get(), "(&s)", &unique_name);
    daemon_ = unique_name;

    const Result<Variant> listed = call(daemon_, "GetCapabilities", nullptr, "(as)");
    if (!listed) return listed.error();
    const char** names = nullptr;
    gio().unpack(listed->get(), "(^a&s)", &names);
    for (const char** each = names; *each != nullptr; ++each) capabilities_.emplace(*each);
    gio().free(static_cast<void*>(names));
    return Notifier::Daemon{safe_text(name, 100), capabilities_.contains("actions"),
                            capabilities_.contains("body")};
  }

  Result<std::optional<std::string>> show(const DesktopNotification& notification,
                                          Withdrawal& withdrawal) {
    if (withdrawal.is_requested()) return std::nullopt;
    listen(daemon_.c_str(), service, service_path, nullptr);
    listen(bus_itself, bus_itself, bus_path, daemon_.c_str());
    if (const Result<> sent = send(notification); !sent) return sent.error();

    withdrawal.set_wake([this] { gio().wake_context(context_); });
    const auto is_lost = [this] { return has_daemon_left_ || gio().is_closed(bus_) != FALSE; };
    while (!chosen_ && !is_closed_ && !is_lost() && !withdrawal.is_requested()) {
      gio().turn_context(context_, TRUE);
    }
    withdrawal.set_wake({});

    if (!chosen_ && !is_closed_ && is_lost()) {
      return Error{Reason::unavailable, "the notification daemon went away"};
    }
    // Some daemons leave it up after an action.
    if (!is_closed_) std::ignore = call(daemon_, "CloseNotification", gio().pack("(u)", id_), "()");
    return chosen_;
  }

 private:
  Result<Variant> call(const std::string& peer, const char* method, GVariant* arguments,
                       const char* reply_type) {
    const bool is_bus = peer == bus_itself;
    GError* error = nullptr;
    GVariant* reply = gio().call(bus_, peer.c_str(), is_bus ? bus_path : service_path,
                                 is_bus ? bus_itself : service, method, arguments,
                                 reinterpret_cast<const GVariantType*>(reply_type),
                                 G_DBUS_CALL_FLAGS_NONE, 5000, nullptr, &error);
    if (reply == nullptr) return explain("no notification daemon answers", error);
    return Variant(reply, gio().release_variant);
  }

  Result<> send(const DesktopNotification& notification) {
    std::vector<std::string> texts;
    for (const auto& [key, label] : notification.actions) {
      keys_.insert(key);
      texts.insert(texts.end(), {bus_text(key), bus_text(label)});
    }
    std::vector<const char*> actions(texts.size() + 1);
    std::transform(texts.begin(), texts.end(), actions.begin(),
                   [](const std::string& text) { return text.c_str(); });
    // Only the body is ever read as markup.
    std::string body = bus_text(notification.body);
    if (capabilities_.contains("body-markup")) body = escape_markup(body);

    const guint32 replaces_none = 0;
    const char* no_icon = "";  // One would take room from the text.
    const gint32 never_expires = 0;
    GVariant* arguments = gio().pack("(susss^asa{sv}i)", "Interlude", replaces_none, no_icon,
                                     bus_text(notification.title).c_str(), body.c_str(),
                                     actions.data(), nullptr, never_expires);
    const Result<Variant> reply = call(daemon_, "Notify", arguments, "(u)");
    if (!reply) return reply.error();
    gio().unpack(reply->get(), "(u)", &id_);
    return {};
  }

  void listen(const char* sender, const char* interface, const char* path, const char* subject) {
    const GDBusSignalCallback deliver = [](GDBusConnection*, const char* from, const char*,
                                           const char*, const char* name, GVariant* arguments,
                                           void* self) {
      static_cast<Conversation*>(self)->hear(from == nullptr ? "" : from, name, arguments);
    };
    subscriptions_.push_back(gio().subscribe(bus_, sender, interface, nullptr, path, subject,
                                             G_DBUS_SIGNAL_FLAGS_NONE, deliver, this, nullptr));
  }

  /// Any program on the bus can send us a signal, but the bus writes in who did.
  void hear(std::string_view sender, std::string_view name, GVariant* arguments) {
    if (sender == bus_itself && name == "NameOwnerChanged") has_daemon_left_ = true;
    if (sender != daemon_) return;
    const std::string_view type = gio().type_of(arguments);
    guint32 id = 0;
    if (name == "ActionInvoked" && type == "(us)") {
      const char* key = nullptr;
      gio().unpack(arguments, "(u&s)", &id, &key);
      if (id == id_ && !chosen_ && keys_.contains(key)) chosen_ = key;
    } else if (name == "NotificationClosed" && type == "(uu)") {
      gio().unpack(arguments, "(uu)", &id, nullptr);
      if (id == id_) is_closed_ = true;
    }
  }

  GMainContext* context_ = gio().new_context();
  GDBusConnection* bus_ = nullptr;
  std::vector<guint> subscriptions_;
  /// Its unique name, which no later program can take.
  std::string daemon_;
  std::set<std::string> capabilities_;
  std::set<std::string> keys_;
  guint32 id_ = 0;
  std::optional<std::string> chosen_;
  bool is_closed_ = false;
  bool has_daemon_left_ = false;
};

Result<> check_prerequisites() {
  if (session_bus::address().empty()) {
    return Error{Reason::unavailable, "there is no D-Bus session, and so no notifications"};
  }
  if (!gio().library.complete()) {
    return Error{Reason::unavailable, "GLib is not installed; notifications need libglib2.0-0"};
  }
  return {};
}

}  // namespace

Result<Notifier::Daemon> probe() {
  if (const Result<> ready = check_prerequisites(); !ready) return ready.error();
  return Conversation().open();
}

Result<std::optional<std::string>> show(const DesktopNotification& notification,
                                        Withdrawal& withdrawal) {
  if (const Result<> ready = check_prerequisites(); !ready) return ready.error();
  Conversation conversation;
  if (const auto daemon = conversation.open(); !daemon) return daemon.error();
  return conversation.show(notification, withdrawal);
}

}  // namespace interlude::native::notifications
