#pragma once

#include <deque>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "dialect.h"
#include "wire.h"

namespace interlude::simulation {

/// An MCP server behind its transport. It wants the person for most calls, and is not always quick,
/// consistent or honest about it. It lasts the whole run, through any number of sessions.
class Service {
 public:
  Service(Context& context, std::string name, Dialect dialect)
      : context_(context), name_(std::move(name)), dialect_(dialect) {}

  const std::string& name() const { return name_; }
  Dialect dialect() const { return dialect_; }
  bool is_stateless() const { return dialect_ == Dialect::input_required; }
  bool has_own_requests() const { return !is_stateless() && dialect_ != Dialect::caught; }

  void hear(Incoming message);
  /// The person has finished at this link, which may be another server's.
  void visit(const std::string& url);
  bool cannot_announce(const std::string& url) const;
  /// Gives it a chance to say what nobody asked for.
  void make_trouble();

 private:
  using Request = std::shared_ptr<const Incoming>;

  /// A question that it has put.
  struct Errand {
    Ask ask;
    std::string page;
    /// The request that brought it up.
    Request cause;
    /// The `interaction/track` requests for it.
    std::vector<Request> trackers;
    /// It is a request of its own, and `cause` waits for the answer.
    bool holds_cause = false;
    /// Its link was opened or printed, and `cause` waits for the person to finish there.
    bool awaits_redirect = false;
    bool is_finished = false;
  };

  void greet(const Request& request);
  void serve(const Request& call);
  void refuse(const Request& call);
  std::vector<Ask> make_up_asks(const Request& call);
  Errand& make_up_errand(const Request& cause, bool may_be_form);
  void server_request(const Request& cause, bool holds_cause);
  void hear_answer(const Incoming& answer);
  void track(const Request& request);
  void announce_completion(Errand& errand);

  // In caught_dialects.cpp.
  void bring_link(const Request& request);
  void open_or_print(const Errand& errand);
  void print(const Session& session, const std::string& line);
  void answer_with_link(const Request& call, const Errand& errand);
  bool is_signed_in_for(CallNumber call) const;
  void take_redirect(Errand& errand);

  void succeed(const Request& request);
  void fail(const Request& request, int code);
  /// False if the line is closed.
  bool respond(const Request& request, const rpc::Answer& answer);
  void say(const Line& line, const std::string& message);
  Errand* errand_with(std::string_view id);

  Context& context_;
  std::string name_;
  Dialect dialect_;
  std::deque<Errand> errands_;
  /// What each call was last refused for.
  std::map<CallNumber, std::vector<Ask>> demanded_;
  /// The calls that have had a link of theirs finished.
  std::set<CallNumber> cleared_;
  /// The attempts, by call and number, of which it has reported progress.
  std::set<std::pair<CallNumber, unsigned>> progressed_;
  Request newest_call_;
};

}  // namespace interlude::simulation
