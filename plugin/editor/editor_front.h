#pragma once

#include <memory>
#include <optional>
#include <string>

#include "broker/broker.h"
#include "core/path.h"

namespace interlude::editor {

/// `interlude serve`: a language server on `stream`. docs/protocol.md gives its messages.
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
  class Connection;
  std::unique_ptr<Connection> connection_;
};

}  // namespace interlude::editor
