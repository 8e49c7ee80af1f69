#pragma once

#include <string>
#include <variant>
#include <vector>

#include "interaction/interaction.h"
#include "rpc/reply.h"

/// What servers want of the person, with the dialect taken out.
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
  /// How the server's dialect lets us know that a retry is due.
  enum class Style {
    announced,  ///< The server or the person says so.
    polled,     ///< Nobody does.
    answered,   ///< The retry itself brings the person's answers.
  };

  std::vector<Demand> demands;
  Style style = Style::announced;
  /// For the retry to echo.
  json::OwnedText state;
};

enum class Consent { accept, decline, cancel };

/// A server's own request to the person, and how its dialect is answered.
struct ServerRequest {
  std::variant<LinkDemand, FormDemand> what;
  rpc::Reply reply;
  /// `content` is a form's values.
  void (*answer)(rpc::Reply& reply, Consent consent, json::Text content);
};

}  // namespace interlude::mcp
