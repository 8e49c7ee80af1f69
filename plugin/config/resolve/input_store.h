#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/listeners.h"
#include "core/ports.h"
#include "secrets/secret_file.h"

namespace interlude::config {

/// An answer belongs to its file, so that no other file's entry can name it.
struct InputName {
  Path file;
  std::string id;

  bool operator==(const InputName&) const = default;
};

/// The user's answers to inputs, kept as sign-ins are. It is read at each start of a server, so an
/// answer that was given in one process holds in all. The Configuration owns it.
///
/// No callback runs from within a call made here.
class InputStore {
 public:
  struct Stored {
    InputName name;
    bool is_in_keyring = false;
  };

  /// What a server's refusal says of a key.
  enum class Refusal {
    wrong,    ///< It is forgotten.
    doubtful  ///< It is asked for at the next start, and stays stored until there is another.
  };

  explicit InputStore(Ports ports) : ports_(ports) {}

  /// The same for every way to write the path of the file's folder.
  InputName name_of(const Path& file, const std::string& id) const;
  std::vector<Stored> list() const;

  Handle load(const InputName& name,
              const Callback<void(Result<std::optional<std::string>>)>& done);
  /// Nothing removes the answer. The work goes on if the handle is dropped, and an answer that
  /// cannot be stored lasts as long as this process.
  Handle save(const InputName& name, std::optional<std::string> answer,
              Callback<void(Result<>)> done);
  /// Tells when any process has stored an answer.
  Handle watch(const InputName& name, Callback<void()> changed);

  /// Takes effect at the next `load`, and only if `answer` is still the stored one by then.
  void refuse(const InputName& name, const std::string& answer, Refusal refusal);
  /// Since the last answer that was given here.
  bool was_refused(const InputName& name) { return record_of(name).was_refused; }

 private:
  struct Record {
    secrets::SecretFile file;
    /// Until it is stored.
    std::optional<std::string> unsaved;
    std::optional<std::pair<std::string, Refusal>> refusal;
    bool was_refused = false;
    Handle saving;
    Listeners<const Result<>&> saved;
  };

  Record& record_of(const InputName& name);

  Ports ports_;
  std::map<Path, Record> records_;
};

}  // namespace interlude::config
