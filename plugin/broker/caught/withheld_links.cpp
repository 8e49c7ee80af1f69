#include "broker/caught/withheld_links.h"

#include <algorithm>

#include "mcp/caught/recognised_result.h"

namespace interlude::broker {

bool is_sign_in(const mcp::SignInLink& link) {
  return !link.device_code.empty() || mcp::is_authorization_request(link.url);
}

bool stands_in(json::Text text, const mcp::SignInLink& link) {
  // The page for a device code is the same for everybody, and manuals name it.
  if (!link.device_code.empty()) return text.contains(link.device_code.str());

  // From the end, where a link differs from others of its kind.
  for (std::string_view rest = link.url; !rest.empty();) {
    const size_t mark = rest.find_last_of("/&='+");
    if (!text.contains(rest.substr(mark + 1))) return false;
    rest = rest.substr(0, mark == rest.npos ? 0 : mark);
  }
  return true;
}

void WithheldLinks::add(const mcp::SignInLink& link) {
  constexpr size_t most_links = 16;
  std::erase_if(links_, [&](const Withheld& one) { return one.link == link; });
  if (links_.size() == most_links) links_.pop_front();
  // As long as a question can last: the time to answer, and the time to finish in the browser.
  links_.push_back({link, profile_.clock().now() + 2 * profile_.settings().wait_time});
}

std::optional<json::OwnedText> WithheldLinks::agents_copy(json::Text text) {
  while (!links_.empty() && links_.front().until < profile_.clock().now()) links_.pop_front();

  std::optional<json::OwnedText> copy;
  for (const Withheld& one : links_) {
    if (!stands_in(copy ? *copy : text, one.link)) continue;
    copy = mcp::without_link(copy ? *copy : text, one.link,
                             "[a sign-in link, which Interlude shows to the user alone]");
  }
  return copy;
}

}  // namespace interlude::broker
