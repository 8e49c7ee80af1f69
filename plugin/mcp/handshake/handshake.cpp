#include "mcp/handshake/handshake.h"

#include <algorithm>
#include <utility>

#include "core/text/strings.h"
#include "core/text/text.h"

namespace interlude::mcp {
namespace {

/// How long the second of two answers may lag the first.
constexpr Duration answer_lag{250};
/// For the probe, when all signs are that the server has no other greeting.
constexpr std::chrono::seconds probe_patience{45};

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

}  // namespace

Handshake::Handshake(Ports ports, const Target& target, bool draws_forms,
                     HandshakeKind handshake_kind, Connection::Inbox inbox, Events events)
    : ports_(ports),
      target_(target),
      draws_forms_(draws_forms),
      handshake_kind_(handshake_kind),
      inbox_(std::move(inbox)),
      events_(std::move(events)) {
  const auto* address = std::get_if<HttpAddress>(&target.address);
  open(!address               ? Connection::Kind::stdio
       : address->prefers_sse ? Connection::Kind::sse
                              : Connection::Kind::streamable_http);
}

void Handshake::open(Connection::Kind kind) {
  connection_.reset();
  probing_.reset();
  initializing_.reset();
  timer_.reset();
  info_.reset();
  is_open_ = false;
  connection_ = std::make_unique<Connection>(ports_, target_, kind, inbox_, [this] { greet(); });
  connection_->on_end([this](const Failure& failure) { on_end(failure); });
}

void Handshake::greet() {
  is_open_ = true;
  if (handshake_kind_ == HandshakeKind::handshake || connection_->kind() == Connection::Kind::sse)
    return initialize();
  probe();
  if (restarted_) return;

  // Silence is either an older server or a slow start, and only asking both ways tells which.
  const auto wait_time = handshake_kind_ == HandshakeKind::stateless
                             ? probe_patience
                             : std::chrono::seconds(is_stdio() ? 1 : 3);
  timer_ = ports_.clock.after(wait_time, [this] { initialize(); });
}

void Handshake::on_end(const Failure& failure) {
  if (is_stdio() && is_open_ && probes_ > 0 && !restarted_) {
    // Whichever of the two greetings it did not understand may have ended it.
    return restart(info_ && info_->is_stateless() ? HandshakeKind::stateless
                                                  : HandshakeKind::handshake);
  }
  if (!try_other_transport(failure)) fail(failure);
}

void Handshake::probe() {
  ++probes_;
  probing_ =
      StatelessSender(draws_forms_)
          .request(*connection_, "server/discover", {}, [this](const auto& got) { on_probe(got); });
}

void Handshake::on_probe(const Response& response) {
  probing_.reset();
  if (const auto* failure = std::get_if<Failure>(&response)) {
    return is_final(*failure) ? fail(*failure) : fall_back();
  }
  const auto& answer = std::get<rpc::Answer>(response);
  if (answer.is_error) return on_probe_error(answer);
  if (!lists(json::member(answer.json, "supportedVersions"), stateless_revision))
    return fall_back();
  on_discovered(answer.json);
}

void Handshake::on_probe_error(const rpc::Answer& error) {
  const json::Text supported = supported_revisions(error);
  if (error.error_code() == code::unsupported_version && json::is_array(supported)) {
    if (lists(supported, stateless_revision) && probes_ < 2) return probe();
    const auto older = newest_handshake_revision(supported);
    if (!older) return fail(no_common_revision(supported));
    offered_revision_ = *older;
  }
  fall_back();
}

void Handshake::on_discovered(json::Text result) {
  // A process that took `initialize` as well goes on to act as an older server.
  if (info_ && is_stdio()) return restart(HandshakeKind::stateless);
  info_ = read_server_info(stateless_revision, result,
                           json::member(json::member(result, "_meta"), meta::server_info));
  if (!initializing_ || !is_stdio()) return succeed();
  timer_ = ports_.clock.after(answer_lag, [this] { restart(HandshakeKind::stateless); });
}

void Handshake::fall_back() {
  if (initializing_ || info_) return;
  timer_.reset();
  if (first_refusal_ && declaration_ == Declaration::nothing) return fail(*first_refusal_);
  initialize();
}

void Handshake::initialize() {
  const json::OwnedText params =
      json::object_of({{"protocolVersion", json::quote(offered_revision_)},
                       {"capabilities", handshake_capabilities(declaration_, draws_forms_)},
                       {"clientInfo", client_info()}});
  initializing_ =
      connection_->request("initialize", params, [this](const auto& got) { on_initialize(got); });
}

void Handshake::on_initialize(const Response& response) {
  initializing_.reset();
  const auto* answer = std::get_if<rpc::Answer>(&response);
  const bool is_taken = answer && !answer->is_error;
  if (info_) return is_taken ? restart(HandshakeKind::stateless) : succeed();
  if (is_taken) return on_initialized(answer->json);
  if (!answer) return on_initialize_refused(std::get<Failure>(response));

  if (const auto older = newest_handshake_revision(supported_revisions(*answer))) {
    offered_revision_ = *older;
  }
  lacks_initialize_ = answer->error_code() == rpc::code::method_not_found ||
                      answer->error_code() == code::unsupported_version;
  on_initialize_refused(refusal(*answer));
}

void Handshake::on_initialized(json::Text result) {
  const json::Text chosen = json::member(result, "protocolVersion");
  const auto revision = newest_handshake_revision(json::list_of({chosen}));
  if (!revision) return fail(no_common_revision(chosen));
  info_ = read_server_info(*revision, result, json::member(result, "serverInfo"));

  const auto begin = [this] {
    // Over HTTP silence is more often a cold start than an older server, so it is not remembered.
    was_slow_ |= std::exchange(probing_, {}) && is_stdio();
    connection_->begin_session(info_->revision, [this] { succeed(); });
  };
  if (!probing_) return begin();
  timer_ = ports_.clock.after(is_stdio() ? answer_lag : 4 * answer_lag, begin);
}

void Handshake::on_initialize_refused(const Failure& failure) {
  const int status = failure.http_status;
  const bool is_rpc_error = failure.error.reason == Reason::invalid;
  if (!is_rpc_error && is_final(failure)) return fail(failure);
  if (!first_refusal_) first_refusal_ = failure;

  const bool may_be_strict = is_rpc_error || status == 400 || status == 422 || status == 500;
  if (may_be_strict && declaration_ != Declaration::nothing) {
    declaration_ = static_cast<Declaration>(static_cast<int>(declaration_) + 1);
    if (declaration_ == Declaration::nothing) offered_revision_ = handshake_revisions.back();
    return initialize();
  }

  declaration_ = Declaration::nothing;
  if (probing_) {
    timer_ = ports_.clock.after(lacks_initialize_ ? probe_patience : answer_lag,
                                [this, failure] { fail(failure); });
    return;
  }
  // The kind of handshake that was remembered is out of date, or it was not the probe that ended
  // the process.
  if (probes_ == 0 && connection_->kind() != Connection::Kind::sse &&
      handshake_kind_ == HandshakeKind::handshake) {
    return probe();
  }
  if (!try_other_transport(failure)) fail(failure);
}

bool Handshake::try_other_transport(const Failure& failure) {
  const bool is_sse = connection_->kind() == Connection::Kind::sse;
  const int status = failure.http_status;
  const bool is_wrong_transport = status == 400 || status == 404 || status == 405 || status == 406;
  const bool gave_no_endpoint = is_sse && !is_open_ && !is_final(failure);
  if (!is_wrong_transport && !gave_no_endpoint) return false;
  if (std::exchange(tried_other_transport_, true)) return false;

  if (!first_refusal_) first_refusal_ = failure;
  declaration_ = Declaration::everything;
  offered_revision_ = handshake_revisions.front();
  open(is_sse ? Connection::Kind::streamable_http : Connection::Kind::sse);
  return true;
}

void Handshake::restart(HandshakeKind handshake_kind) {
  handshake_kind_ = handshake_kind;
  was_slow_ = true;
  restarted_ = true;
  probes_ = 0;
  open(Connection::Kind::stdio);
}

void Handshake::succeed() {
  probing_.reset();
  initializing_.reset();
  timer_.reset();
  events_.greeted({std::move(connection_), std::move(*info_), was_slow_});
}

void Handshake::fail(const Failure& failure) {
  const bool says_more = failure.challenge || failure.error.reason == Reason::blocked;
  Failure reported = says_more ? failure : first_refusal_.value_or(failure);
  // No call has been sent yet, so no outcome is in doubt.
  const Reason reason = reported.error.reason;
  if (reason == Reason::outcome_unknown || reason == Reason::invalid) {
    reported.error.reason = Reason::unavailable;
  }
  if (reported.cause == Cause::broke_off) reported.cause = Cause::other;
  reported.rpc_error = {};
  events_.failed(reported);
}

Failure Handshake::refusal(const rpc::Answer& error) const {
  const std::string words = error.error_message();
  return {{Reason::invalid,
           concat(target_.subject, " refused to begin a session (",
                  safe_text(safe_log_line(words), 200), "); check its entry and its log.")}};
}

Failure Handshake::no_common_revision(json::Text offered) const {
  return {
      {Reason::unavailable,
       concat(target_.subject, " speaks no MCP revision that Interlude knows (it offers ",
              offered.empty() ? "none" : safe_text(offered, 100), "); update one of the two.")}};
}

}  // namespace interlude::mcp
