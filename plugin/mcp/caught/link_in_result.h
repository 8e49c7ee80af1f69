#pragma once

#include <optional>
#include <span>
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

struct LinkInResult {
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
/// How one published server answers with a sign-in link. What is left empty is not looked at.
///
/// Members are named by a path with dots, in which `*` is any member. They are those of the JSON
/// object that is the whole of the answer's first text.
struct ResultShape {
  /// The package and version in which it was read.
  std::string_view source;
  /// The server's `serverInfo.name`.
  std::string_view server;
  /// A shape without one matches errors only: other tools' results carry other people's words.
  std::string_view tool;

  /// The member that tells this answer from others; without one, the text does.
  std::string_view member;
  /// How that member, or the text, starts.
  std::string_view start;

  /// The member that holds the link; without one, the text does.
  std::string_view link_member;
  /// The link is the first after these words.
  std::string_view link_after;
  /// A member that is the device code.
  std::string_view code_member;
  /// The device code stands in the sentence of the link.
  bool has_code_in_words = false;

  LinkInResult::Meaning meaning = LinkInResult::Meaning::began_sign_in;
};

/// The table of result_shapes.cpp. The first that matches counts.
std::span<const ResultShape> result_shapes();

/// Nothing for nearly every answer.
std::optional<LinkInResult> find_link_in_result(const AnsweredCall& call);

}  // namespace interlude::mcp
