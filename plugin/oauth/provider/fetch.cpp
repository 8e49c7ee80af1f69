#include "oauth/provider/fetch.h"

#include "core/limits.h"
#include "core/text/scanning.h"
#include "core/text/text.h"
#include "link/url.h"

namespace interlude::oauth {
namespace {

constexpr size_t fetched_bytes = limits::mebibyte;
constexpr Duration fetch_time = std::chrono::seconds(30);

/// GitHub, and those who copied it, answer with a form.
json::Value parse_answer(std::string_view text) {
  if (json::Value parsed = json::parse_or_null(text); !parsed.is_null()) return parsed;
  json::Object form;
  for (const auto& [name, value] : link::decode_query(trim(text))) form[name] = value;
  const bool is_form =
      form.contains("access_token") || form.contains("device_code") || form.contains("error");
  return is_form ? json::Value(std::move(form)) : json::Value();
}

/// Providers with an error format of their own keep its words under one of these names.
std::string error_description(const json::Value& body) {
  for (const json::Value* holder : {&body, &json::at(body, "error")}) {
    for (const char* name : {"error_description", "message", "detail", "errorSummary"}) {
      if (auto words = json::string_at(*holder, name)) return std::move(*words);
    }
  }
  return {};
}

std::string without_secrets(std::string text, std::span<const std::string> secrets) {
  for (const std::string& secret : secrets) {
    if (!secret.empty()) text = with_all_replaced(std::move(text), secret, "*");
  }
  return text;
}

}  // namespace

std::string Fetched::error_code() const {
  return json::string_at(body, "error").value_or(text_at(json::at(body, "error"), "code"));
}

bool Fetched::mentions(std::string_view words) const {
  return ascii_lower(concat(error_code(), ' ', error_description(body))).find(words) !=
         std::string::npos;
}

SafeText Fetched::complaint(std::span<const std::string> secrets) const {
  const std::string code = error_code();
  // Some providers quote the token that they refuse.
  return describe_oauth_error(
      code.empty() ? concat("HTTP ", status).str() : without_secrets(code, secrets),
      without_secrets(error_description(body), secrets));
}

Handle fetch(Http& http, HttpRequest request, const Callback<void(Result<Fetched>)>& done) {
  request.headers.emplace_back("Accept", "application/json");
  request.timeout = fetch_time;

  struct Download {
    int status = 0;
    std::string body;
    std::unique_ptr<HttpExchange> exchange;
  };
  auto owned = std::make_unique<Download>();
  Download& download = *owned;
  const auto head = [&download](const HttpHead& response) { download.status = response.status; };
  const auto body = [&download, done](std::string_view bytes) {
    download.body += bytes;
    if (download.body.size() <= fetched_bytes) return;
    download.exchange.reset();
    done(Error{Reason::limit, "the provider's answer is over the limit of 1 MiB"});
  };
  const auto ended = [&download, done](const Result<>& ending) {
    if (ending) return done(Fetched{download.status, parse_answer(download.body)});
    // Whatever became of this request, the outcome of the call that waits for it is known.
    const bool blocked = ending.error().reason == Reason::blocked;
    done(Error{blocked ? Reason::blocked : Reason::unavailable, ending.error().message});
  };
  download.exchange = http.send(std::move(request), {head, body, ended});
  return Handle::owning(std::move(owned));
}

std::optional<std::chrono::seconds> seconds_at(const json::Value& parent, std::string_view key) {
  constexpr std::chrono::seconds longest = std::chrono::years(10);
  auto count = json::number_at(parent, key);
  if (const auto digits = parse_unsigned(text_at(parent, key))) {
    count = static_cast<double>(*digits);
  }
  if (!count || *count < 1 || *count > static_cast<double>(longest.count())) return std::nullopt;
  return std::chrono::seconds(static_cast<int64_t>(*count));
}

SafeText describe_oauth_error(std::string_view code, std::string_view description) {
  SafeText text = safe_text(safe_log_line(code), 60);
  if (description.empty()) return text;
  return concat(text, " (", safe_text(safe_log_line(description), 200), ')');
}

}  // namespace interlude::oauth
