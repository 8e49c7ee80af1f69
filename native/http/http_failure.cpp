#include "native/http/http_failure.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "native/platform/descriptors.h"

namespace interlude::native {
namespace {

SafeText after_sending(const HttpFailure& failure, const SafeText& place) {
  switch (failure.code) {
    case CURLE_OPERATION_TIMEDOUT:
      return concat(place, " did not answer in time; check that the server is well");
    case CURLE_UNSUPPORTED_PROTOCOL:
    case CURLE_WEIRD_SERVER_REPLY:
      return concat(place, " did not answer in HTTP; check the URL's scheme and port");
    default:
      return concat("the connection to ", place,
                    " broke before the answer was complete; check the server and the network");
  }
}

std::optional<SafeText> at_the_proxy(const HttpFailure& failure, const SafeText& place) {
  const SafeText proxy = concat("the proxy in $", safe_text(failure.proxy->variable));
  const SafeText remedy =
      concat("; check that variable, or add ", failure.url.shown_host(), " to $no_proxy");
  if (failure.tunnel_status == 407) {
    return concat(proxy, " wants a valid user and password (HTTP 407); put them in its URL");
  }
  if (failure.tunnel_status >= 300) {
    return concat(proxy, " did not connect to ", place, " (HTTP ", failure.tunnel_status, ")",
                  remedy);
  }
  if (failure.tunnel_status != 0) return std::nullopt;
  switch (failure.code) {
    case CURLE_PEER_FAILED_VERIFICATION:
    case CURLE_SSL_CACERT_BADFILE:
    case CURLE_SSL_CONNECT_ERROR: return std::nullopt;
    case CURLE_PROXY: return concat(proxy, " did not connect to ", place, remedy);
    // libcurl's own words may quote the proxy's URL, password and all.
    default: return concat(proxy, " could not be reached", remedy);
  }
}

SafeText before_sending(const HttpFailure& failure, const SafeText& place) {
  const SafeText detail = safe_log_line(failure.detail);
  switch (failure.code) {
    case CURLE_COULDNT_RESOLVE_HOST:
      return concat("the name ", failure.url.shown_host(),
                    " was not found in DNS; check the URL, and your network or VPN");
    case CURLE_COULDNT_CONNECT:
      if (failure.system_error == UV_ECONNREFUSED) {
        return concat("the connection to ", place,
                      " was refused; check that the server is running, and the URL's port");
      }
      return concat(place, " could not be reached (",
                    failure.system_error == 0 ? detail : describe_error(failure.system_error),
                    "); check the URL, and your network or proxy");
    case CURLE_OPERATION_TIMEDOUT:
      return concat("connecting to ", place,
                    " timed out; check the URL, and your network or proxy");
    case CURLE_PEER_FAILED_VERIFICATION:
      return concat("the TLS certificate of ", place, " is not trusted (", detail,
                    "); check the URL, and if a private CA signed it, name that CA's file as "
                    "`caFile` in the server's entry");
    case CURLE_SSL_CACERT_BADFILE:
      if (failure.ca_file.empty()) {
        return "the system's certificates could not be read; check $SSL_CERT_FILE and "
               "$CURL_CA_BUNDLE, or install ca-certificates";
      }
      return concat("no certificate could be read from ", safe_text(failure.ca_file),
                    "; `caFile` must name a PEM file");
    case CURLE_SSL_CONNECT_ERROR:
      return concat("the TLS handshake with ", place, " failed (", detail,
                    "); check that it serves https on that port");
    default:
      return concat("the request to ", place, " could not be sent (", detail,
                    "); check the URL and your network");
  }
}

}  // namespace

Error explain(const HttpFailure& failure) {
  const link::Url& url = failure.url;
  const SafeText place = concat(url.shown_host(), ':', port_of(url));
  if (failure.sent) return {Reason::outcome_unknown, after_sending(failure, place)};
  const auto proxy_trouble = failure.proxy ? at_the_proxy(failure, place) : std::nullopt;
  return {Reason::unavailable, proxy_trouble ? *proxy_trouble : before_sending(failure, place)};
}

}  // namespace interlude::native
