#include "native/http/trust_roots.h"

#include "core/text/strings.h"
#include "native/loop/log.h"
#include "native/process/environment.h"

namespace interlude::native {
namespace {

std::string certificates_in(Files& files, const std::string& path) {
  const auto text = files.read(Path(path));
  if (text && *text) return **text;
  log_line(concat("interlude: the certificates in ", path, " cannot be read, and are left out"));
  return {};
}

}  // namespace

TrustRoots::TrustRoots(const Curl& curl, Files& files)
    : curl_(curl),
      file_(first_variable({"CURL_CA_BUNDLE", "SSL_CERT_FILE"})),
      folder_(first_variable({"SSL_CERT_DIR"})) {
  const curl_version_info_data* built = curl.version_info(CURLVERSION_NOW);
  if (file_.empty() && built->age >= CURLVERSION_SEVENTH && built->cainfo != nullptr)
    file_ = built->cainfo;
  const std::string extra_file = first_variable({"NODE_EXTRA_CA_CERTS"});
  if (extra_file.empty() || extra_file == file_) return;
  // With no bundle to join them to, they would stand in place of the system's own.
  if ((file_.empty() && folder_.empty()) || !curl.is_at_least(7, 77)) {
    log_line("interlude: NODE_EXTRA_CA_CERTS cannot be used on this system; use `caFile`");
    return;
  }
  const std::string extra = certificates_in(files, extra_file);
  if (extra.find("-----BEGIN") == std::string::npos) return;
  joined_ = concat(file_.empty() ? "" : certificates_in(files, file_), '\n', extra);
}

void TrustRoots::apply(CURL* transfer, const std::string& ca_file) const {
  const auto or_none = [](const std::string& path) {
    return path.empty() ? nullptr : path.c_str();
  };
  if (!file_.empty()) curl_.easy_set(transfer, CURLOPT_PROXY_CAINFO, file_.c_str());
  if (!folder_.empty()) curl_.easy_set(transfer, CURLOPT_PROXY_CAPATH, folder_.c_str());
  curl_blob joined{const_cast<char*>(joined_.data()), joined_.size(), CURL_BLOB_NOCOPY};
  if (!joined_.empty()) curl_.easy_set(transfer, CURLOPT_PROXY_CAINFO_BLOB, &joined);

  if (!ca_file.empty()) {
    curl_.easy_set(transfer, CURLOPT_CAINFO, ca_file.c_str());
    curl_.easy_set(transfer, CURLOPT_CAPATH, nullptr);
  } else if (!file_.empty() || !folder_.empty() || !joined_.empty()) {
    curl_.easy_set(transfer, CURLOPT_CAINFO, or_none(file_));
    // With no folder, libcurl parses the bundle once, not for each connection.
    curl_.easy_set(transfer, CURLOPT_CAPATH, or_none(folder_));
    if (!joined_.empty()) curl_.easy_set(transfer, CURLOPT_CAINFO_BLOB, &joined);
  }
}

}  // namespace interlude::native
