#include "question_routing/between_processes/process_notes.h"

#include <algorithm>
#include <limits>

#include "core/text/encoding.h"
#include "core/text/text.h"

namespace interlude::question_routing {
namespace {

constexpr json::Text note_version = "1";
constexpr std::string_view note_suffix = ".json";

// A note with no role is an editor's.
json::Text text_of(Note::Role role) {
  if (role == Note::Role::editor) return {};
  return role == Note::Role::inbox ? R"("inbox")" : R"("none")";
}

Path note_beside(const Path& socket) {
  return Path(concat(socket.str().substr(0, socket.str().rfind('.')), note_suffix));
}

}  // namespace

json::OwnedText write_note(const Note& note) {
  return json::object_of({{"version", note_version},
                          {"socket", json::quote(note.socket)},
                          {"folders", json::quoted_list_of(note.folders)},
                          {"rank", json::number(note.rank)},
                          {"role", text_of(note.role)},
                          {"forms", note.draws_forms ? "true" : ""},
                          {"config", note.config_file ? json::quote(*note.config_file) : ""},
                          {"restricted", note.is_restricted ? "true" : ""}});
}

std::optional<Note> read_note(std::string_view text) {
  const auto object = json::validate(text);
  if (!object || json::member(*object, "version") != note_version) return std::nullopt;

  Note note{.socket = Path(json::string_member(*object, "socket").value_or("")),
            .draws_forms = json::member(*object, "forms") == "true",
            .rank = parse_unsigned(json::member(*object, "rank")).value_or(0),
            .config_file = std::optional<Path>(json::string_member(*object, "config")),
            .is_restricted = json::member(*object, "restricted") == "true"};
  for (const std::string& folder : json::as_strings(json::member(*object, "folders"))) {
    note.folders.emplace_back(folder);
  }
  for (const Note::Role role : {Note::Role::editor, Note::Role::inbox}) {
    if (json::member(*object, "role") == text_of(role)) note.role = role;
  }
  return note;
}

std::optional<Note> read_note_file(Files& files, const Path& path) {
  const auto text = files.read(path);
  return text && *text ? read_note(**text) : std::nullopt;
}

NoteFolder::NoteFolder(Ports ports, std::string_view name)
    : ports_(ports), path_(ports.host.folder(Host::Folder::sockets) / name) {}

std::vector<NoteFolder::Posted> NoteFolder::read_all() const {
  std::vector<Posted> all;
  for (const std::string& name : ports_.files.list(path_)) {
    if (!name.ends_with(note_suffix)) continue;
    Path path = path_ / name;
    std::optional<Note> note = read_note_file(ports_.files, path);
    if (note) all.push_back({std::move(path), std::move(*note)});
  }
  return all;
}

std::vector<NoteFolder::Posted> NoteFolder::connect_to_all() const {
  std::vector<Posted> running;
  for (Posted& posted : read_all()) {
    auto stream = ports_.sockets.connect(posted.note.socket);
    if (stream) {
      posted.stream = std::move(*stream);
    } else if (stream.error().reason == Reason::withdrawn) {
      (void)ports_.files.remove(posted.note.socket);
    }
    if (posted.stream || ports_.files.status(posted.note.socket)) {
      running.push_back(std::move(posted));
    } else {
      (void)ports_.files.remove(posted.path);
    }
  }
  return running;
}

Result<std::unique_ptr<NotedSocket>> NotedSocket::open(
    const NoteFolder& folder, const Callback<void(std::unique_ptr<Stream>)>& accepted) {
  const Ports& ports = folder.ports();
  const std::string name = hex(ports.host.random_bytes(6)) + ".sock";
  const auto listen_in = [&](const Path& place) -> Result<Handle> {
    const Path path = place / name;
    if (path.size() > ports.host.conventions().longest_socket_path) {
      return Error{Reason::limit,
                   concat("The path of ", safe_text(place), " is too long for a socket.")};
    }
    if (const Result<> made = ports.files.make_private_folder(place); !made) return made.error();
    return ports.sockets.listen(path, accepted);
  };

  Error failure;
  for (const Path& place : {folder.path(), ports.host.folder(Host::Folder::temporary)}) {
    Result<Handle> listening = listen_in(place);
    if (listening) {
      return std::unique_ptr<NotedSocket>(
          new NotedSocket(folder, place / name, std::move(*listening)));
    }
    failure = listening.error();
  }
  return failure;
}

NotedSocket::NotedSocket(NoteFolder folder, Path path, Handle listening)
    : folder_(std::move(folder)), path_(std::move(path)), listening_(std::move(listening)) {}

NotedSocket::~NotedSocket() {
  (void)folder_.ports().files.remove(path_in_folder());
  (void)folder_.ports().files.remove(note_beside(path_));
}

void NotedSocket::post(const Note& note) {
  Files& files = folder_.ports().files;
  Result<> posted = files.make_private_folder(folder_.path());
  if (posted) posted = files.write(path_in_folder(), write_note(note));
  if (posted) return;
  (void)files.write(note_beside(path_), write_note(note));
  folder_.ports().host.log("Interlude's other processes may not find this one: " +
                           posted.error().message);
}

Path NotedSocket::path_in_folder() const {
  return folder_.path() / note_beside(path_).name();
}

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

}  // namespace interlude::question_routing
