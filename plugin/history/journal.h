#pragma once

#include <string>
#include <vector>

#include "core/json/json_text.h"
#include "core/ports.h"

namespace interlude::history {

/// The newest records of one kind, as lines of JSON that any number of processes add to.
///
/// They lie in numbered files. A writer that finds the last one full starts the next, and deletes
/// all before those two. No file is ever renamed or rewritten, so no writer needs a lock.
class Journal {
 public:
  static Journal of_calls(Ports ports);
  static Journal of_server(Ports ports, const std::string& name);
  /// Of every journal.
  static Result<> clear_all(Ports ports);

  /// Each record is an object.
  Result<> add(const std::vector<json::OwnedText>& records) const;
  /// Oldest first, less the lines that are damaged or from a newer Interlude.
  Result<std::vector<json::OwnedText>> read() const;

 private:
  Journal(Ports ports, std::string name, size_t file_bytes)
      : ports_(ports), name_(std::move(name)), file_bytes_(file_bytes) {}

  /// Ascending.
  std::vector<uint64_t> file_numbers() const;
  Path path_of(uint64_t number) const;

  Ports ports_;
  std::string name_;
  size_t file_bytes_;
};

}  // namespace interlude::history
