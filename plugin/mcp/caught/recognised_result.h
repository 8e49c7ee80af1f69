#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "mcp/caught/sign_in_link.h"
#include "rpc/message.h"

/// The dialect of servers that put a sign-in link in the answer to a `tools/call`.
namespace interlude::mcp {

struct AnsweredCall {
  /// The server's own `serverInfo.name`, not its entry's name.
  std::string_view server;
  /// As the server names it.
  std::string_view tool;
  json::Text arguments;
  /// A result or a JSON-RPC error.
  rpc::Answer answer;
};

struct RecognisedResult {
  enum class Meaning {
    /// The tool did not run, so the call may be sent again.
    refused_before_running,
    /// The tool ran, or may have: the call is never sent again.
    began_sign_in,
  };

  SignInLink link;
  Meaning meaning = Meaning::began_sign_in;
};

/// A quick first look, which a large answer fails unread.
bool may_ask_for_browser(json::Text answer);
/// Nothing for nearly every answer.
std::optional<RecognisedResult> recognise_result(const AnsweredCall& call);

/// An agent's copy of a recognised result or error object: the same JSON, with `sentence` wherever
/// the link stood, however it was escaped, and without the device code. Other strings keep their
/// bytes. The sentence loses its quotation marks, as the text around it may be JSON or code itself.
json::OwnedText without_link(json::Text answer, const SignInLink& link, std::string_view sentence);

}  // namespace interlude::mcp
