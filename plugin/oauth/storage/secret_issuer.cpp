#include "oauth/storage/secret_issuer.h"

#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::oauth {

SecretIssuer::SecretIssuer(Ports ports, const std::string& client_id, const std::string& secret)
    : ports_(ports) {
  if (secret.empty()) return;
  const std::string digest = hex(sha256(concat(json::quote(client_id), json::quote(secret))));
  path_ = ports.host.state_folder() / "issuers" / concat(digest.substr(0, 32), ".json");
}

Result<> SecretIssuer::check(const std::string& issuer) const {
  if (path_.empty()) return {};
  const auto text = ports_.files.read(path_);
  if (!text) return text.error();
  if (!*text) return {};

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
             safe_text(path_))};
}

Result<> SecretIssuer::bind(const std::string& issuer) const {
  if (auto checked = check(issuer); !checked || path_.empty()) return checked;
  if (const auto text = ports_.files.read(path_); text && *text) return {};
  // Where nothing can be written, the credentials in memory still name their issuer.
  (void)ports_.files.write(
      path_, json::object_of({{"version", "1"}, {"issuer", json::quote(issuer)}}).as_line());
  return {};
}

}  // namespace interlude::oauth
