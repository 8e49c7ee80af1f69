#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/json/json_text.h"
#include "core/text/encoding.h"
#include "link/url.h"
#include "support/fake_http.h"
#include "support/raw_json.h"

namespace interlude::testing {

using Form = std::map<std::string, std::string>;

inline Form form_of(std::string_view text) {
  const link::QueryPairs pairs = link::decode_query(text);
  return {pairs.begin(), pairs.end()};
}

inline Form query_of(std::string_view url) {
  return form_of(url.substr(url.find('?') + 1));
}

/// A strict authorization server at auth.example.com, and the metadata of the MCP server that it
/// guards. It rotates refresh tokens, and matches redirect URIs exactly.
class FakeProvider {
 public:
  struct Reply {
    int status = 200;
    std::string body;
    Headers headers;
  };

  static constexpr auto server_url = "https://mcp.example.com/mcp";
  static constexpr auto resource_metadata_url =
      "https://mcp.example.com/.well-known/oauth-protected-resource/mcp";
  static constexpr auto issuer = "https://auth.example.com";
  static constexpr auto metadata_url =
      "https://auth.example.com/.well-known/oauth-authorization-server";
  static constexpr auto token_url = "https://auth.example.com/token";
  static constexpr auto registration_url = "https://auth.example.com/register";
  static constexpr auto revocation_url = "https://auth.example.com/revoke";

  static constexpr auto device_url = "https://auth.example.com/device";

  /// Sees each request first, with its form, and may give another answer.
  using Quirk = std::function<std::optional<Reply>(const HttpRequest&, Form)>;

  explicit FakeProvider(FakeHttp& http) : http_(http) {
    replies[resource_metadata_url].body = resource_metadata(issuer);
    replies[metadata_url].body = metadata(issuer, issuer);
    http.handler = [this](const FakeHttp::Exchange& exchange) {
      if (silent.contains(exchange->request.url)) return;
      answer(*exchange);
    };
  }

  static std::string resource_metadata(std::string_view provider,
                                       std::string_view resource = server_url) {
    return json::object_of(
        {{"resource", json::quote(resource)},
         {"authorization_servers", RawJson(concat('[', json::quote(provider), ']'))}});
  }

  static std::string metadata(std::string_view name, const std::string& base = issuer) {
    return json::object_of({{"issuer", json::quote(name)},
                            {"authorization_endpoint", json::quote(base + "/authorize")},
                            {"token_endpoint", json::quote(base + "/token")},
                            {"registration_endpoint", json::quote(base + "/register")},
                            {"revocation_endpoint", json::quote(base + "/revoke")},
                            {"code_challenge_methods_supported", R"(["S256"])"}});
  }

  /// Sets one member of a published document; an empty value removes it.
  void publish(const std::string& url, std::string_view name, std::string_view value) {
    replies[url].body = json::edited(RawJson(replies[url].body), {{name, RawJson(value)}});
  }

  /// The user approves: gives the address that the browser is sent on to.
  std::string approve(const std::string& link) {
    Form query = query_of(link);
    const std::string code = concat("code-", codes_.size());
    codes_[code] = query;
    return concat(query["redirect_uri"], "?code=", code, "&state=", query["state"]);
  }

  void answer(FakeExchange& exchange) {
    Reply reply = reply_to(exchange.request);
    exchange.respond(reply.status, std::move(reply.headers), std::move(reply.body));
  }

  std::vector<HttpRequest> requests_to(std::string_view url) const {
    std::vector<HttpRequest> requests;
    for (const auto& exchange : http_.exchanges) {
      if (exchange->request.url == url) requests.push_back(exchange->request);
    }
    return requests;
  }

  /// The forms that were sent to the token endpoint for one grant.
  std::vector<Form> forms_of(std::string_view grant_type) const {
    std::vector<Form> forms;
    for (const HttpRequest& request : requests_to(token_url)) {
      Form form = form_of(request.body);
      if (form["grant_type"] == grant_type) forms.push_back(std::move(form));
    }
    return forms;
  }

  static Reply refusal(std::string_view code, std::string_view description = "") {
    return {400, json::object_of({{"error", json::quote(code)},
                                  {"error_description", json::quote(description)}})};
  }

  Quirk quirk;
  /// By URL. They take the place of the provider's own answers.
  std::map<std::string, Reply> replies;
  /// URLs at which requests are left pending.
  std::set<std::string> silent;
  /// Redirect URIs by client id; empty for a client that may use any.
  std::map<std::string, std::string> clients;
  /// Those not yet spent.
  std::set<std::string> refresh_tokens;
  bool gives_refresh_tokens = true;
  bool is_code_entered = false;
  int refreshes = 0;

 private:
  Reply reply_to(const HttpRequest& request) {
    if (quirk) {
      if (auto reply = quirk(request, form_of(request.body))) return *reply;
    }
    if (const auto found = replies.find(request.url); found != replies.end()) return found->second;
    if (request.url.ends_with("/token")) return grant(request);
    if (request.url.ends_with("/revoke")) return {};
    if (!request.url.ends_with("/register")) return {404, "<h1>Not found</h1>"};

    const std::string id = concat("client-", ++registrations_);
    clients[id] =
        *json::as_string(json::elements(json::member(RawJson(request.body), "redirect_uris"))[0]);
    return {201, json::object_of({{"client_id", json::quote(id)}})};
  }

  Reply grant(const HttpRequest& request) {
    Form form = form_of(request.body);
    const std::string client = form["client_id"];
    if (!client.empty() && !clients.contains(client)) return refusal("invalid_client");

    if (form["grant_type"] == "refresh_token") {
      ++refreshes;
      if (refresh_tokens.erase(form["refresh_token"]) == 0) return refusal("invalid_grant");
    } else if (form["grant_type"].ends_with("device_code")) {
      if (!is_code_entered) return refusal("authorization_pending");
    } else if (form["grant_type"] != "client_credentials") {
      Form asked = std::exchange(codes_[form["code"]], {});
      const std::string& registered = clients[asked["client_id"]];
      const bool fits = asked["code_challenge"] == base64url(sha256(form["code_verifier"])) &&
                        asked["redirect_uri"] == form["redirect_uri"] &&
                        asked["resource"] == form["resource"] &&
                        (registered.empty() || registered == form["redirect_uri"]);
      if (!fits) return refusal("invalid_grant");
    }
    const std::string refresh = concat("refresh-", ++grants_);
    refresh_tokens.insert(refresh);
    return {200,
            json::object_of({{"access_token", json::quote(concat("access-", grants_))},
                             {"token_type", R"("bearer")"},
                             {"expires_in", "3600"},
                             {"refresh_token", gives_refresh_tokens ? json::quote(refresh) : ""}})};
  }

  FakeHttp& http_;
  std::map<std::string, Form> codes_;
  int registrations_ = 0;
  int grants_ = 0;
};

}  // namespace interlude::testing
