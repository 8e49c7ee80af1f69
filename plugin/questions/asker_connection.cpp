#include "questions/asker_connection.h"

#include <list>
#include <utility>

#include "questions/messages.h"

namespace interlude::questions {
namespace {

class QuestionListing {
 public:
  QuestionListing(Ports ports, Callback<void(std::vector<interaction::Interaction>)> done)
      : done_(std::move(done)) {
    for (auto& asker : NoteFolder::of_askers(ports).connect_to_all()) {
      if (asker.stream) add(std::move(asker.stream));
    }
    ending_ = ports.clock.after(askers_.empty() ? Duration() : time_to_list, [this] { end(); });
  }

 private:
  void add(std::unique_ptr<Stream> stream) {
    const auto asker = askers_.emplace(askers_.end());
    const auto take = [this, asker](std::vector<interaction::Interaction> questions) {
      for (auto& question : questions) questions_.push_back(std::move(question));
      askers_.erase(asker);
      if (askers_.empty()) end();
    };
    asker->emplace(std::move(stream), AskerConnection::Events{.describe = [] { return Note(); },
                                                              .updated = take,
                                                              .closed = [take] { take({}); }});
  }

  void end() {
    ending_.reset();
    askers_.clear();
    done_(std::move(questions_));
  }

  Callback<void(std::vector<interaction::Interaction>)> done_;
  std::vector<interaction::Interaction> questions_;
  std::list<std::optional<AskerConnection>> askers_;
  Handle ending_;
};

}  // namespace

AskerConnection::AskerConnection(std::unique_ptr<Stream> stream, Events events)
    : stream_(std::move(stream)),
      events_(std::move(events)),
      peer_(*stream_, rpc::line_framing(), rpc::Peer::mcp,
            {.request = [this](const rpc::Message& message,
                               rpc::Reply reply) { request(message, std::move(reply)); },
             .notification = [this](const rpc::Message& message) { hear(message); },
             .closed = events_.closed}) {}

void AskerConnection::request(const rpc::Message& message, rpc::Reply reply) const {
  if (message.method == method::describe) return reply.result(write_note(events_.describe()));
  reply.error(rpc::code::method_not_found,
              "This socket takes questions only. Run `interlude mcp`, and talk to it on stdio.");
}

void AskerConnection::hear(const rpc::Message& message) const {
  if (message.method != method::update) return;
  std::vector<interaction::Interaction> questions;
  for (const json::Text text : json::elements(json::member(message.params, "questions"))) {
    questions.push_back(read_question(text));
  }
  events_.updated(std::move(questions));
}

Handle list_questions(Ports ports, Callback<void(std::vector<interaction::Interaction>)> done) {
  return Handle::owning(std::make_unique<QuestionListing>(ports, std::move(done)));
}

}  // namespace interlude::questions
