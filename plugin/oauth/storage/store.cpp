#include "oauth/storage/store.h"

#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::oauth {
namespace {

using secrets::SecretFile;

constexpr std::string_view refresh_mark = ".refresh";

Path store_folder(const Host& host) {
  return host.state_folder() / "sign-ins";
}

/// Tokens are found only by the entry, URL and client that they were issued for.
std::string account_key(const Account::Options& options) {
  const HttpAddress& address = options.address;
  // An application's own token must never stand in for a person's, nor a person's for it.
  const bool is_application = address.oauth.grant == OAuthSettings::Grant::client_credentials;
  const std::string identity =
      concat(json::quote(options.file), json::quote(options.server), json::quote(address.url),
             json::quote(address.oauth.client_id), is_application ? "application" : "");
  return hex(sha256(identity)).substr(0, 32);
}

std::string spent_mark(const std::string& token) {
  return concat(refresh_mark, "-spent-", hex(sha256(token)).substr(0, 16));
}

SecretFile::Options file_of_sign_in(Path path, const std::string& server) {
  return {.path = std::move(path),
          .heading = json::object_of({{"server", json::quote(server)}}),
          .member = "credentials",
          .subject = concat("sign-in to ", quoted_name(server)),
          .way_out = "sign out to start afresh",
          .is_sound = [](json::Text secret) { return decode_credentials(secret).has_value(); }};
}

}  // namespace

Store::Store(Ports ports, const Account::Options& options)
    : ports_(ports),
      key_(account_key(options)),
      file_(ports, file_of_sign_in(sibling(".json"), options.server)) {}

Handle Store::load(Callback<void(Result<Credentials>)> done) {
  return file_.load([done = std::move(done)](const Result<json::OwnedText>& secret) {
    if (!secret) return done(secret.error());
    done(decode_credentials(*secret).value_or(Credentials{}));
  });
}

Handle Store::save(const Credentials& credentials, Callback<void(Result<>)> done) {
  const bool is_empty = credentials == Credentials{};
  return file_.save(is_empty ? "" : encode_credentials(credentials), std::move(done));
}

Handle Store::lock(Callback<void(Result<>)> acquired) const {
  return ports_.files.lock(sibling(".lock"), std::move(acquired));
}

Handle Store::watch(Callback<void()> changed) const {
  return ports_.files.watch(file_.path(), std::move(changed));
}

Result<> Store::begin_refresh(const std::string& token) {
  if (!is_spent(token)) return ports_.files.write(sibling(refresh_mark), "");
  return Error{Reason::unavailable,
               concat("another Interlude has renewed it, and could not save the new tokens in ",
                      safe_text(store_folder(ports_.host)))};
}

Result<> Store::mark_spent(const std::string& token) {
  if (is_spent(token)) return {};
  return ports_.files.rename(sibling(refresh_mark), sibling(spent_mark(token)));
}

void Store::clear_marks(const std::string& token) {
  const Path folder = store_folder(ports_.host);
  for (const std::string& name : ports_.files.list(folder)) {
    if (name.starts_with(concat(key_, refresh_mark)) && name != key_ + spent_mark(token)) {
      (void)ports_.files.remove(folder / name);
    }
  }
}

Path Store::sibling(std::string_view ending) const {
  return store_folder(ports_.host) / concat(key_, ending);
}

bool Store::is_spent(const std::string& token) const {
  const auto mark = ports_.files.read(sibling(spent_mark(token)));
  return !mark || *mark;
}

Handle describe_store(Ports ports, Callback<void(Result<SafeText>)> done) {
  return ports.keyring.probe([ports, done = std::move(done)](const Result<>& keyring) {
    const Path folder = store_folder(ports.host);
    size_t in_files = 0;
    for (const std::string& name : ports.files.list(folder)) {
      const Path path = folder / name;
      if (name.find(SecretFile::set_aside_mark) != name.npos) {
        return done(Error{Reason::unavailable,
                          concat("A sign-in that was damaged or from a newer Interlude was set "
                                 "aside as ",
                                 safe_text(path), "; sign in again, and delete that file.")});
      }
      if (!name.ends_with(".json")) continue;
      const auto text = ports.files.read(path);
      if (!text) return done(text.error());
      if (!*text) continue;
      const auto contents = SecretFile::parse(**text, file_of_sign_in(path, ""));
      if (!contents) {
        return done(Error{Reason::unavailable,
                          concat(safe_text(path),
                                 " is damaged or from a newer Interlude; it will be set aside at "
                                 "the next sign-in.")});
      }
      if (!contents->secret.empty()) ++in_files;
    }

    const SafeText files = concat("private files in ", safe_text(folder));
    if (!keyring) return done(concat(files, " (no keyring: ", keyring.error().message, ')'));
    done(concat("the OS keyring", in_files ? concat(", and ", in_files, " in ", files) : ""));
  });
}

}  // namespace interlude::oauth
