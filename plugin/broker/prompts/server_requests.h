#pragma once

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "broker/prompts/link_prompts.h"

namespace interlude::broker {

/// A server's own requests to the person, from their arrival to the end of their interaction.
class ServerRequests {
 public:
  /// The calls that were in flight when a server request came. Any of them may be what it is for.
  struct HeldCalls {
    std::vector<Handle> holds;
    std::vector<SafeText> callers;
    /// Whether any has yet to end.
    Callback<bool()> are_waiting;
  };

  /// `unasked` hears of each link that found nobody to ask, before the server does.
  ServerRequests(const Profile& profile, LinkPrompts& link_prompts,
                 Callback<void(const Error&)> unasked)
      : profile_(profile), link_prompts_(link_prompts), unasked_(std::move(unasked)) {}

  /// `gather` runs only if the user is asked. A failure has been told to the server.
  Result<> receive(mcp::ServerRequest server_request, const Callback<HeldCalls()>& gather);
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
    mcp::ServerRequest server_request;
    LinkPromptPointer link_prompt;
    Handle attending;
    std::unique_ptr<interaction::OpenQuestion> form;
    HeldCalls held_calls;
    Handle closing;
  };
  using Entries = std::list<Entry>;

  Result<> ask(Entries::iterator entry);
  void review(Entries::iterator entry, const interaction::Interaction& interaction);
  void end(Entries::iterator entry, interaction::Event event);
  void close_if_idle(Entries::iterator entry);

  const Profile& profile_;
  LinkPrompts& link_prompts_;
  Callback<void(const Error&)> unasked_;
  Entries entries_;
  Listeners<> answered_;
};

}  // namespace interlude::broker
