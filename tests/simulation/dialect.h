#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "invariant_checker.h"
#include "rpc/message.h"
#include "support/raw_json.h"

/// How a server words its questions.
namespace interlude::simulation {

enum class Dialect { user_interaction, elicitation, input_required, caught };

const char* name_of(Dialect dialect);

/// One thing that a server wants of the person.
struct Ask {
  /// JSON text.
  std::string id;
  /// Empty for a form.
  std::string url;
  std::string message;

  const Topic& topic() const { return url.empty() ? message : url; }
};

/// Whether the text holds a sign-in link or a device code of a server that does not ask.
inline bool has_caught_secret(json::Text text) {
  return text.contains("client_id=simulated") || text.contains("CODE-");
}

/// The key of a refusal's question, as JSON text.
std::string key_of(size_t index);

/// The result of `initialize` or `server/discover`.
std::string write_greeting(Dialect dialect);
/// A result in the `input_required` dialect, where `asks` may be empty. Else an error.
std::string write_refusal(Dialect dialect, const std::vector<Ask>& asks);
/// A whole request, with the id of `ask`.
std::string write_server_request(Dialect dialect, const Ask& ask);
std::string write_notification(std::string_view method, std::string_view name, RawJson value);
std::string write_progress(RawJson request_params, int percent);

}  // namespace interlude::simulation
