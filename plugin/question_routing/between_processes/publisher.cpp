#include "question_routing/between_processes/publisher.h"

#include <algorithm>
#include <utility>

#include "question_routing/between_processes/messages.h"

namespace interlude::question_routing {

Publisher::Publisher(Ports ports, interaction::Interactions& interactions, Path own_place,
                     Events events)
    : ports_(ports),
      interactions_(interactions),
      own_place_(std::move(own_place)),
      events_(std::move(events)),
      listening_(interactions.on_change([this](const auto& changed) { note_change(changed); })) {}

ReceiverConnection* Publisher::place_of(interaction::Id id) const {
  const auto found = open_.find(id);
  return found == open_.end() ? nullptr : found->second.place;
}

void Publisher::put(interaction::Id id, ReceiverConnection* place) {
  const auto found = open_.find(id);
  if (found == open_.end() || found->second.place == place) return;
  found->second = {place};
  publish_soon();
}

void Publisher::note_change(const interaction::Interaction& interaction) {
  if (has_ended(interaction.state)) {
    ended_.push_back(write_question(interaction, place_of(interaction.id) == nullptr));
    open_.erase(interaction.id);
  } else {
    const auto [published, is_new] = open_.try_emplace(interaction.id);
    published->second.has_changed = true;
    has_new_question_ = has_new_question_ || is_new;
  }
  publish_soon();
}

void Publisher::publish_soon() {
  if (!publishing_) publishing_ = ports_.clock.after({}, [this] { publish(); });
}

void Publisher::publish() {
  publishing_.reset();
  const auto congested = std::ranges::find_if(places_, &ReceiverConnection::is_congested);
  if (congested != places_.end()) drop_place(*congested);
  if (std::exchange(has_new_question_, false) && !open_.empty()) look_for_places();
  if (events_.changed) events_.changed();

  for (ReceiverConnection& place : places_) send_changes(place);
  for (auto& [id, published] : open_) published.has_changed = false;
  ended_.clear();
  if (!open_.empty()) return;
  places_.clear();
  socket_.reset();
}

void Publisher::send_changes(ReceiverConnection& place) {
  if (!place.has_described_itself()) return;
  const bool needs_all = !std::exchange(place.is_up_to_date, true);
  std::vector<json::OwnedText> questions = needs_all ? std::vector<json::OwnedText>() : ended_;
  for (const auto& [id, published] : open_) {
    if (!needs_all && !published.has_changed) continue;
    questions.push_back(write_question(*interactions_.find(id), published.place != &place));
  }
  if (!questions.empty()) place.send(questions);
}

// Each side posts its own note before it reads the others', so at least one of them connects.
void Publisher::look_for_places() {
  if (!socket_) {
    auto socket = NotedSocket::open(NoteFolder::of_askers(ports_),
                                    [this](auto stream) { add_place(std::move(stream), {}); });
    if (socket) {
      socket_ = std::move(*socket);
      socket_->post({.socket = socket_->path()});
    } else {
      ports_.host.log("`interlude inbox` cannot show this question: " + socket.error().message);
    }
  }

  for (auto& [path, note, stream] : NoteFolder::of_places(ports_).connect_to_all()) {
    if (stream && !is_known(note.socket)) add_place(std::move(stream), std::move(note));
  }
  const Path named(ports_.host.variable(socket_variable).value_or(""));
  if (named.empty() || is_known(named)) return;
  if (auto stream = ports_.sockets.connect(named)) {
    add_place(std::move(*stream), {named, Note::Role::editor, /*draws_forms=*/true});
  }
}

bool Publisher::is_known(const Path& socket, const ReceiverConnection* except) const {
  if (socket.empty()) return false;
  return socket == own_place_ || std::ranges::any_of(places_, [&](const ReceiverConnection& place) {
           return &place != except && place.note().socket == socket;
         });
}

void Publisher::add_place(std::unique_ptr<Stream> stream, Note expected) {
  const auto self = std::make_shared<ReceiverConnection*>();
  const auto changed = [this, self] {
    if (is_known((*self)->note().socket, *self)) return drop_place(**self);
    publish_soon();
  };
  const auto said = [this, self](const rpc::Message& message) {
    if (message.method == method::answer) take_answer(**self, message.params);
    if (message.method == method::retry_all) events_.retry_all();
    if (message.method == method::focus) events_.focus_regained();
  };
  *self = &places_.emplace_back(
      ports_.clock, std::move(stream), std::move(expected),
      ReceiverConnection::Events{changed, said, [this, self] { drop_place(**self); }});
}

void Publisher::drop_place(const ReceiverConnection& place) {
  std::vector<interaction::Id> left;
  for (auto& [id, published] : open_) {
    if (published.place != &place) continue;
    published.place = nullptr;
    left.push_back(id);
  }
  places_.remove_if([&place](const ReceiverConnection& other) { return &other == &place; });
  publish_soon();
  // The yes stands, though nobody is left to say how the opener fared.
  for (const interaction::Id id : left) interactions_.report(id, interaction::Event::opened, {});
}

// An answer that comes second finds the question moved on, and changes nothing.
void Publisher::take_answer(ReceiverConnection& place, json::Text params) {
  using interaction::Choice;
  using interaction::Event;
  const Answer answer = read_answer(params);
  const interaction::Id id = answer.id;
  if (!open_.contains(id)) return;
  if (answer.pasted) return (void)interactions_.paste(id, *answer.pasted);
  if (!answer.event) return (void)interactions_.answer(id, Choice::retry);

  switch (*answer.event) {
    case Event::submit: return (void)interactions_.answer(id, Choice::submit, answer.values);
    case Event::decline: return (void)interactions_.answer(id, Choice::decline);
    case Event::dismiss: return (void)interactions_.answer(id, Choice::dismiss);
    case Event::open:
    case Event::open_myself:
      if (interactions_.find(id)->state == interaction::State::asking) put(id, &place);
      [[fallthrough]];
    case Event::opened:
    case Event::open_failed:
      if (place_of(id) == &place) interactions_.report(id, *answer.event, answer.problem);
      return;
    default: place.refused.insert(id); return publish_soon();
  }
}

}  // namespace interlude::question_routing
