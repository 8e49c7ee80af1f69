#include "questions/own_editor.h"

#include <algorithm>
#include <limits>

namespace interlude::questions {

OwnEditor OwnEditor::of_this_process(Ports ports) {
  return {Path(ports.host.variable(socket_variable).value_or("")),
          ports.files.canonical(ports.host.working_directory())};
}

std::optional<OwnEditor::Closeness> OwnEditor::closeness(const Note& note) const {
  if (note.role != Note::Role::editor) return std::nullopt;
  if (note.socket == named_socket) return Closeness(std::numeric_limits<size_t>::max(), 0);

  size_t depth = 0;
  for (const Path& root : note.folders) {
    if (folder.is_within(root)) depth = std::max(depth, root.size());
  }
  return depth > 0 ? std::optional(Closeness(depth, note.rank)) : std::nullopt;
}

std::optional<OwnEditor::Found> OwnEditor::find(Ports ports) const {
  std::optional<Found> best;
  const auto consider = [&](const Path& path, const Note& note) {
    if (closeness(note) > (best ? closeness(best->note) : std::nullopt)) best = Found{path, note};
  };
  for (const auto& place : NoteFolder::of_places(ports).connect_to_all()) {
    consider(place.path, place.note);
  }
  // The editor may have another home folder. Connecting proves that the socket is this user's.
  if (!named_socket.empty() && ports.sockets.connect(named_socket)) {
    const Path path = note_beside(named_socket);
    if (const auto note = read_note_file(ports.files, path)) consider(path, *note);
  }
  return best;
}

}  // namespace interlude::questions
