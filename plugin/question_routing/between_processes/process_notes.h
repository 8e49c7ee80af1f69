#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "core/json/json_text.h"
#include "core/path.h"
#include "core/ports.h"

/// How the processes of one user find one another. Each that can be reached leaves a note in a
/// folder that HOME alone leads to, since agents pass on little more than that.
namespace interlude::question_routing {

struct Note {
  /// Which questions the process is offered: those of its workspace's agents, any, or none.
  enum class Role { none, editor, inbox };

  Path socket;
  Role role = Role::none;
  bool draws_forms = false;
  /// The workspace's folders, free of symbolic links.
  std::vector<Path> folders;
  /// Among equally good editors, the highest is the most recent.
  uint64_t rank = 0;
  /// An editor's `--config` and Restricted Mode, which its agents take over.
  std::optional<Path> config_file;
  bool is_restricted = false;

  bool operator==(const Note&) const = default;
};

json::OwnedText write_note(const Note& note);
/// Nothing for a note that is damaged, or of a later version.
std::optional<Note> read_note(std::string_view text);
std::optional<Note> read_note_file(Files& files, const Path& path);

class NoteFolder {
 public:
  struct Posted {
    Path path;
    Note note;
    /// Null unless it was connected to, and had room to accept.
    std::unique_ptr<Stream> stream;
  };

  /// Editors, and inboxes that watch.
  static NoteFolder of_places(Ports ports) { return {ports, "editors"}; }
  /// Processes that have a question open.
  static NoteFolder of_askers(Ports ports) { return {ports, "questions"}; }

  std::vector<Posted> read_all() const;
  /// Connects to every process that runs, and removes what the dead have left.
  std::vector<Posted> connect_to_all() const;

  const Ports& ports() const { return ports_; }
  const Path& path() const { return path_; }

 private:
  NoteFolder(Ports ports, std::string_view name);

  Ports ports_;
  Path path_;
};

/// A private socket, and the note that leads to it. Destroying it removes both.
class NotedSocket {
 public:
  static Result<std::unique_ptr<NotedSocket>> open(
      const NoteFolder& folder, const Callback<void(std::unique_ptr<Stream>)>& accepted);
  NotedSocket(const NotedSocket&) = delete;
  NotedSocket& operator=(const NotedSocket&) = delete;
  ~NotedSocket();

  const Path& path() const { return path_; }
  /// Where the folder cannot be written, the note goes beside the socket.
  void post(const Note& note);

 private:
  NotedSocket(NoteFolder folder, Path path, Handle listening);
  Path path_in_folder() const;

  NoteFolder folder_;
  Path path_;
  Handle listening_;
};

inline constexpr const char* socket_variable = "INTERLUDE_SOCKET";

/// Which editors are an agent's own: the one that INTERLUDE_SOCKET names, then those whose
/// workspace holds the agent's folder, the deepest and newest first.
struct OwnEditor {
  using Closeness = std::pair<size_t, uint64_t>;
  struct Found {
    Path path;
    Note note;
  };

  Path named_socket;
  /// Free of symbolic links.
  Path folder;

  static OwnEditor of_this_process(Ports ports);

  /// The greater is the better. Nothing for a process that is no editor of this agent's.
  std::optional<Closeness> closeness(const Note& note) const;
  /// The best one that runs now. It only reads notes, so an editor that is stopped delays nothing.
  std::optional<Found> find(Ports ports) const;
};

}  // namespace interlude::question_routing
