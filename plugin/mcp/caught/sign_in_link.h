#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/json/json_text.h"

/// Finds links and device codes in a server's own sentences.
namespace interlude::mcp {

struct SignInLink {
  /// Not yet judged.
  std::string url;
  /// To type on the page, or empty. Letters, digits and hyphens only.
  SafeText device_code;

  bool operator==(const SignInLink&) const = default;
};

/// Each http or https link in `text`, less the punctuation of the sentence around it.
std::vector<std::string_view> links_in(std::string_view text);

/// The decoded value of a query parameter, or nothing.
std::string query_value(std::string_view url, std::string_view name);

/// Whether it has `response_type` and `client_id`, as an OAuth authorization request must.
bool is_authorization_request(std::string_view url);

/// An authorization request or a device code, as opposed to a page that is only worth a look.
bool is_sign_in(const SignInLink& link);

/// Whether the link stands in that JSON text, however its punctuation is escaped there.
bool stands_in(json::Text text, const SignInLink& link);

bool is_device_code(std::string_view word);

/// The device code that follows the word "code", or nothing.
std::string_view device_code_in(std::string_view text);

/// Every key and string within `value`, in order and still quoted.
std::vector<json::Text> strings_within(json::Text value);

/// Those strings decoded, a line each. One that holds JSON itself is read in the same way.
std::string words_within(json::Text value);

/// An agent's copy of a result or an error object: the same JSON, with `sentence` wherever
/// the link stood, however it was escaped, and without the device code. Other strings keep their
/// bytes. The sentence loses its quotation marks, as the text around it may be JSON or code itself.
json::OwnedText without_link(json::Text answer, const SignInLink& link, std::string_view sentence);

}  // namespace interlude::mcp
