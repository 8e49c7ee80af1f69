#include "mcp/handshake/handshake.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"
#include "mcp/handshake/transitions.h"
#include "mcp/stateless/stateless.h"

namespace interlude::mcp {
namespace {

using handshake::Action;
using handshake::Condition;
using handshake::Event;

/// How long the second of two answers may lag the first.
constexpr Duration answer_lag{250};
/// For the probe, when all signs are that the server has no other greeting.
constexpr std::chrono::seconds longest_probe_wait{45};

bool lists(json::Text revisions, std::string_view revision) {
  return std::ranges::any_of(json::elements(revisions),
                             [&](json::Text one) { return json::as_string(one) == revision; });
}

std::optional<std::string_view> newest_handshake_revision(json::Text revisions) {
  for (const std::string_view revision : handshake_revisions) {
    if (lists(revisions, revision)) return revision;
  }
  return std::nullopt;
}

json::Text supported_revisions(const rpc::Answer& error) {
  return json::member(json::member(error.json, "data"), "supported");
}

ServerInfo read_server_info(std::string_view revision, json::Text result, json::Text identity) {
  return {.revision = std::string(revision),
          .capabilities = json::OwnedText(json::member(result, "capabilities")),
          .implementation = json::OwnedText(identity),
          .instructions = json::OwnedText(json::member(result, "instructions"))};
}

/// No other greeting would fare better.
bool is_final(const Failure& failure) {
  const bool got_through =
      failure.http_status != 0 || failure.error.reason == Reason::outcome_unknown;
  return failure.challenge || !got_through || failure.http_status == 429;
}

/// If the refusal is about the revision: the newest older one that it names, or else the next.
std::optional<std::string_view> revision_after(const Failure& refusal, std::string_view offered) {
  const std::string words = ascii_lower(refusal.error.message);
  const auto is_named = [&](std::string_view text) { return words.find(text) != words.npos; };
  const auto older = std::ranges::find(handshake_revisions, offered) + 1;
  if (older == handshake_revisions.end()) return std::nullopt;
  const auto named = std::find_if(older, handshake_revisions.end(), is_named);
  if (named != handshake_revisions.end()) return *named;
  return is_named("version") ? std::optional(*older) : std::nullopt;
}

/// Strict older servers refuse an `initialize` that holds anything they do not know.
bool may_be_strict(const Failure& refusal) {
  const int status = refusal.http_status;
  return refusal.error.reason == Reason::invalid || status == 400 || status == 422 || status == 500;
}

/// The table in transitions.cpp decides each step; this reads the answers and does the sending.
class Handshake {
 public:
  Handshake(Ports ports, const Target& target, Abilities abilities, HandshakeKind handshake_kind,
            Connection::Inbox inbox, HandshakeEvents events)
      : ports_(ports),
        target_(target),
        abilities_(abilities),
        handshake_kind_(handshake_kind),
        inbox_(std::move(inbox)),
        events_(std::move(events)) {
    const auto* address = std::get_if<HttpAddress>(&target.address);
    open(!address               ? Connection::Kind::stdio
         : address->prefers_sse ? Connection::Kind::sse
                                : Connection::Kind::streamable_http);
  }

 private:
  void handle(Event event) {
    const auto next = handshake::transition(
        state_, event, [this](Condition condition) { return holds(condition); });
    if (!next) return;
    state_ = next->to;
    act(next->action);
  }

  void handle(Event event, const Failure& failure) {
    failure_ = failure;
    if (event == Event::initialize_refused && !first_refusal_) first_refusal_ = failure;
    handle(event);
  }

  bool holds(Condition condition) const {
    const bool is_sse = connection_->kind() == Connection::Kind::sse;
    const bool expects_initialize = handshake_kind_ == HandshakeKind::handshake;
    const int status = failure_.http_status;
    switch (condition) {
      case Condition::always: return true;
      case Condition::is_process: return is_stdio();
      case Condition::skips_probe: return is_sse || expects_initialize;
      case Condition::skipped_probe: return !is_sse && expects_initialize && probes_ == 0;
      case Condition::was_restarted: return is_stdio() && is_second_try_;
      case Condition::may_have_exited_on_greeting:
        return is_stdio() && !is_second_try_ && probes_ > 0;
      case Condition::can_offer_less:
        return declaration_ != Declaration::nothing && may_be_strict(failure_);
      case Condition::has_offered_least: return declaration_ == Declaration::nothing;
      case Condition::other_transport_may_work: {
        const bool gave_no_endpoint =
            is_sse && state_ == handshake::State::connecting && !is_final(failure_);
        return !is_second_try_ && (gave_no_endpoint || status == 400 || status == 404 ||
                                   status == 405 || status == 406);
      }
    }
    return false;
  }

  void act(Action action) {
    switch (action) {
      case Action::none: return;
      case Action::probe: return probe();
      case Action::probe_and_wait:
        probe();
        return wait(handshake_kind_ == HandshakeKind::stateless
                        ? longest_probe_wait
                        : std::chrono::seconds(is_stdio() ? 1 : 3));
      case Action::initialize: return initialize();
      case Action::offer_less: return offer_less();
      case Action::wait_for_initialize: return wait(answer_lag);
      case Action::wait_for_probe: return wait(is_stdio() ? answer_lag : 4 * answer_lag);
      case Action::wait_for_last_probe: {
        const bool lacks_initialize = refusal_code_ == rpc::code::method_not_found ||
                                      refusal_code_ == code::unsupported_version;
        return wait(lacks_initialize ? longest_probe_wait : answer_lag);
      }
      case Action::restart_with_probe: return restart(HandshakeKind::stateless);
      case Action::restart_with_initialize: return restart(HandshakeKind::handshake);
      case Action::try_other_transport: return try_other_transport();
      case Action::begin_session: return begin_session();
      case Action::succeed: return succeed();
      case Action::fail: return fail();
    }
  }

  void on_probe(const Response& response) {
    probing_.reset();
    if (const auto* failure = std::get_if<Failure>(&response)) {
      // A gateway may want a key for every method that it does not know. If `initialize` fails too,
      // signing in is the thing to try.
      if (failure->challenge) first_refusal_ = *failure;
      return is_final(*failure) && !failure->challenge ? handle(Event::probe_hopeless, *failure)
                                                       : handle(Event::probe_refused);
    }
    const auto& answer = std::get<rpc::Answer>(response);
    if (answer.is_error) return on_probe_error(answer);
    if (!lists(json::member(answer.json, "supportedVersions"), stateless_revision)) {
      return handle(Event::probe_refused);
    }
    info_ = read_server_info(stateless_revision, answer.json,
                             json::member(json::member(answer.json, "_meta"), meta::server_info));
    handle(Event::probe_taken);
  }

  void on_probe_error(const rpc::Answer& error) {
    const json::Text supported = supported_revisions(error);
    if (error.error_code() == code::unsupported_version && json::is_array(supported)) {
      if (lists(supported, stateless_revision) && probes_ < 2) {
        return handle(Event::probe_wanted_again);
      }
      const auto older = newest_handshake_revision(supported);
      if (!older) return handle(Event::probe_hopeless, no_common_revision(supported));
      offered_revision_ = *older;
    }
    handle(Event::probe_refused);
  }

  void on_initialize(const Response& response) {
    initializing_.reset();
    if (const auto* failure = std::get_if<Failure>(&response)) {
      const bool is_hopeless = failure->error.reason != Reason::invalid && is_final(*failure);
      return handle(is_hopeless ? Event::initialize_hopeless : Event::initialize_refused, *failure);
    }
    const auto& answer = std::get<rpc::Answer>(response);
    if (!answer.is_error) return on_initialized(answer.json);

    refusal_code_ = answer.error_code();
    handle(Event::initialize_refused, refusal(answer));
  }

  void on_initialized(json::Text result) {
    const json::Text chosen = json::member(result, "protocolVersion");
    // Early servers name the draft that 2024-11-05 was published from.
    const auto revision = chosen == R"("2024-10-07")"
                              ? handshake_revisions.back()
                              : newest_handshake_revision(json::list_of({chosen}));
    if (!revision) return handle(Event::unknown_revision, no_common_revision(chosen));
    info_ = read_server_info(*revision, result, json::member(result, "serverInfo"));
    handle(Event::initialize_taken);
  }

  void open(Connection::Kind kind) {
    connection_.reset();
    probing_.reset();
    initializing_.reset();
    timer_.reset();
    connection_ = std::make_unique<Connection>(ports_, target_, kind, inbox_,
                                               [this] { handle(Event::connected); });
    connection_->on_end([this](const Failure& failure) { handle(Event::disconnected, failure); });
  }

  void probe() {
    ++probes_;
    probing_ = StatelessSender(abilities_)
                   .request(*connection_, "server/discover", {},
                            [this](const auto& got) { on_probe(got); });
  }

  void initialize() {
    timer_.reset();
    const json::OwnedText params =
        json::object_of({{"protocolVersion", json::quote(offered_revision_)},
                         {"capabilities", handshake_capabilities(declaration_, abilities_)},
                         {"clientInfo", client_info()}});
    initializing_ =
        connection_->request("initialize", params, [this](const auto& got) { on_initialize(got); });
  }

  void offer_less() {
    if (const auto older = revision_after(failure_, offered_revision_)) {
      offered_revision_ = *older;
      return initialize();
    }
    declaration_ = static_cast<Declaration>(static_cast<int>(declaration_) + 1);
    if (declaration_ == Declaration::nothing) offered_revision_ = handshake_revisions.back();
    initialize();
  }

  void wait(Duration time) {
    timer_ = ports_.clock.after(time, [this] { handle(Event::silence); });
  }

  void restart(HandshakeKind handshake_kind) {
    handshake_kind_ = handshake_kind;
    was_slow_ = true;
    is_second_try_ = true;
    probes_ = 0;
    open(Connection::Kind::stdio);
  }

  void try_other_transport() {
    is_second_try_ = true;
    if (!first_refusal_) first_refusal_ = failure_;
    declaration_ = Declaration::everything;
    offered_revision_ = handshake_revisions.front();
    open(connection_->kind() == Connection::Kind::sse ? Connection::Kind::streamable_http
                                                      : Connection::Kind::sse);
  }

  void begin_session() {
    // Over HTTP silence is more often a cold start than an older server, so it is not remembered.
    was_slow_ |= std::exchange(probing_, {}) && is_stdio();
    connection_->begin_session(info_->revision, [this] { handle(Event::session_begun); });
  }

  void succeed() {
    probing_.reset();
    initializing_.reset();
    timer_.reset();
    events_.greeted({std::move(connection_), std::move(*info_), was_slow_});
  }

  void fail() {
    const bool says_more = failure_.challenge || failure_.error.reason == Reason::blocked;
    Failure reported = says_more ? failure_ : first_refusal_.value_or(failure_);
    // No call has been sent yet, so no outcome is in doubt.
    const Reason reason = reported.error.reason;
    if (reason == Reason::outcome_unknown || reason == Reason::invalid) {
      reported.error.reason = Reason::unavailable;
    }
    if (reported.cause == Cause::broke_off) reported.cause = Cause::other;
    reported.rpc_error = {};
    events_.failed(reported);
  }

  Failure refusal(const rpc::Answer& error) const {
    const json::Text supported = supported_revisions(error);
    const std::string words =
        concat(error.error_message(), supported.empty() ? "" : "; it supports ", supported);
    return {{Reason::invalid,
             concat(target_.subject, " refused to begin a session (",
                    safe_text(safe_log_line(words), 200), "); check its entry and its log.")}};
  }

  Failure no_common_revision(json::Text offered) const {
    return {
        {Reason::unavailable,
         concat(target_.subject, " speaks no MCP revision that Interlude knows (it offers ",
                offered.empty() ? "none" : safe_text(offered, 100), "); update one of the two.")}};
  }

  bool is_stdio() const { return connection_->kind() == Connection::Kind::stdio; }

  Ports ports_;
  const Target& target_;
  Abilities abilities_;
  HandshakeKind handshake_kind_;
  Connection::Inbox inbox_;
  HandshakeEvents events_;

  handshake::State state_ = handshake::State::connecting;
  std::unique_ptr<Connection> connection_;
  Handle probing_;
  Handle initializing_;
  Handle timer_;

  /// The second try is another start of a process, or the other transport over HTTP.
  bool is_second_try_ = false;
  bool was_slow_ = false;
  /// In this try.
  int probes_ = 0;
  /// Of the newest error in answer to `initialize`.
  int refusal_code_ = 0;
  Declaration declaration_ = Declaration::everything;
  std::string_view offered_revision_ = handshake_revisions.front();
  /// What came with the newest event that is bad news.
  Failure failure_;
  /// Later tries are guesses, so the first refusal is the one to report.
  std::optional<Failure> first_refusal_;
  std::optional<ServerInfo> info_;
};

}  // namespace

Handle begin_handshake(Ports ports, const Target& target, Abilities abilities, HandshakeKind hint,
                       Connection::Inbox inbox, HandshakeEvents events) {
  return Handle::owning(std::make_unique<Handshake>(ports, target, abilities, hint,
                                                    std::move(inbox), std::move(events)));
}

}  // namespace interlude::mcp
