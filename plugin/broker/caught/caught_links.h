#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "broker/caught/caught_prompt.h"
#include "broker/caught/withheld_links.h"
#include "broker/request.h"
#include "mcp/caught/logged_link.h"
#include "mcp/caught/recognised_result.h"

namespace interlude::broker {

/// The links that one server brings without asking: through an opener, in its log or in an answer.
/// It makes one question of all that belong together. docs/servers.md gives the rules.
class CaughtLinks {
 public:
  explicit CaughtLinks(Server& server);

  /// For the server's transport. Empty if its entry says `"catchLinks": false`.
  mcp::LinkCatching catching();

  /// What an answer turns out to be: itself, a refusal, or the copy that its caller gets instead.
  using Reading = std::variant<std::monostate, mcp::Refusal, json::OwnedText>;
  Reading read_answer(const Call& call, const rpc::Answer& answer);
  /// Reads the `words` of a log or progress notification as it does stderr, and gives the copy of
  /// its `params` for an agent, if that differs.
  std::optional<json::OwnedText> read_notification(json::Text params, std::string_view words);

  /// The call waits for the server's start, or has been sent.
  void on_awaiting(Call& call);
  /// Without an answer of the kind that `read_answer` is given.
  void on_attempt_end(const Call& call) { release(call, CaughtPrompt::Ending::abandoned); }
  void on_start_end(bool is_ready);
  void focus_regained();
  /// The server's process has gone, and with it whatever listened for the user.
  void lose_all();

  /// Stopping the server now would lose a question, or a sign-in that the user is in the middle of.
  bool is_unfinished() const;

 private:
  struct Link {
    mcp::SignInLink link;
    interaction::LinkOrigin origin;
  };

  bool on_opened(std::string_view url);
  void on_printed(std::string_view line, bool is_for_agents);
  void put_off(Link link);
  /// Fails if the user will not see the link.
  Result<> take(Link link);
  Result<> merge_or_ask(const Link& link, Destination destination);
  bool supersedes(const Link& link, const LinkPrompt& link_prompt) const;
  Result<> ask(const Link& link, Destination destination);
  void leave_out(const Link& link);
  void ask_about_left_out();
  void join(const LinkPromptPointer& link_prompt, const Link& link);
  void release(const Call& call, CaughtPrompt::Ending ending);
  void on_prompt_end(CaughtPrompt& prompt);
  void give_up(const std::vector<uint64_t>& calls, const Link& link, const Error& why);

  std::optional<mcp::RecognisedResult> recognise(const Request& request,
                                                 const rpc::Answer& answer) const;
  void note_request();
  std::vector<uint64_t> awaiting_calls() const;
  bool is_in_a_request(const mcp::SignInLink& link) const;
  void for_each_prompt(const Callback<void(CaughtPrompt&)>& action);

  Server& server_;
  const Profile& profile_;
  std::list<CaughtPrompt> prompts_;
  WithheldLinks withheld_;
  mcp::LoggedLinkReader reader_;

  /// A link that waits a second for a better one, or for its code.
  std::optional<Link> put_off_;
  Handle asking_soon_;
  /// A link that the user has turned down, for which the server may still keep calls waiting.
  std::optional<Link> turned_down_;
  uint64_t turned_down_at_ = 0;
  Handle asking_again_;
  Handle giving_up_start_;

  /// Sign-in links that gave way to another's prompt, each with the calls that it may be for.
  std::deque<std::pair<Link, std::vector<uint64_t>>> left_out_;
  Handle asking_about_left_out_;

  /// When the newest call began to await the server, by Services::next_number.
  uint64_t last_request_ = 0;
  size_t questions_since_request_ = 0;
  std::optional<mcp::SignInLink> last_link_;
  std::optional<Duration> answered_at_;
  std::optional<Duration> opened_or_answered_at_;
  std::optional<Duration> left_out_at_;
  Lifetime lifetime_;
};

}  // namespace interlude::broker
