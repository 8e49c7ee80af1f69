#pragma once

#include <span>
#include <string_view>

#include "mcp/caught/recognised_result.h"

namespace interlude::mcp {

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

  RecognisedResult::Meaning meaning = RecognisedResult::Meaning::began_sign_in;
};

/// The first that matches counts.
std::span<const ResultShape> result_shapes();

}  // namespace interlude::mcp
