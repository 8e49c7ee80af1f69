#pragma once

#include <string>
#include <vector>

#include "config/format/document.h"
#include "config/resolve/inputs.h"
#include "core/json/json_text.h"
#include "core/ports.h"

/// Changing the user's file in place: its comments, layout and encoding stay as they are.
namespace interlude::config {

/// Why a file must be left, as a sentence. A file is replaced whole, which would go round this.
std::optional<SafeText> obstacle_to_writing(const FileStatus& status);

struct Addition {
  std::string name;
  /// The entry, as JSON text.
  json::OwnedText entry;
  /// The inputs that it names.
  std::map<std::string, json::OwnedText> inputs;
  /// The folder of the one project that it is for, or empty.
  Path project;
  /// The folders of projects in which it is switched off.
  std::vector<Path> disabled_in;
  /// An input that it names and the file lacks is declared, as a password.
  bool declares_inputs = false;
};

/// For `env` and `headers`. It is absent if there are no pairs.
json::OwnedText object_of_strings(const auto& pairs) {
  json::OwnedText object;
  for (const auto& [name, value] : pairs)
    object = json::edited(object, {{name, json::quote(value)}});
  return object;
}

using Edit = Callback<Result<>(Document&)>;

/// Fails for a server that the file has already.
Edit adding(std::vector<Addition> additions);
/// `project` is the folder of the one project that the server is for, or empty. Its inputs stay.
Edit removing(std::string name, Path project, const Host& host);

/// All or nothing. A file with a syntax error is left alone. The file becomes the user's alone,
/// since an entry may hold a secret anywhere. Processes that edit at once take turns.
Handle edit_file(Ports ports, const Path& path, Edit edit, Callback<void(Result<>)> done);

}  // namespace interlude::config
