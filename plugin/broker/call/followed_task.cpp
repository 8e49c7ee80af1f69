#include "broker/call/followed_task.h"

#include <utility>

#include "broker/server/server.h"

namespace interlude::broker {

FollowedTask::FollowedTask(Server& server, const mcp::Task& task, SafeText caller,
                           json::Text progress_token, Events events)
    : server_(server),
      caller_(std::move(caller)),
      progress_token_(progress_token),
      events_(std::move(events)),
      follower_(server.profile().clock(), task, server.profile().request_time() / 2,
                way_to_server(),
                {.running = [this](const std::string& message) { report(message); },
                 .ended = events_.ended}) {
  watch_progress();
}

mcp::TaskFollower::Server FollowedTask::way_to_server() {
  const mcp::Session::Events as_session = server_.session_events();
  return {
      .subject = server_.profile().subject(),
      .request =
          [this](const char* method, json::OwnedText params, mcp::TaskFollower::Done done) {
            return request(method, std::move(params), std::move(done));
          },
      .cancel =
          [&server = server_](json::Text params) {
            if (const auto session = server.supervisor().session()) session->cancel_task(params);
          },
      .inputs = {as_session.requested, as_session.withdrew, as_session.completed,
                 [&services = server_.services()] { return services.roots.result(); }},
  };
}

Handle FollowedTask::request(const char* method, json::OwnedText params,
                             mcp::TaskFollower::Done done) {
  const bool is_timed = std::string_view(method) != "tasks/result";
  const auto held = std::make_shared<Handle>();
  return server_.request(
      {server_.profile().entry.name, method, std::move(params), caller_, is_timed},
      {.done =
           [held, done = std::move(done)](const Result<rpc::Answer>& answer) {
             held->reset();
             done(answer);
           },
       .parked = [held, hold = events_.hold](bool waits) { *held = waits ? hold() : Handle(); }});
}

void FollowedTask::watch_progress() {
  watching_progress_.reset();
  const auto session = server_.supervisor().session();
  if (!session) return;
  watching_progress_ = session->watch_progress(progress_token_, [this](json::Text params) {
    has_own_progress_ = true;
    events_.progress(params);
  });
}

// Agents give a call up unless it shows progress, so an unchanged status is repeated now and then.
void FollowedTask::report(const std::string& message) {
  constexpr Duration repeat_after = std::chrono::seconds(4);
  // The session may be a new one.
  watch_progress();
  const Duration now = server_.profile().clock().now();
  const bool is_news = reports_ == 0 || message != reported_message_;
  if (has_own_progress_ || (!is_news && now - reported_at_ < repeat_after)) {
    return events_.progress({});
  }
  reported_message_ = message;
  reported_at_ = now;
  events_.progress(json::object_of({{"progressToken", progress_token_},
                                    {"progress", json::number(++reports_)},
                                    {"message", message.empty() ? "" : json::quote(message)}}));
}

}  // namespace interlude::broker
