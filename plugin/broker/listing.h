#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "broker/broker.h"

namespace interlude::broker {

/// One of MCP's paged lists.
struct ListKind {
  const char* method;
  /// The member of a result that holds the items.
  std::string_view member;
  std::string_view capability;
  /// The member of an item that tells it from the others.
  std::string_view key = "name";
};

inline constexpr ListKind tools{"tools/list", "tools", "tools"};
inline constexpr ListKind prompts{"prompts/list", "prompts", "prompts"};
inline constexpr ListKind resources{"resources/list", "resources", "resources", "uri"};
inline constexpr ListKind resource_templates{"resources/templates/list", "resourceTemplates",
                                             "resources", "uriTemplate"};

/// The items of every page, each as the JSON text that it came in. A server that does not offer
/// the list has none. `done` never runs from within this call. `parked` is an Observer's.
Handle list_all(Broker& broker, const std::string& server, const ListKind& kind,
                const SafeText& caller, Callback<void(Result<std::vector<json::OwnedText>>)> done,
                const Callback<void(bool)>& parked = {});

/// A page's cursor, of whatever type. Empty if it has none.
json::Text next_cursor(json::Text page);

/// The paging alone: sends `first` and its successors through `send`, filling in method and cursor.
Handle list_pages(Callback<Handle(Request, Observer)> send, Request first, const ListKind& kind,
                  Callback<void(Result<std::vector<json::OwnedText>>)> done);

}  // namespace interlude::broker
