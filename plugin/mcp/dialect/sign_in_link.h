#pragma once

#include <string>
#include <string_view>
#include <vector>

/// Finds links and device codes in a server's own sentences.
namespace interlude::mcp {

struct SignInLink {
  /// Not yet judged.
  std::string url;
  /// To type on the page, or empty. Letters, digits and hyphens only, so it is safe to show.
  std::string device_code;

  bool operator==(const SignInLink&) const = default;
};

/// Each http or https link in `text`, less the punctuation of the sentence around it.
std::vector<std::string_view> links_in(std::string_view text);

/// Whether it has `response_type` and `client_id`, as an OAuth authorization request must.
bool is_authorization_request(std::string_view url);

bool is_device_code(std::string_view word);

/// The device code that follows the word "code", or nothing.
std::string_view device_code_in(std::string_view text);

}  // namespace interlude::mcp
