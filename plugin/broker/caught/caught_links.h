#pragma once

#include <cstdint>
#include <deque>
#include <list>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "broker/caught/caught_prompt.h"
#include "broker/request.h"
#include "mcp/caught/link_in_result.h"
#include "mcp/caught/logged_link.h"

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
  Reading read_answer(Call& call, const rpc::Answer& answer);
  /// Reads the `words` of a log or progress notification as it does stderr, and gives the copy of
  /// its `params` for an agent, if that differs.
  std::optional<json::OwnedText> read_notification(json::Text params, std::string_view words);

  /// The call waits for the server's start, or has been sent.
  void on_awaiting(Call& call);
  /// Without an answer of the kind that `read_answer` is given.
  void on_attempt_end(const Call& call) { release(call, CaughtPrompt::Ending::abandoned); }
  /// The server has finished starting.
  void on_ready();
  void on_prompt_end(CaughtPrompt& prompt);
  void focus_regained();
  /// The server's process has gone, and with it whatever listened for the user.
  void lose_all();

  /// Stopping the server now would lose a question, or a sign-in that the user is in the middle of.
  bool is_unfinished() const;

 private:
  struct Link {
    mcp::SignInLink link;
    interaction::LinkOrigin origin;

    mcp::LinkDemand demand() const {
      return {.url = link.url, .origin = origin, .device_code = link.device_code};
    }
  };

  struct Withheld {
    mcp::SignInLink link;
    Duration until;
  };

  /// Links that come this close together are taken to be about one thing.
  static constexpr Duration same_moment = std::chrono::seconds(1);
  /// A server that keeps a call this long is taken to be waiting for the user.
  static constexpr Duration time_to_answer_alone = std::chrono::seconds(3);

  bool is_within(std::optional<Duration> since, Duration span) const {
    return since && profile_.clock().now() - *since <= span;
  }

  // caught_links.cpp finds the links.
  bool on_opened(std::string_view url);
  void on_printed(std::string_view line, bool is_for_agents);
  void delay(Link link);
  std::optional<mcp::LinkInResult> recognise(const Request& request,
                                             const rpc::Answer& answer) const;
  void withhold(const mcp::SignInLink& link);
  std::optional<json::OwnedText> agents_copy(json::Text text);
  bool is_in_a_request(const mcp::SignInLink& link) const;

  // caught_links_asking.cpp makes questions of them.
  /// Fails if the user will not see the link.
  Result<> take(Link link);
  Result<> merge_or_ask(const Link& link, Destination destination);
  bool supersedes(const Link& link, const LinkPrompt& link_prompt) const;
  Result<> ask(const Link& link, Destination destination);
  void leave_out(const Link& link);
  void ask_about_left_out();
  void join(const LinkPromptPointer& link_prompt, const Link& link);
  void release(const Call& call, CaughtPrompt::Ending ending);
  void give_up(const std::vector<uint64_t>& calls, const Link& link, const Error& why);
  void note_request();
  void for_each_prompt(const Callback<void(CaughtPrompt&)>& action);

  Server& server_;
  const Profile& profile_;
  std::list<CaughtPrompt> prompts_;
  /// The sign-in links that it has lately brought, which no agent's copy may repeat.
  std::deque<Withheld> withheld_;
  mcp::LoggedLinkReader reader_;

  /// A link that waits a second for a better one, or for its code.
  std::optional<Link> delayed_;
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
