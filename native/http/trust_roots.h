#pragma once

#include <string>

#include "core/ports/files.h"
#include "native/http/curl_library.h"

namespace interlude::native {

/// The certificates that TLS is verified against: the system's, as the environment amends them.
class TrustRoots {
 public:
  TrustRoots(const Curl& curl, Files& files);

  /// A `ca_file` stands in place of them all. This must outlive the transfer.
  void apply(CURL* transfer, const std::string& ca_file) const;

 private:
  const Curl& curl_;
  std::string file_;
  std::string folder_;
  /// The text of `file_` and NODE_EXTRA_CA_CERTS, as libcurl takes only one file.
  std::string joined_;
};

}  // namespace interlude::native
