#pragma once

#include <string>
#include <variant>
#include <vector>

#include "interaction/interaction.h"
#include "rpc/reply.h"

/// What servers want of the person, with the dialect taken out. Messages are safe to show.
namespace interlude::mcp {

struct LinkDemand {
  /// What the server calls it, as rpc::id_key spells that; empty in a dialect without ids.
  std::string id;
  /// Not yet judged.
  std::string url;
  SafeText message;
  /// The server may report progress if asked to.
  bool is_trackable = false;
  interaction::LinkOrigin origin = interaction::LinkOrigin::protocol;
  /// To type on the page, or empty.
  SafeText device_code;
};

struct FormDemand {
  SafeText message;
  std::vector<interaction::Field> fields;
  /// Tells one form from another.
  json::OwnedText schema;
};

struct RootsDemand {};

struct Demand {
  /// Under which a retry answers it, if it does. JSON text.
  std::string key;
  std::variant<LinkDemand, FormDemand, RootsDemand> what;
};

/// A call that the server will not finish until its demands are met.
struct Refusal {
  std::vector<Demand> demands;
  /// The retry carries the answers, and is the only way to learn of completion.
  bool is_answered_by_retry = false;
  /// For the retry to echo. JSON text.
  json::OwnedText state;
  /// Nothing reports completion, so the call is tried now and then once the user has said yes.
  bool is_polled = false;
};

enum class Consent { accept, decline, cancel };

/// A server's own request to the person, and how its dialect is answered.
struct ServerRequest {
  std::variant<LinkDemand, FormDemand> what;
  rpc::Reply reply;
  /// `content` is a form's values, as JSON text.
  void (*answer)(rpc::Reply& reply, Consent consent, json::Text content);
};

}  // namespace interlude::mcp
