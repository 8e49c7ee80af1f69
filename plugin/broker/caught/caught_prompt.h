#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "broker/prompts/link_prompts.h"
#include "mcp/caught/sign_in_link.h"

namespace interlude::broker {

/// One caught link before the user, and the calls that are held for it. The server does not say
/// which call a link is for, nor when the user has finished, so this judges both from what it does.
class CaughtPrompt {
 public:
  /// Holds the server's start, if that is under way. The end of its link prompt destroys it.
  CaughtPrompt(Server& server, LinkPromptPointer link_prompt);

  const LinkPromptPointer& link_prompt() const { return link_prompt_; }
  mcp::SignInLink link() const { return {link_prompt_->url(), link_prompt_->device_code()}; }
  std::vector<uint64_t> held_calls() const;
  /// A call that was under way when the link came still waits.
  bool holds_a_first_call() const;
  /// The link came while the server ran that one call, which it has yet to answer.
  bool is_for_one_call() const {
    return !came_during_start_ && held_.size() == 1 && holds_a_first_call();
  }
  /// The user's part can only be finished while the server runs.
  bool needs_server() const;

  /// Holds that call too, if the server may well keep it waiting for the same link.
  void consider(Call& call);
  void hold(Call& call);
  /// How a held call's attempt has ended.
  enum class Ending { succeeded, failed, answered_with_link, abandoned };
  void release(const Call& call, Ending ending);
  void on_ready();
  /// The user is back from the browser.
  void close_soon();

 private:
  void on_signal(LinkPrompt::Signal signal);
  void watch_redirect_port();
  bool is_redirect_port_taken() const;
  void close_after(Duration delay);

  Server& server_;
  LinkPromptPointer link_prompt_;
  Handle watching_;
  /// While any call is held.
  Handle waiting_;
  std::map<uint64_t, Handle> held_;
  Handle holding_start_;
  Handle holding_other_processes_;
  bool came_during_start_;
  /// The server has answered a tool's call without the user, so it does not wait for them.
  bool has_answered_a_tool_ = false;

  bool was_listening_ = false;
  Handle next_look_;
  Handle closing_;
};

}  // namespace interlude::broker
