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
  /// To type on the page, or empty. Letters, digits and hyphens only, so it is safe to show.
  SafeText device_code;

  bool operator==(const SignInLink&) const = default;
};

/// Each http or https link in `text`, less the punctuation of the sentence around it.
std::vector<std::string_view> links_in(std::string_view text);

/// The decoded value of a query parameter, or nothing.
std::string query_value(std::string_view url, std::string_view name);

/// Whether it has `response_type` and `client_id`, as an OAuth authorization request must.
bool is_authorization_request(std::string_view url);

bool is_device_code(std::string_view word);

/// The device code that follows the word "code", or nothing.
std::string_view device_code_in(std::string_view text);

/// Every key and string within `value`, in order and still quoted.
std::vector<json::Text> strings_within(json::Text value);

/// Those strings decoded, a line each. One that holds JSON itself is read in the same way.
std::string words_within(json::Text value);

}  // namespace interlude::mcp
