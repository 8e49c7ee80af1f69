#include "gateway/session.h"

#include "core/text/strings.h"
#include "core/text/text.h"
#include "gateway/agent/answers.h"

namespace interlude::gateway {
namespace {

constexpr const broker::ListKind* every_list[] = {&broker::tools, &broker::prompts,
                                                  &broker::resources, &broker::resource_templates};

/// Methods that would let an agent act for the person, or that belong to our own session.
bool is_reserved(std::string_view method) {
  return method.starts_with("interlude/") || method.starts_with("interaction/") ||
         method.starts_with("tasks/") || method.starts_with("window/") ||
         method.starts_with("workspace/");
}

void end_with_code(Call& call, int code, std::string_view message) {
  call.end(rpc::Answer{.is_error = true, .json = rpc::error_object(code, message)});
}

}  // namespace

Session::Session(const Context& context)
    : context_(context),
      lists_(context),
      catalog_(context, lists_,
               [this](std::string_view capability) { subscriptions_.list_changed(capability); }),
      description_(context, catalog_, lists_),
      router_(context, catalog_),
      subscriptions_(context, router_),
      calls_(context),
      logging_(context, calls_),
      elicitations_(context, calls_),
      roots_(context) {
  listening_ = context.broker.on_notification(
      [this](const std::string& server, std::string_view method, json::Text params) {
        if (context_.serves(server)) on_server_notification(server, method, params);
      });
}

void Session::request(const rpc::Message& message, rpc::Reply reply) {
  const RequestParams params(message.params);
  if (const auto refusal = params.refusal())
    return reply.answer({.is_error = true, .json = *refusal});

  const bool is_handshake = message.method == "initialize";
  if (is_handshake) {
    agent_ = agent_of_handshake(message.params);
    is_in_handshake_ = true;
    context_.peer.allow_batches(agent_.revision == "2025-03-26");
  }
  const Agent agent = is_handshake ? agent_ : params.stateless_agent().value_or(agent_);
  context_.broker.set_client({"agent", agent.name, context_.only_server});
  has_sent_more_ = !is_handshake;
  elicitations_.set_agent(agent, !is_in_handshake_);
  roots_.set_agent(agent);

  if (message.method == "subscriptions/listen") {
    return subscriptions_.listen(params.text, agent.name, std::move(reply));
  }
  if (Calls::is_retry(params)) {
    return elicitations_.resume(message.method, params, agent, std::move(reply));
  }
  if (Call* call = calls_.open(message.method, params, agent, std::move(reply))) {
    dispatch(*call, params);
  }
}

void Session::notification(const rpc::Message& message) {
  has_sent_more_ = true;
  elicitations_.set_agent(elicitations_.agent(), !is_in_handshake_);
  roots_.on_notification(message.method);
  if (message.method != "notifications/cancelled") return;
  const json::Text id = json::member(message.params, "requestId");
  calls_.cancel(id);
  subscriptions_.cancel(id);
}

void Session::finish_handshake() {
  is_in_handshake_ = false;
  elicitations_.set_agent(agent_, has_sent_more_);
  subscriptions_.begin_after_handshake();
  logging_.begin_after_handshake();
}

void Session::dispatch(Call& call, const RequestParams& params) {
  const std::string& method = call.method();
  if (method == "tools/call") return use(call, params, broker::tools);
  if (method == "prompts/get") return use(call, params, broker::prompts);
  if (method == "resources/read") return use(call, params, broker::resources);
  for (const broker::ListKind* kind : every_list) {
    if (method == kind->method) return list(call, params, *kind);
  }
  if (method == "completion/complete") return complete(call, params);
  if (method == "resources/subscribe") return subscribe(call, params);
  if (method == "resources/unsubscribe") {
    subscriptions_.unsubscribe(params.uri.value_or(""));
    return call.end_with("{}");
  }
  if (method == "logging/setLevel") return logging_.set_level(call, params.text);
  if (method == "ping") return call.end_with("{}");
  if (method == "initialize") return description_.give(call, [this] { finish_handshake(); });
  if (method == "server/discover") return description_.give(call, [] {});

  if (context_.only_server && !is_reserved(method)) {
    return forward(call, *context_.only_server, params.for_server());
  }
  end_with_code(call, rpc::code::method_not_found,
                concat("There is no method ", quoted_name(method), " for agents."));
}

void Session::list(Call& call, const RequestParams& params, const broker::ListKind& kind) {
  const bool has_cursor = !json::string_member(params.text, "cursor").value_or("").empty();
  const auto answer = [this, &call, &kind] { call.end_with(catalog_.merged(kind, call.agent())); };
  if (!context_.only_server) {
    if (has_cursor) {
      return call.end(Error{Reason::invalid, "This list has one page. Ask without a cursor."});
    }
    return call.wait_for(catalog_.refresh({&kind}, call.caller(), answer));
  }

  const std::string& server = *context_.only_server;
  const bool is_listed = !catalog_.servers().empty();
  if (has_cursor || !is_listed || context_.broker.info_of(server)) {
    return forward_page(call, params, kind, has_cursor);
  }
  call.wait_for(catalog_.refresh_one(
      server, kind, call.caller(),
      [&call, answer](const Result<>& fetched) { fetched ? answer() : call.end(fetched.error()); },
      [&call, &server](bool parked) { call.set_parked_at(server, parked); }));
}

// A running server's own pages pass as they are, but agents loop on odd cursors or refuse them.
void Session::forward_page(Call& call, const RequestParams& params, const broker::ListKind& kind,
                           bool has_cursor) {
  const std::string& server = *context_.only_server;
  auto answered = [&, this, has_cursor, sent = json::OwnedText(json::member(params.text, "cursor")),
                   holding = context_.servers.hold(server, IdleServers::Purpose::awaited)](
                      const Result<rpc::Answer>& outcome) {
    if (!has_cursor) catalog_.note_first_page(server, kind, call.caller(), outcome);
    // A server that was slow to start was introduced as having every list.
    if (outcome && outcome->error_code() == rpc::code::method_not_found) {
      return call.end_with(json::object_of({{kind.member, "[]"}}));
    }
    const auto entry = context_.broker.configuration().find(server);
    if (!outcome || outcome->is_error || !entry) return call.end(outcome);
    const size_t digest = std::hash<std::string_view>()(json::member(outcome->json, kind.member));
    if (!has_cursor) first_page_digests_[&kind] = digest;
    const bool has_started_over = has_cursor && first_page_digests_[&kind] == digest &&
                                  !json::elements(json::member(outcome->json, kind.member)).empty();
    if (has_started_over) return call.end_with(json::object_of({{kind.member, "[]"}}));

    const json::Text cursor = json::member(outcome->json, "nextCursor");
    const bool is_plain = json::is_string(cursor) && cursor != R"("")" && cursor != sent;
    if (!has_cursor && !is_plain && !broker::next_cursor(outcome->json).empty()) {
      return answer_whole_list(call, kind, **entry);
    }
    const json::OwnedText page = offered_page(**entry, kind, outcome->json, call.agent());
    call.end_with(is_plain || cursor.empty() ? page : json::edited(page, {{"nextCursor"}}));
  };
  logging_.prepare(server, call);
  call.forward(server, params.for_server(), std::move(answered));
}

void Session::answer_whole_list(Call& call, const broker::ListKind& kind,
                                const config::Entry& entry) {
  auto listed = [&call, &kind, entry,
                 holding = context_.servers.hold(entry.name, IdleServers::Purpose::awaited)](
                    const Result<std::vector<json::OwnedText>>& items) {
    if (!items) return call.end(items.error());
    const json::OwnedText page = json::object_of({{kind.member, json::list_of(*items)}});
    call.end_with(offered_page(entry, kind, page, call.agent()));
  };
  call.wait_for(
      broker::list_all(context_.broker, entry.name, kind, call.caller(), std::move(listed)));
}

void Session::use(Call& call, const RequestParams& params, const broker::ListKind& kind) {
  const bool is_resource = &kind == &broker::resources;
  const auto send = [this, &call, is_resource](const Route& to, json::OwnedText text) {
    if (context_.only_server || is_resource) {
      return forward(call, to.server, std::move(text));
    }
    forward(call, to.server, json::edited(text, {{"name", json::quote(to.name)}}),
            [this, &call](const Result<rpc::Answer>& outcome) {
              if (outcome) router_.learn_links(call.server(), outcome->json);
              call.end(outcome);
            });
  };
  route(call, params, kind, is_resource ? params.uri : params.name, send);
}

void Session::subscribe(Call& call, const RequestParams& params) {
  const auto send = [this, &call](const Route& to, json::OwnedText text) {
    if (const auto noted = subscriptions_.subscribe(to); !noted) return call.end(noted.error());
    forward(call, to.server, std::move(text),
            [this, &call, uri = to.name](const Result<rpc::Answer>& outcome) {
              if (!outcome || outcome->is_error) subscriptions_.unsubscribe(uri);
              call.end(outcome);
            });
  };
  route(call, params, broker::resources, params.uri, send);
}

void Session::complete(Call& call, const RequestParams& params) {
  const json::Text reference = json::member(params.text, "ref");
  const bool is_prompt = json::string_member(reference, "type") == "ref/prompt";
  const auto send = [this, &call, is_prompt](const Route& to, json::OwnedText text) {
    if (is_prompt && !context_.only_server) {
      const auto renamed =
          json::edited(json::member(text, "ref"), {{"name", json::quote(to.name)}});
      text = json::edited(text, {{"ref", renamed}});
    }
    forward(call, to.server, std::move(text));
  };
  route(call, params, is_prompt ? broker::prompts : broker::resources,
        json::string_member(reference, is_prompt ? "name" : "uri"), send);
}

void Session::route(Call& call, const RequestParams& params, const broker::ListKind& kind,
                    std::optional<std::string> name, Then then) {
  if (!name) {
    return call.end(Error{Reason::invalid, concat("The params of ", safe_text(call.method()),
                                                  " do not say which one is meant.")});
  }
  const Target target{&kind, std::move(*name)};
  auto go = [&call, then = std::move(then), text = params.for_server(),
             is_resource = target.is_resource()](const Result<Route>& route) mutable {
    if (route) return then(*route, std::move(text));
    if (!is_resource) return call.end(route.error());
    end_with_code(call, resource_not_found, route.error().message);
  };
  if (const auto route = router_.known(target)) return go(*route);
  const auto parked = [&call](const std::string& server, bool waiting) {
    call.set_parked_at(server, waiting);
  };
  call.wait_for(router_.resolve(target, call.caller(), std::move(go), parked));
}

void Session::forward(Call& call, const std::string& server, json::OwnedText params,
                      Callback<void(const Result<rpc::Answer>&)> answered) {
  context_.servers.note_call(server);
  logging_.prepare(server, call);
  call.forward(server, std::move(params), std::move(answered));
}

void Session::on_server_notification(const std::string& server, std::string_view method,
                                     json::Text params) {
  if (method == "notifications/message") return logging_.relay(server, params);
  if (method == "notifications/resources/updated") {
    return subscriptions_.resource_updated(server, params);
  }
  const std::vector<std::string_view> words = split(method, '/');
  if (words.size() != 3 || words[2] != "list_changed") return;
  catalog_.outdate(server, words[1]);
  if (words[1] == broker::resources.capability) router_.outdate_resources();
  subscriptions_.list_changed(words[1]);
}

}  // namespace interlude::gateway
