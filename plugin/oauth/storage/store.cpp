#include "oauth/storage/store.h"

#include "core/errors.h"
#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::oauth {
namespace {

using secrets::SecretFile;

Path store_folder(const Host& host) {
  return host.state_folder() / "sign-ins";
}

Path issuer_record(const Host& host, const Client& client, const std::string& secret) {
  const std::string digest = hex(sha256(concat(json::quote(client.id), json::quote(secret))));
  return host.state_folder() / "issuers" / concat(digest.substr(0, 32), ".json");
}

}  // namespace

// Tokens are found only by the entry, URL and client that they were issued for.
Path path_stem_of(const AccountOptions& options, const Host& host) {
  const HttpAddress& address = options.address;
  // An application's own token must never stand in for a person's, nor a person's for it.
  const bool is_application = address.oauth.grant == OAuthSettings::Grant::client_credentials;
  const std::string identity =
      concat(json::quote(options.file), json::quote(options.server), json::quote(address.url),
             json::quote(address.oauth.client_id), is_application ? "application" : "");
  return store_folder(host) / hex(sha256(identity)).substr(0, 32);
}

SecretFile::Options file_of_sign_in(Path path, const std::string& server) {
  return {.path = std::move(path),
          .heading = json::object_of({{"server", json::quote(server)}}),
          .member = "credentials",
          .subject = concat("sign-in to ", quoted_name(server)),
          .remedy = "sign out to start afresh",
          .is_valid = [](json::Text secret) { return decode_credentials(secret).has_value(); }};
}

bool has_stored_sign_in(Ports ports, const AccountOptions& options) {
  return ports.files.status(path_stem_of(options, ports.host).with_ending(".json")).has_value();
}

Result<> check_secret_issuer(Ports ports, const Client& client, const std::string& secret) {
  if (secret.empty()) return {};
  const Path record = issuer_record(ports.host, client, secret);
  const auto text = ports.files.read(record);
  if (!text) return text.error();
  if (!*text) return {};

  const std::string& issuer = client.issuer;
  const std::string first = json::string_member(json::unvalidated(**text), "issuer").value_or("");
  // With or without a final slash, an issuer has the same metadata.
  if (first == issuer || first + '/' == issuer || first == issuer + '/') return {};
  return Error{
      Reason::blocked,
      concat("it names the provider ", quoted_name(safe_log_line(issuer)),
             ", but `oauth.clientSecret` was first used with ",
             first.empty() ? "one whose record is damaged" : quoted_name(safe_log_line(first)),
             "; set the `oauth.clientId` and secret that the new provider gave you or, if you know "
             "it to be the same provider, delete ",
             safe_text(record))};
}

Result<> bind_secret_issuer(Ports ports, const Client& client, const std::string& secret) {
  Result<> checked = check_secret_issuer(ports, client, secret);
  const Path record = issuer_record(ports.host, client, secret);
  if (!checked || secret.empty() || ports.files.status(record)) return checked;
  // Where nothing can be written, the credentials in memory still name their issuer.
  (void)ports.files.write(
      record,
      json::object_of({{"version", "1"}, {"issuer", json::quote(client.issuer)}}).as_line());
  return {};
}

Handle describe_store(Ports ports, Callback<void(Result<SafeText>)> done) {
  return ports.keyring.probe([ports, done = std::move(done)](const Result<>& keyring) {
    const Path folder = store_folder(ports.host);
    size_t in_files = 0;
    for (const std::string& name : ports.files.list(folder)) {
      const Path path = folder / name;
      if (name.find(SecretFile::set_aside_mark) != name.npos) {
        return done(
            unavailable("A sign-in that was damaged or from a newer Interlude was set "
                        "aside as ",
                        safe_text(path), "; sign in again, and delete that file."));
      }
      if (!name.ends_with(".json")) continue;
      const auto text = ports.files.read(path);
      if (!text) return done(text.error());
      if (!*text) continue;
      const auto contents = SecretFile::parse(**text, file_of_sign_in(path, ""));
      if (!contents) {
        return done(unavailable(safe_text(path),
                                " is damaged or from a newer Interlude; it will be set aside at "
                                "the next sign-in."));
      }
      if (!contents->secret.empty()) ++in_files;
    }

    const SafeText files = concat("private files in ", safe_text(folder));
    if (!keyring) return done(concat(files, " (no keyring: ", keyring.error().message, ')'));
    done(concat("the OS keyring", in_files ? concat(", and ", in_files, " in ", files) : ""));
  });
}

}  // namespace interlude::oauth
