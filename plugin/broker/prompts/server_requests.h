#pragma once

#include <list>
#include <memory>
#include <vector>

#include "broker/prompts/link_prompts.h"

namespace interlude::broker {

/// What a server is told of an interaction as it now stands.
mcp::Consent consent_of(const interaction::Interaction& interaction);

/// A server's own requests to the person, from their arrival to the end of their interaction.
class ServerRequests {
 public:
  explicit ServerRequests(Server& server) : server_(server) {}

  void receive(mcp::ServerRequest request);
  /// The server has cancelled its request with that id, so it gets no answer.
  void withdraw(json::Text request_id);
  /// The user is back. Waits that nobody tracks and no call is held for go after a minute, since
  /// they may have come to read a code in the message.
  void close_idle_soon();
  /// Nobody can be asked, so the server is told no. A link stays for the user to open later.
  void refuse_all(const Error& remedy);
  /// The session has ended.
  void lose_all();

  /// The server is waiting for the person's answer to one.
  bool is_asking() const;
  /// Hears when that ceases to be so.
  Handle on_answered(Callback<void()> listener) { return answered_.add(std::move(listener)); }

 private:
  struct Entry {
    mcp::ServerRequest request;
    LinkPromptPointer link_prompt;
    Handle waiting;
    std::unique_ptr<interaction::OpenQuestion> form;
    /// Those that were in flight when it came. Any of them may be what it is for.
    std::vector<uint64_t> calls;
    Handle holding_calls;
    Handle closing;
  };
  using Entries = std::list<Entry>;

  Result<> ask(Entries::iterator entry);
  void review(Entries::iterator entry, const interaction::Interaction& interaction);
  void end(Entries::iterator entry, interaction::Event event);
  void close_if_idle(Entries::iterator entry);

  Server& server_;
  Entries entries_;
  Listeners<> answered_;
};

}  // namespace interlude::broker
