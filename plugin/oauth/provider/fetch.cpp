#include "oauth/provider/fetch.h"

#include "core/limits.h"
#include "core/text/text.h"

namespace interlude::oauth {
namespace {

constexpr size_t fetched_bytes = limits::mebibyte;
constexpr Duration fetch_time = std::chrono::seconds(30);

struct Download {
  Callback<void(Result<Fetched>)> done;
  std::unique_ptr<HttpExchange> exchange;
  int status = 0;
  std::string body;

  void receive(std::string_view bytes) {
    if (body.size() + bytes.size() <= fetched_bytes) {
      body += bytes;
      return;
    }
    exchange.reset();
    done(Error{Reason::limit, "the provider's answer is over the limit of 1 MiB"});
  }

  void end(const Result<>& ended) const {
    if (ended) return done(Fetched{status, json::parse_or_null(body)});
    // Whatever became of this request, the outcome of the call that waits for it is known.
    const bool blocked = ended.error().reason == Reason::blocked;
    done(Error{blocked ? Reason::blocked : Reason::unavailable, ended.error().message});
  }
};

std::string without_secrets(std::string text, std::span<const std::string> secrets) {
  for (const std::string& secret : secrets) {
    if (secret.empty()) continue;
    for (size_t at = text.find(secret); at != text.npos; at = text.find(secret, at + 1)) {
      text.replace(at, secret.size(), "*");
    }
  }
  return text;
}

}  // namespace

SafeText Fetched::complaint(std::span<const std::string> secrets) const {
  const auto code = json::string_at(body, "error");
  if (!code) return concat("HTTP ", status);
  // Some providers quote the token that they refuse.
  const std::string description = json::string_at(body, "error_description").value_or("");
  return describe_oauth_error(without_secrets(*code, secrets),
                              without_secrets(description, secrets));
}

Handle fetch(Http& http, HttpRequest request, Callback<void(Result<Fetched>)> done) {
  request.headers.emplace_back("Accept", "application/json");
  request.timeout = fetch_time;

  auto owned = std::make_unique<Download>();
  Download* const download = owned.get();
  download->done = std::move(done);
  download->exchange =
      http.send(std::move(request),
                {.head = [download](const HttpHead& head) { download->status = head.status; },
                 .body = [download](std::string_view bytes) { download->receive(bytes); },
                 .ended = [download](const Result<>& ended) { download->end(ended); }});
  return Handle::owning(std::move(owned));
}

SafeText describe_oauth_error(std::string_view code, std::string_view description) {
  SafeText text = safe_text(safe_log_line(code), 60);
  if (description.empty()) return text;
  return concat(text, " (", safe_text(safe_log_line(description), 200), ')');
}

}  // namespace interlude::oauth
