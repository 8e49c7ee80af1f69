#pragma once

#include <deque>
#include <optional>
#include <string>

#include "gateway/lists/catalog.h"
#include "gateway/servers/qualified_names.h"

namespace interlude::gateway {

/// What a request is about, as the agent names it.
struct Target {
  /// broker::tools, broker::prompts, or broker::resources for a URI or a template.
  const broker::ListKind* kind = nullptr;
  std::string name;

  bool is_resource() const { return kind == &broker::resources; }
};

struct Route {
  std::string server;
  /// The server's own name for the target.
  std::string name;
};

/// Finds the server that a request is for. A target that no server has fails as `invalid`.
class RequestRouter {
 public:
  RequestRouter(const Context& context, Catalog& catalog) : context_(context), catalog_(catalog) {}

  /// The answer, if it takes no list to give it.
  std::optional<Result<Route>> known(const Target& target) const;
  using Parked = Callback<void(const std::string& server, bool waiting)>;
  /// Fetches the lists that it takes. `done` never runs from within this call. `parked` hears when
  /// the one list that it needs waits for the user.
  Handle resolve(const Target& target, const SafeText& caller, Callback<void(Result<Route>)> done,
                 const Parked& parked = {});

  /// Notes the resources that a tool's result points to, since those need not be in any list.
  void learn_links(const std::string& server, json::Text result);
  /// A server has other resources now, so a template that fits proves nothing until they are
  /// listed.
  void outdate_resources() { has_listed_resources_ = false; }

 private:
  Result<std::string> server_of(const NameParts& parts, const Target& target) const;
  std::optional<Route> listed(const std::string& server, const Target& target) const;
  Result<Route> if_offered(Route route, const Target& target) const;
  std::optional<Route> known_resource(const std::string& uri) const;
  Result<Route> likeliest_resource(const std::string& uri) const;

  const Context& context_;
  Catalog& catalog_;
  bool has_listed_resources_ = false;
  /// The newest last.
  std::deque<Route> links_;
};

}  // namespace interlude::gateway
