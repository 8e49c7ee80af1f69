#include "question_routing/between_processes/receiver.h"

#include <algorithm>
#include <utility>

namespace interlude::question_routing {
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
                               rpc::Reply reply) { on_request(message, std::move(reply)); },
             .notification = [this](const rpc::Message& message) { on_notification(message); },
             .closed = events_.closed}) {}

void AskerConnection::on_request(const rpc::Message& message, rpc::Reply reply) const {
  if (message.method == method::describe) return reply.result(write_note(events_.describe()));
  reply.error(rpc::code::method_not_found,
              "This socket takes questions only. Run `interlude mcp`, and talk to it on stdio.");
}

void AskerConnection::on_notification(const rpc::Message& message) const {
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

Receiver::Receiver(Ports ports, interaction::Interactions& interactions,
                   const config::Configuration& configuration, Note note, Callback<void()> changed)
    : ports_(ports),
      interactions_(interactions),
      configuration_(configuration),
      note_(std::move(note)),
      changed_(std::move(changed)) {
  for (const auto& other : NoteFolder::of_places(ports).connect_to_all()) {
    note_.rank = std::max(note_.rank, other.note.rank);
  }
  ++note_.rank;
}

Result<Path> Receiver::listen() {
  auto socket = NotedSocket::open(NoteFolder::of_places(ports_),
                                  [this](auto stream) { add_asker(std::move(stream)); });
  if (!socket) return socket.error();
  socket_ = std::move(*socket);
  follow_configuration();
  return socket_->path();
}

void Receiver::follow_configuration() {
  if (!socket_) return;
  const config::Sources& sources = configuration_.sources();
  Note note = note_;
  note.socket = socket_->path();
  note.is_restricted = !sources.read_workspace;
  note.folders.clear();
  for (const Path& folder : sources.folders) {
    note.folders.push_back(ports_.files.canonical(folder));
  }
  if (sources.only_file) {
    note.config_file = ports_.host.working_directory() / *sources.only_file;
  }
  if (std::exchange(note_, note) != note) socket_->post(note_);
}

void Receiver::collect() {
  for (auto& asker : NoteFolder::of_askers(ports_).connect_to_all()) {
    if (asker.stream) add_asker(std::move(asker.stream));
  }
}

bool Receiver::is_collecting() const {
  return !std::ranges::all_of(askers_, &Asker::has_listed);
}

void Receiver::tell_own_askers(std::string_view method) {
  const auto is_put_here = [](const auto& mirror) {
    return mirror.second && !mirror.second->interaction().is_only_listed;
  };
  for (Asker& asker : askers_) {
    if (std::ranges::any_of(asker.mirrors, is_put_here)) asker.connection->tell(method);
  }
}

void Receiver::add_asker(std::unique_ptr<Stream> stream) {
  const auto asker = askers_.emplace(askers_.end());
  const auto updated = [this, asker](const std::vector<interaction::Interaction>& questions) {
    asker->has_listed = true;
    for (const interaction::Interaction& original : questions) update(*asker, original);
    changed_();
  };
  const auto closed = [this, asker] {
    askers_.erase(asker);
    changed_();
  };
  asker->connection.emplace(std::move(stream),
                            AskerConnection::Events{[this] { return note_; }, updated, closed});
}

void Receiver::update(Asker& asker, const interaction::Interaction& original) {
  const auto [found, is_new] = asker.mirrors.try_emplace(original.id);
  if (is_new && !has_ended(original.state)) found->second = mirror(asker, original);
  if (found->second) found->second->follow(original);
  if (has_ended(original.state)) asker.mirrors.erase(found);
}

std::unique_ptr<interaction::OpenQuestion> Receiver::mirror(
    Asker& asker, const interaction::Interaction& original) {
  const auto send = [&connection = *asker.connection, id = original.id](Answer answer) {
    answer.id = id;
    connection.tell(method::answer, write_answer(answer));
  };
  interaction::Interactions::Asker forwarding{
      .changed =
          [send](const interaction::Interaction& now) {
            send({.event = now.cause, .problem = now.problem, .values = now.values});
          },
      .retry = [send] { send({}); }};
  if (original.takes_paste) {
    // A paste that does not fit comes back as the original's problem.
    forwarding.pasted = [send](std::string_view address) {
      send({.pasted = std::string(address)});
      return Result<>();
    };
  }

  interaction::Question question = original.question;
  if (auto* const link = std::get_if<interaction::LinkSubject>(&question.subject)) {
    judge_anew(question.server, *link);
  }
  auto mirrored = interactions_.mirror(std::move(question), std::move(forwarding));
  if (mirrored) return std::move(*mirrored);
  send({.event = interaction::Event::lose});
  return nullptr;
}

void Receiver::judge_anew(const std::string& server, interaction::LinkSubject& subject) const {
  const config::Settings& settings = configuration_.settings();
  subject.link = link::judge(subject.link.url.text,
                             {subject.link.from_public_server, settings.allow_hosts}, ports_.host);
  const auto entry = configuration_.find(server);
  subject.opener = entry ? (*entry)->opener.value_or(settings.opener) : settings.opener;
}

}  // namespace interlude::question_routing
