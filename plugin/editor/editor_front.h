#pragma once

#include <memory>
#include <optional>

#include "broker/broker.h"
#include "rpc/peer.h"

namespace interlude::editor {

class Workspace;

/// `interlude serve`: a language server on `stream`. It follows LSP's lifecycle, and leaves the
/// work to a Workspace. docs/protocol.md gives its messages.
class EditorFront {
 public:
  struct Options {
    std::optional<Path> config_file;
    /// Once, when the editor has gone or asked us to. The front is then to be destroyed.
    Callback<void(int status)> exit;
  };

  EditorFront(Ports ports, interaction::Browser& system_browser, Stream& stream, Options options);
  ~EditorFront();

  /// Ends as if the editor had gone, with this status.
  void leave(int status);

 private:
  void on_request(const rpc::Message& request, rpc::Reply reply);
  void on_notification(const rpc::Message& notification);
  void initialize(json::Text params, rpc::Reply reply);
  void shut_down();

  Ports ports_;
  interaction::Browser& system_browser_;
  Options options_;
  rpc::Peer peer_;
  std::unique_ptr<Workspace> workspace_;
  bool is_shut_down_ = false;
  Handle refreshing_;
  std::optional<int> exit_status_;
};

}  // namespace interlude::editor
