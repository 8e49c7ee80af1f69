#include "callers.h"

#include <utility>

#include "core/text/text.h"

namespace interlude::simulation {

Callers::Callers(Context& context, Servers& servers, Front& front)
    : context_(context),
      servers_(servers),
      front_(front),
      listening_(front.on_news([this] { meddle(); })) {}

Callers::~Callers() {
  listening_.reset();
  while (!handles_.empty()) drop(handles_.begin()->first);
}

CallNumber Callers::call() {
  const bool is_tool = context_.random.percent(70) || front_.calls_only_tools();
  const CallNumber number = context_.checker.call_made(is_tool);
  broker::Request request{.server = servers_.any_name(),
                          .method = is_tool ? "tools/call" : "resources/read",
                          .params = json::OwnedText::unchecked(
                              concat(R"({"name":"send","uri":"a:b","call":)", number, '}')),
                          .caller = safe_text(std::to_string(number))};
  context_.journal.note("call ", number, " is ", request.method, " to ", request.server);

  broker::Observer observer{.done = [this, number](const auto& got) { on_done(number, got); }};
  if (context_.random.percent(50)) {
    observer.progress = [this, number](json::Text) {
      context_.checker.call_heard_news(number);
      context_.journal.count("caller hears progress");
      meddle();
    };
    observer.parked = [this, number](bool) {
      context_.checker.call_heard_news(number);
      meddle(number);
    };
  }
  keep(number, front_.request(std::move(request), std::move(observer)));
  return number;
}

void Callers::run_task() {
  if (front_.is_for_an_agent()) return;
  const CallNumber number = context_.checker.call_made(false);
  const std::string& server = servers_.any_name();
  const std::string_view task = context_.random.one_of({"start", "signIn", "signOut"});
  context_.journal.note("call ", number, " is to ", task, ": ", server);

  const auto done = [this, number, task](bool succeeded) {
    on_end(number, concat(task, succeeded ? " succeeds" : " fails"));
  };
  keep(number, front_.control(server, task, done));
}

void Callers::on_done(CallNumber number, const Result<rpc::Answer>& ending) {
  if (must_succeed_.contains(number)) {
    context_.journal.count("call must succeed");
    context_.journal.require(
        ending && !ending->is_error, "(6) call ", number,
        " failed though all was well: ", ending ? ending->json.str() : ending.error().message);
  }
  if (!ending) {
    context_.journal.note("call ", number, " is told: ", ending.error().message);
    return on_end(number, concat("call ends as ", name_of(ending.error().reason)));
  }
  const bool has_link = has_caught_secret(ending->json);
  const bool is_for_agent = front_.can_be_reentered() || front_.is_for_an_agent();
  context_.journal.require(!has_link || !is_for_agent, "(1) the agent of call ", number,
                           " got a sign-in link");
  const bool is_own = parse_unsigned(json::member(ending->json, "call")) == number;
  context_.journal.require(ending->is_error || is_own, "(2) call ", number, " got ", ending->json);
  on_end(number, ending->is_error ? "call ends with an error" : "call ends with a result");
}

void Callers::on_end(CallNumber number, std::string_view how) {
  context_.journal.note("call ", number, ": ", how);
  context_.journal.count(how);
  context_.checker.call_ended(number);
  context_.journal.require(handles_.contains(number) || !front_.can_be_reentered(), "(2) call ",
                           number, " ended before its caller had the handle");
  if (context_.random.percent(60)) drop(number);
  meddle();
}

void Callers::cancel_one(CallNumber spared) {
  std::vector<CallNumber> open = context_.checker.open_calls();
  std::erase(open, spared);
  if (open.empty()) return;
  const CallNumber number = context_.random.among(open);
  context_.journal.note("call ", number, " is cancelled");
  context_.journal.count("call is cancelled");
  drop(number);
}

void Callers::stop_server() {
  front_.stop(servers_.any_name());
}

void Callers::keep(CallNumber number, Handle handle) {
  handles_.emplace(number, std::move(handle));
}

void Callers::drop(CallNumber number) {
  context_.checker.call_cancelled(number);
  handles_.extract(number);
}

void Callers::meddle(CallNumber spared) {
  constexpr size_t most_open_calls = 8;
  if (!front_.can_be_reentered()) return;
  if (context_.chance("callback cancels a call", 4)) cancel_one(spared);
  if (context_.checker.open_calls().size() < most_open_calls &&
      context_.chance("callback makes a call", 4)) {
    call();
  }
  if (spared != 0) return;
  if (context_.chance("callback retries all", 2)) front_.retry_all();
  if (context_.chance("callback stops a server", 1)) stop_server();
}

}  // namespace interlude::simulation
