#pragma once

#include <map>
#include <string>

#include "gateway/calls/call.h"
#include "gateway/lists/catalog.h"

namespace interlude::gateway {

/// Answers `initialize` and `server/discover`. One server is introduced in its own words; all of
/// them as Interlude, with each one's instructions. Only a server with no cached greeting is
/// started for it, and that is waited for briefly.
class ServerDescription {
 public:
  ServerDescription(const Context& context, const Catalog& catalog, ListSource& source)
      : context_(context), catalog_(catalog), source_(source) {}

  /// `answered` runs just after the answer is sent.
  void give(Call& call, Callback<void()> answered);

 private:
  struct Greeting {
    std::optional<mcp::ServerInfo> info;
    /// It outlasts the answer, so that no other process starts that server before the lists come.
    Handle fetching;
    bool is_awaited = false;
  };

  void fetch(const std::string& server, Greeting& known, const SafeText& caller);
  bool is_waiting() const;
  mcp::ServerInfo info() const;

  const Context& context_;
  const Catalog& catalog_;
  ListSource& source_;
  /// By server.
  std::map<std::string, Greeting> greetings_;
  Listeners<> changes_;
  Handle announcing_;
};

}  // namespace interlude::gateway
