#include "http_endpoint.h"

#include <algorithm>
#include <utility>

#include "support/raw_json.h"

namespace interlude::simulation {

HttpEndpoint::HttpEndpoint(Context& context, Service& service, Options options)
    : context_(context),
      service_(service),
      options_(std::move(options)),
      numbers_events_(!options_.is_legacy && !service.is_stateless() &&
                      context.random.percent(50)) {
  Stream& nowhere = add_stream(nullptr);
  leases_[""] = {std::make_shared<Session>(line_of(nowhere)), &nowhere};
}

std::string HttpEndpoint::entry() const {
  return json::object_of(
      {{"url", json::quote(url())}, {"type", options_.is_legacy ? R"("sse")" : R"("http")"}});
}

void HttpEndpoint::receive(testing::FakeExchange& exchange) {
  if (exchange.request.method == "POST") return post(exchange);
  context_.journal.note(service_.name(), " <- ", exchange.request.method);
  if (!turns_away(exchange) && !breaks(exchange)) get(exchange);
}

void HttpEndpoint::post(testing::FakeExchange& exchange) {
  const auto lease = leases_.find(session_id_of(exchange));
  Stream& stream = add_stream(&exchange);
  Line line = line_of(stream);
  if (options_.is_legacy && lease != leases_.end()) line = lease->second.session->line;

  // The checker hears of it even if the service does not.
  const auto is_broken = std::make_shared<bool>(false);
  line.is_open = [is_broken, is_open = line.is_open] { return !*is_broken && is_open(); };
  Incoming message(context_, service_.name(), exchange.request.body, std::move(line));
  if (turns_away(exchange)) return context_.checker.turned_away(message.attempt);
  *is_broken = breaks(exchange);
  if (*is_broken) return;

  message.session = lease->second.session;
  message.break_down = [this, &stream, standalone = lease->second.standalone] {
    const Stream& way_back = options_.is_legacy ? *standalone : stream;
    if (!way_back.exchange || !way_back.exchange->open()) return;
    if (!way_back.has_begun) return break_down(*way_back.exchange);
    context_.random.percent(50) ? way_back.exchange->fail() : way_back.exchange->finish();
  };
  if (options_.is_legacy || !message.is_request()) {
    exchange.respond(202);
  } else if (message.method == "initialize" && !service_.is_stateless()) {
    stream.headers.emplace_back("Mcp-Session-Id", begin_session());
  } else if (context_.random.percent(50)) {
    attach(stream, exchange);
  }
  service_.hear(std::move(message));
}

void HttpEndpoint::get(testing::FakeExchange& exchange) {
  if (options_.is_legacy) {
    const std::string id = begin_session();
    attach(*leases_[id].standalone, exchange);
    return exchange.send(concat("event: endpoint\ndata: ", url(), '?', id, "\n\n"));
  }

  const std::string id = session_id_of(exchange);
  if (id.empty() || context_.chance("server has no standalone stream", 5)) {
    return exchange.respond(405);
  }
  const auto resumed = parse_unsigned(exchange.header("Last-Event-ID").value_or(""));
  if (resumed) context_.record("stream is resumed");
  attach(resumed ? streams_.at(*resumed) : *leases_[id].standalone, exchange);
}

/// With a status that says that nothing was done.
bool HttpEndpoint::turns_away(testing::FakeExchange& exchange) {
  if (options_.admits && !options_.admits(exchange)) return true;
  if (!leases_.contains(session_id_of(exchange))) {
    context_.record("request meets an expired session");
    exchange.respond(404);
  } else if (context_.chance("server says to come back later", 4)) {
    const int status = context_.random.one_of({429, 503});
    exchange.respond(status, {{"Retry-After", context_.random.one_of({"0", "1", "3", "600"})}});
  }
  return !exchange.open();
}

/// In a way that leaves open whether anything was done.
bool HttpEndpoint::breaks(testing::FakeExchange& exchange) {
  const bool is_ping = json::member(RawJson(exchange.request.body), "method") == R"("ping")";
  // A ping mostly follows a failure, and gateways fail in spells.
  if (is_ping ? context_.chance("gateway fails a ping", 30) : context_.chance("gateway fails", 2))
    break_down(exchange);
  if (exchange.open() && context_.chance("connection breaks", 2)) exchange.fail();
  return !exchange.open();
}

/// With any status and any words, but for those that are proof that nothing was done.
void HttpEndpoint::break_down(testing::FakeExchange& exchange) {
  const int status = context_.random.one_of(
      {0, 200, 303, 400, 400, 403, 404, 404, 408, 409, 500, 502, 503, 503, 504});
  const auto lease = leases_.find(session_id_of(exchange));
  if (status == 0 || lease == leases_.end()) return exchange.fail();

  const char* words =
      context_.random.one_of({"", "Session not found", "No valid session ID provided",
                              "Server not initialized", "Try again", "Unauthorized"});
  const int code =
      context_.random.one_of({0, 0, -32000, -32001, -32004, -32020, -32022, -32600, -32603});
  auto& false_alarms = lease->second.false_alarms;
  if (json::member(RawJson(exchange.request.body), "method") == R"("ping")") {
    if (false_alarms.contains({status, code})) return exchange.fail();
  } else if (!lease->first.empty() && (status == 400 || status == 404)) {
    false_alarms.emplace(status, code);
  }

  const bool would_be_proof = service_.is_stateless() && status == 400 && code == -32020;
  const std::string id(
      context_.random.percent(50) ? json::member(RawJson(exchange.request.body), "id") : "");
  const std::string error = rpc::error_object(code, words);
  const std::string body =
      code == 0 || would_be_proof
          ? words
          : rpc::Outgoing::response(RawJson(id.empty() ? "null" : id), {true, RawJson(error)})
                .text();

  Headers headers{{"Content-Type", "application/json"}};
  if (context_.random.percent(50)) headers.emplace_back("Retry-After", "1");
  if (status == 303) headers.emplace_back("Location", url());
  context_.journal.note(service_.name(), " -> HTTP ", status, ' ', body);
  exchange.respond(status, std::move(headers), body);
}

std::string HttpEndpoint::session_id_of(const testing::FakeExchange& exchange) const {
  const std::string& target = exchange.request.url;
  if (target.size() > url().size()) return target.substr(url().size() + 1);
  return exchange.header("Mcp-Session-Id").value_or("");
}

std::string HttpEndpoint::begin_session() {
  Stream& standalone = add_stream(nullptr);
  std::string id = concat("s", standalone.number);
  leases_[id] = {std::make_shared<Session>(line_of(standalone)), &standalone};
  return id;
}

void HttpEndpoint::make_trouble() {
  std::vector<testing::FakeExchange*> open;
  for (const Stream& stream : streams_) {
    if (stream.exchange && stream.exchange->open()) open.push_back(stream.exchange);
  }
  if (!open.empty() && context_.chance("stream drops", 30)) context_.random.among(open)->fail();

  // An expired session answers every ping with a bare 404.
  const bool must_last = std::ranges::any_of(
      leases_, [](const auto& one) { return one.second.false_alarms.contains({404, 0}); });
  if (leases_.size() == 1 || must_last || !context_.chance("session expires", 20)) return;
  for (auto lease = leases_.upper_bound(""); lease != leases_.end(); lease = leases_.erase(lease)) {
    testing::FakeExchange* standalone = lease->second.standalone->exchange;
    if (standalone && (options_.is_legacy || context_.random.percent(50))) standalone->finish();
  }
}

HttpEndpoint::Stream& HttpEndpoint::add_stream(testing::FakeExchange* exchange) {
  return streams_.emplace_back(Stream{streams_.size(), exchange});
}

Line HttpEndpoint::line_of(Stream& stream) {
  return {.is_open = [&stream] { return stream.exchange && stream.exchange->open(); },
          .write =
              [this, &stream](const std::string& message, bool is_answer) {
                write(stream, message, is_answer && !options_.is_legacy);
              }};
}

void HttpEndpoint::attach(Stream& stream, testing::FakeExchange& exchange) {
  stream.exchange = &exchange;
  stream.has_begun = true;
  Headers headers = stream.headers;
  headers.emplace_back("Content-Type", "text/event-stream");
  exchange.head(200, std::move(headers));
  if (numbers_events_) exchange.send(concat("id: ", stream.number, "\ndata:\n\n"));
}

void HttpEndpoint::write(Stream& stream, const std::string& message, bool is_last) {
  if (is_last && !stream.has_begun) {
    stream.headers.emplace_back("Content-Type", "application/json");
    return stream.exchange->respond(200, stream.headers, message);
  }
  if (!stream.has_begun) attach(stream, *stream.exchange);
  stream.exchange->send(concat("data: ", message, "\n\n"));
  if (is_last) stream.exchange->finish();
}

}  // namespace interlude::simulation
